/**
 * Reads a board file chunk by chunk, and hands its boards to a `BoardSink`. It deals with what comes before parsing:
 * binary files, quoted fields that span lines, and the **stop word**, such as `q`, which ends the input. All other
 * lines go to the parser. After each board, the **fast path** in `fast/` tries to read the next boards without the
 * parser.
 */
import { MAX_LINE_BYTES } from '../limits.ts';
import { normalise, notTextCause } from '../text/decode.ts';
import { isComment } from '../text/titles.ts';
import { CAUSES, otherFormatCause } from './causes.ts';
import { FastPath } from './fast/fast-path.ts';
import { type BoardSink, Findings, type ReadSummary } from './findings.ts';
import { classify, isCells } from './layout.ts';
import { LineBuffer } from './line-buffer.ts';
import { Parser } from './parser.ts';

export interface ReaderOptions {
  /** Tells the sink the line of each board. This turns the fast path off, so no WebAssembly is loaded. */
  lineNumbers?: boolean;
  /** Set this for a keyboard or a pipe, which may stay open. The reader then waits for no input after the stop word. */
  isInteractive?: boolean | undefined;
}

const STOP_WORD = /^[\s"',;|]*(q|quit|end)[\s"',;|]*$/i;
/**
 * The summary warns if boards follow the stop word. Only this many lines are searched for them. If the search reaches
 * that limit, the summary warns anyway, because the rest of the file may have boards.
 */
const LINES_AFTER_STOP = 100;

const WHOLE_FIELD = '(?:"[^"]*")*[^",;\\t]*[,;\\t]';
const UNCLOSED_FIELD = '"(?:[^"]|"")*';
/** Matches a line of CSV that ends inside a quoted field, as it does where a spreadsheet's cell has a line break. */
const ENDS_INSIDE_QUOTES = new RegExp(`^(?:${WHOLE_FIELD})*${UNCLOSED_FIELD}$`);
const MAX_LINES_IN_QUOTES = 10;

/** If the fast path stops this near the end of a block, it has probably just run out of bytes. */
const NEAR_END_BYTES = 1024;

export class BoardReader {
  readonly #findings: Findings;
  readonly #parser: Parser;
  readonly #fastPath: FastPath | undefined;
  readonly #input: LineBuffer;
  /** The number of the last line that was read. */
  #line = 0;
  /** The number of the stop word's line. It is Infinity until a stop word has been read. */
  #stopLine = Infinity;
  /** The lines since a quoted field was opened. They are joined into one when it closes. */
  #linesInQuotes: string[] = [];

  constructor(
    sink: BoardSink,
    private readonly options: ReaderOptions = {},
  ) {
    this.#findings = new Findings(sink);
    this.#parser = new Parser(this.#findings);
    this.#fastPath = options.lineNumbers ? undefined : new FastPath(this.#parser, this.#findings);
    this.#input = this.#fastPath?.input ?? new LineBuffer();
  }

  /** Whether the reader has passed the stop word and needs no more input. */
  get stopped(): boolean {
    return this.#line >= this.#stopLine + (this.options.isInteractive ? 0 : LINES_AFTER_STOP);
  }

  /**
   * Reads the next chunk, which the caller may then reuse. It throws a `BoardFileRefusal` if reading on is pointless.
   */
  write(chunk: Uint8Array): void {
    if (this.stopped) return;
    for (const { isLastBlock } of this.#input.load(chunk)) {
      this.#readLines(isLastBlock);
      if (this.stopped) return;
    }
  }

  /** Finishes the file. It throws a `BoardFileRefusal` if there was any problem. */
  end(): ReadSummary {
    if (!this.stopped) this.#input.close();
    this.#readLines(true);
    if (this.#linesInQuotes.length > 0) {
      this.#findings.refuseAndStop(this.#line - this.#linesInQuotes.length + 1, CAUSES.openQuote);
    }
    if (this.#stopLine === Infinity) this.#parser.end();
    return this.#findings.end();
  }

  #readLines(isLastBlock: boolean): void {
    const input = this.#input;
    while (this.#line < this.#stopLine + LINES_AFTER_STOP) {
      if (this.#fastPath && this.#isBetweenBoards()) {
        this.#line += this.#fastPath.readOn(this.#line);
        // The last few bytes are left for the fast path to read with the next block, since the parser is far slower.
        if (!isLastBlock && input.end - input.position < NEAR_END_BYTES) return;
      }
      const raw = input.nextLine();
      if (raw === null) return;
      this.#line++;
      if (this.#line < this.#stopLine) this.#readLine(raw);
      else this.#lookForUnjudgedBoard(raw);
    }
  }

  #isBetweenBoards(): boolean {
    return this.#parser.isAtEndOfBoard && this.#linesInQuotes.length === 0 && this.#line < this.#stopLine;
  }

  #readLine(raw: string): void {
    this.#refuseIfUnreadable(raw);

    // If a quoted field spans several lines, they are joined into one line, with the first one's line number.
    const earlier = this.#linesInQuotes;
    const number = this.#line - earlier.length;
    const line = normalise(raw);
    const text = earlier.length > 0 ? [...earlier, line].join(' ') : line;
    if (text.includes('"') && ENDS_INSIDE_QUOTES.test(text) && !isComment(text)) {
      earlier.push(line);
      if (earlier.length > MAX_LINES_IN_QUOTES) this.#findings.refuseAndStop(number, CAUSES.openQuote);
      return;
    }
    earlier.length = 0;

    if (STOP_WORD.test(text)) {
      this.#stopLine = number;
      this.#parser.end();
    } else {
      this.#parser.push(number, text);
    }
  }

  #refuseIfUnreadable(raw: string): void {
    const findings = this.#findings;
    const notText = notTextCause(raw);
    if (notText) findings.refuseAndStop(null, notText);
    if (this.#input.isUtf16 && isAsciiReadAsUtf16(raw)) findings.refuseAndStop(this.#line, CAUSES.appendedText);
    if (raw.length > MAX_LINE_BYTES) findings.refuseAndStop(this.#line, otherFormatCause(raw) ?? CAUSES.longLine);
  }

  #lookForUnjudgedBoard(raw: string): void {
    const token = classify(normalise(raw), this.#parser.layout);
    const isLastLineSearched = this.#line === this.#stopLine + LINES_AFTER_STOP;
    if (isCells(token) || isLastLineSearched) this.#findings.summary.stoppedAt = this.#stopLine;
  }
}

/**
 * Detects boards in ASCII that were appended to a UTF-16 file. Each two of their bytes decode as one character, mostly
 * a Chinese one, so they would be skipped as a title. This splits such characters into bytes again, and looks for
 * marks.
 */
function isAsciiReadAsUtf16(line: string): boolean {
  const codeUnits = line.match(/[\u0100-\ufdff]/g)?.map((each) => each.charCodeAt(0)) ?? [];
  const bytes = codeUnits.map((unit) => String.fromCharCode(unit >> 8, unit & 0xff)).join('');
  const isAscii = /^[\t-~]*$/.test(bytes);
  const hasFiveMarks = /([-._XO][\s,;|"]*){5}/i.test(bytes);
  return isAscii && hasFiveMarks;
}
