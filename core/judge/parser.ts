/**
 * Turns a file's lines into boards. Its one promise is that result N belongs to board N, so it refuses a file rather
 * than guess. Each line goes through these stages:
 *
 * 1. The first lines are held back as a sample, from which `infer.ts` works out the file's layout.
 * 2. `layout.ts` classifies each line, as cells, a title, a comment and so on.
 * 3. If the layout has lines such as `,,` that may or may not be rows, `blank-rows/` decides which they are.
 * 4. This file puts rows together into boards. It hands every other line to `gaps.ts`, which checks the lines between
 *    two boards as a whole.
 *
 * A file may be several files joined, each with its own layout. So an invalid line after a gap starts a new sample, and
 * if that sample fits another layout, the parser changes to it.
 */
import { BLANK } from '../text/cells.ts';
import { isComment, isTitle } from '../text/titles.ts';
import { BlankRowResolver } from './blank-rows/resolver.ts';
import { CAUSES, invalidLineCause, otherFormatCause } from './causes.ts';
import { EMPTY_CODE, ROW_CODES } from './code.ts';
import { type Findings, MAX_LISTED } from './findings.ts';
import { GapChecker } from './gaps.ts';
import { inferLayout } from './infer.ts';
import {
  classify,
  describeLayout,
  type FileLayout,
  type FileLine,
  hasBlankCells,
  isCells,
  isTitleOrComment,
  type LineToken,
  PLAIN_LAYOUT,
  TOKEN,
} from './layout.ts';

/** A sample is complete at this many lines, not counting empty lines, comments and titles. */
const SAMPLE_ROWS = 64;
/** This limits the memory of a sample that is mostly titles. A line's size is its length plus `LINE_OVERHEAD`. */
const MAX_SAMPLE_SIZE = 4 * 1024 * 1024;
const LINE_OVERHEAD = 16;
const MAX_CACHED_LINES = 25_000;
const MAX_CACHED_LINE_LENGTH = 79;

/**
 * `TALL_GRID` matches a grid in which each row is three lines tall. Those three lines would be misread as a board:
 *
 *        |   |
 *      X | O | X
 *        |   |
 *     ---+---+---
 */
const PADDING_LINE = '[ |]+';
const TALL_ROW = `${PADDING_LINE}\\n.*\\|.*\\n${PADDING_LINE}\\n`;
const GRID_LINE = '[+| ]*-[-+| ]*\\n';
const TALL_GRID = new RegExp(`^(?:${TALL_ROW}${GRID_LINE}){2}${PADDING_LINE}$`, 'm');

/** Lines that are held back until a layout has been inferred from them. */
interface Sample {
  lines: { number: number; text: string }[];
  rows: number;
  size: number;
  isTopOfFile: boolean;
}

interface PartialBoard {
  firstLine: number;
  rows: number;
  /** The code of the rows so far. */
  code: number;
  /** The drawn lines between its rows. */
  drawnLines: string[];
}

export class Parser {
  layout = PLAIN_LAYOUT;
  /** It exists only while the layout can have blank rows. */
  blankRows: BlankRowResolver | undefined;
  readonly #gaps: GapChecker;
  #sample: Sample | null = { lines: [], rows: 0, size: 0, isTopOfFile: true };
  /** The line at which the latest sample for a change of layout began. That line must not start a second sample. */
  #lastSampledLine = 0;
  #board: PartialBoard | null = null;
  /** True from an invalid line to the next gap. A board that is cut off there is not reported as a second problem. */
  #isRecovering = false;
  #lastToken: LineToken = TOKEN.blankLine;
  #tokenCache = new Map<string, LineToken>();

  constructor(private readonly findings: Findings) {
    this.#gaps = new GapChecker(findings);
  }

