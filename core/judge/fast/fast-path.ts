/**
 * Reads the repetitive parts of a file without the parser, which is slow because it looks at each line on its own.
 *
 * A **record** is the bytes from the end of one board to the end of the next, so it is a gap and then a board. In most
 * files, the records differ only in their cells and titles. The parser is in the same state after every board, so it
 * would treat all such records alike.
 *
 * 1. While the parser reads, the fast path keeps a dozen of the records as samples.
 * 2. `template.ts` finds what the samples have in common.
 * 3. `matcher.ts` reads records for as long as they match that template, in WebAssembly.
 * 4. At the first record that does not match, the parser takes over again.
 *
 * The fast path never refuses a file. A property test checks that the answers are the same with it and without it.
 */
import { type Findings, MAX_LISTED } from '../findings.ts';
import { CELL_NUMBERS, type FileLayout } from '../layout.ts';
import { LineBuffer } from '../line-buffer.ts';
import type { Parser } from '../parser.ts';
import { RecordMatcher } from './matcher.ts';
import { type SampleRecord, templateOf } from './template.ts';

const SAMPLES_PER_TEMPLATE = 12;
const MAX_RECORD_BYTES = 512;

/** What is known about every record that matches the template in use. */
interface RecordShape {
  layout: FileLayout;
  lines: number;
  skippedLines: number;
}

export class FastPath {
  readonly #matcher = new RecordMatcher();
  /** The reader uses this buffer too. It lies in the matcher's memory, so the file's bytes are not copied again. */
  readonly input = new LineBuffer(this.#matcher.input);
  #samples: SampleRecord[] = [];
  /** Where the last call to `readOn` ended, and the summary's counts at that point. */
  #previous = { offset: 0, line: 0, boards: 0, skipped: 0 };
  /** It is undefined until a template has been found. */
  #shape: RecordShape | undefined;

  constructor(
    private readonly parser: Parser,
    private readonly findings: Findings,
  ) {}

  /** Call this when the parser has just finished a board on `line`. It returns how many further lines it has read. */
  readOn(line: number): number {
    this.#takeSample(line);
    const lines = this.#readRecords();
    const { boards, skipped } = this.findings.summary;
    this.#previous = { offset: this.input.baseOffset + this.input.position, line: line + lines, boards, skipped };
    return lines;
  }

  /** Keeps the record that the parser has just read. With enough of them, it tries to make a new template. */
  #takeSample(line: number): void {
    const { input, findings, parser } = this;
    const start = this.#previous.offset - input.baseOffset;
    const isOneRecord = findings.summary.boards === this.#previous.boards + 1;
    const isStillInBuffer = start >= 0;
    if (!isOneRecord || !isStillInBuffer || input.position - start > MAX_RECORD_BYTES) return;
    // A template takes every number for part of a title, so it cannot describe a grid with numbers in its empty cells.
    if (parser.layout.emptyMarks.includes(CELL_NUMBERS)) return;

    const record = String.fromCharCode(...input.bytes.subarray(start, input.position));
    this.#samples.push({ record, code: findings.lastCode });
    if (this.#samples.length < SAMPLES_PER_TEMPLATE) return;

    const template = templateOf(this.#samples);
    this.#samples = [];
    if (!template) return;
    this.#matcher.load(template);
    this.#shape = {
      layout: parser.layout,
      lines: line - this.#previous.line,
      skippedLines: findings.summary.skipped - this.#previous.skipped,
    };
  }

  /** Reads the records that match the template, and returns how many lines they have. */
  #readRecords(): number {
    const { input, findings, parser } = this;
    const shape = this.#shape;
    if (shape?.layout !== parser.layout) return 0;
    // The summary lists the first few skipped lines by number, and only the parser knows those numbers.
    if (shape.skippedLines > 0 && findings.summary.skipped < MAX_LISTED) return 0;

    const { codes, end } = this.#matcher.read(input.position, input.end);
    // The last match is left for the parser, which needs to have seen its title in order to check the gap after it.
    const allButLast = codes.subarray(0, -1);
    const accepted = parser.blankRows?.countCertain(allButLast) ?? allButLast.length;
    if (accepted === 0) return 0;

    input.position = startOfLastLines(input.bytes, end, (codes.length - accepted) * shape.lines);
    findings.addBoards(codes.subarray(0, accepted));
    findings.summary.skipped += accepted * shape.skippedLines;
    // This template works well. Drop the samples, or the rare records that it misses would in time replace it.
    if (accepted > SAMPLES_PER_TEMPLATE) this.#samples = [];
    return accepted * shape.lines;
  }
}

/** Goes back `count` lines from `end`, which is just after a line end, and returns the index where they start. */
function startOfLastLines(bytes: Uint8Array, end: number, count: number): number {
  // This is LF, or CR in a file that has no LF.
  const lineEnd = bytes[end - 1] ?? 0;
  let start = end;
  for (let line = 0; line < count; line++) start = bytes.lastIndexOf(lineEnd, start - 2) + 1;
  return start;
}