  /** Whether the last line completed a board, no line is held back, and no problem has been found. */
  get isAtEndOfBoard(): boolean {
    const isHoldingLines = this.#sample !== null || (this.blankRows !== undefined && !this.blankRows.isIdle);
    return isCells(this.#lastToken) && !this.#board && !isHoldingLines && !this.findings.isRefused;
  }

  push(number: number, text: string): void {
    const token = this.#classify(text);
    const isAfterGap = !isCells(this.#lastToken) && this.#lastToken !== TOKEN.invalid;
    const mayStartNewLayout = token === TOKEN.invalid && isAfterGap && number > this.#lastSampledLine;
    if (mayStartNewLayout) this.#sample ??= { lines: [], rows: 0, size: 0, isTopOfFile: false };

    if (this.#sample) {
      this.#addToSample(this.#sample, { number, text, token });
      return;
    }
    this.#lastToken = token;
    if (this.blankRows) this.blankRows.push({ number, text, token });
    else this.#assemble({ number, text, token });
  }

  end(): void {
    // Parsing the lines of one sample can start another.
    while (this.#sample) this.#parseSample(this.#sample);
    this.blankRows?.end();
    this.#endBoard();
    this.#gaps.end();
  }

  /** Classifying is slow and most lines repeat, so their tokens are cached. */
  #classify(text: string): LineToken {
    let token = this.#tokenCache.get(text);
    if (token === undefined) {
      token = classify(text, this.layout);
      if (this.#tokenCache.size === MAX_CACHED_LINES) this.#tokenCache.clear();
      // The key is a fresh copy. `text` is a slice of a much longer string, all of which V8 would keep in memory.
      if (text.length <= MAX_CACHED_LINE_LENGTH) this.#tokenCache.set(`${text} `.slice(0, -1), token);
    }
    return token;
  }

  #addToSample(sample: Sample, { number, text, token }: FileLine): void {
    const isGapLine = text === '' || isTitleOrComment(token);
    sample.lines.push({ number, text });
    sample.size += text.length + LINE_OVERHEAD;
    if (!isGapLine) sample.rows++;
    // A sample further down ends at the next gap, because the layout may change again there.
    const isComplete = sample.rows === SAMPLE_ROWS || (isGapLine && !sample.isTopOfFile);
    if (isComplete || sample.size > MAX_SAMPLE_SIZE) this.#parseSample(sample);
  }

  /** Infers a layout from the sample, and then parses the sample's lines. */
  #parseSample(sample: Sample): void {
    this.#sample = null;
    // Comments have no vote, except for those that could be boards with a label such as `#7`.
    const texts = sample.lines.map(({ text }) => text).filter((text) => !(isComment(text) && isTitle(text)));
    if (TALL_GRID.test(texts.join('\n'))) this.findings.refuseAndStop(null, CAUSES.tallGrid);

    if (sample.isTopOfFile) this.#chooseFirstLayout(sample, texts);
    else this.#considerNewLayout(sample, texts);
    for (const { number, text } of sample.lines) this.push(number, text);
  }

  #chooseFirstLayout({ lines }: Sample, texts: string[]): void {
    const { layout, fitsEveryLine, isAmbiguous } = inferLayout(texts);
    if (!fitsEveryLine) this.findings.wholeFileCause = otherFormatCause(texts.join('\n'));
    if (!layout) return;
    if (fitsEveryLine && isAmbiguous) {
      const firstRow = lines.find(({ text }) => isCells(classify(text, layout)));
      this.findings.refuseAndStop(firstRow?.number ?? null, CAUSES.twoLayouts);
    }
    this.#useLayout(layout);
  }

  /** Changes the layout if the sample clearly has another. If not, its invalid lines will be reported. */
  #considerNewLayout({ lines }: Sample, texts: string[]): void {
    this.#lastSampledLine = lines[0]?.number ?? 0;
    const { layout, fitsEveryLine, isAmbiguous } = inferLayout(texts);
    if (!layout || !fitsEveryLine || isAmbiguous) return;
    // A single line that does not fit the old layout is a typo, unless it is a whole board with a mark in every cell.
    const invalidLines = texts.filter((text) => this.#classify(text) === TOKEN.invalid).length;
    const isWholeBoard = layout.cellCount === 9 && !hasBlankCells(layout);
    if (invalidLines > 1 || isWholeBoard) this.#useLayout(layout);
  }

  #useLayout(layout: FileLayout): void {
    this.blankRows?.end();
    this.#endBoard();
    this.layout = layout;
    this.#tokenCache.clear();

    const canHaveBlankRows = layout.cellCount === 3 && !layout.isGrid && /[-_ ]/.test(layout.emptyMarks);
    const isSpreadsheet = layout.notation.separator !== undefined && layout.emptyMarks.includes(BLANK);
    this.blankRows = canHaveBlankRows
      ? new BlankRowResolver(isSpreadsheet, (line) => this.#assemble(line), this.findings)
      : undefined;

    const { summary } = this.findings;
    summary.layouts = [...new Set([...summary.layouts, describeLayout(layout)])].slice(0, MAX_LISTED);
  }

  /** Adds a line to the board that is being read, or to the gap after it. */
  #assemble(line: FileLine): void {
    const { number, text, token } = line;
    const board = this.#board;
    if (isCells(token)) {
      this.#addCells(token, number);
    } else if (token === TOKEN.invalid) {
      this.findings.refuse(number, invalidLineCause(text, this.layout), text);
      // The line is most likely a mistyped row. Counting it as one keeps the rows after it in their boards.
      this.#isRecovering = true;
      this.#addCells(EMPTY_CODE, number);
    } else if (token === TOKEN.drawnLine && board && board.drawnLines.length === board.rows - 1) {
      // A grid may have one drawn line between each row and the next.
      board.drawnLines.push(text);
    } else {
      this.#endBoard();
      this.#gaps.add(line, this.layout);
    }
  }

  #addCells(code: number, line: number): void {
    if (this.#board && isSplitByDrawnLine(this.#board)) this.#endBoard();
    if (!this.#board) {
      this.#gaps.endGap();
      this.#board = { firstLine: line, rows: 0, code: EMPTY_CODE, drawnLines: [] };
    }
    const board = this.#board;
    board.code += code * ROW_CODES ** board.rows;
    board.rows++;
    if (board.rows * this.layout.cellCount < 9) return;
    this.#board = null;
    this.findings.addBoards(Uint16Array.of(board.code), board.firstLine);
  }

  /** Reports the board that is being read, if there is one, as cut off. Call it where no further row can follow. */
  #endBoard(): void {
    if (this.#board && !this.#isRecovering) this.findings.refuse(this.#board.firstLine, CAUSES.cutOff);
    this.#board = null;
    this.#isRecovering = false;
  }
}

/**
 * Whether a board has a drawn line under its first row but none under its second. Then it is no grid, and that line
 * stood between two boards. The exception is a Markdown table, whose only drawn line is like `|---|---|---|`.
 */
function isSplitByDrawnLine({ rows, drawnLines }: PartialBoard): boolean {
  return rows === 2 && drawnLines.length === 1 && !drawnLines[0]?.includes('|');
}
