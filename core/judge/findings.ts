/** Collects what the judge's stages find in one file: its boards, the figures for its summary, and its problems. */
import { MAX_PROBLEMS } from '../limits.ts';
import { CAUSES } from './causes.ts';
import { type BoardFileProblem, BoardFileRefusal } from './problems.ts';

/**
 * Receives the codes of boards, in the order of the file. The array may be overwritten after the call. If the reader
 * was asked for `lineNumbers`, each call has exactly one board, and `line` is the line on which it starts.
 */
export type BoardSink = (codes: Uint16Array, line: number) => void;

export interface ReadSummary {
  boards: number;
  /** A short description of the file's layout. There may be several if files were joined. */
  layouts: string[];
  /** How many lines were skipped, such as titles and comments, and the line numbers of the first few. */
  skipped: number;
  skippedLines: number[];
  /** The line of the stop word, but only if there may be boards after it, which were not judged. */
  stoppedAt: number | null;
}

/** The summary lists at most this many skipped lines, and this many layouts. */
export const MAX_LISTED = 5;

export class Findings {
  readonly summary: ReadSummary = { boards: 0, layouts: [], skipped: 0, skippedLines: [], stoppedAt: null };
  /** The code of the latest board. */
  lastCode = 0;
  /** One cause that explains every problem, such as that the file is JSON. A refusal then gives only this. */
  wholeFileCause: string | null = null;
  readonly #problems: BoardFileProblem[] = [];

  constructor(private readonly sink: BoardSink) {}

  get isRefused(): boolean {
    return this.#problems.length > 0;
  }

  addBoards(codes: Uint16Array, line = 0): void {
    if (!this.isRefused) this.sink(codes, line);
    this.lastCode = codes.at(-1) ?? 0;
    this.summary.boards += codes.length;
  }

  addSkippedLine(line: number): void {
    if (this.summary.skipped < MAX_LISTED) this.summary.skippedLines.push(line);
    this.summary.skipped++;
  }

  /** Records a problem. Reading goes on, so that the user sees several at once, but this throws at `MAX_PROBLEMS`. */
  refuse(line: number | null, cause: string, text: string | null = null): void {
    this.#problems.push({ line, text, cause });
    if (this.#problems.length === MAX_PROBLEMS) throw this.#refusal();
  }

  /** Records a problem after which the rest of the file cannot be understood, and throws at once. */
  refuseAndStop(line: number | null, cause: string): never {
    this.refuse(line, cause);
    throw this.#refusal();
  }

  /** Returns the summary, or throws a `BoardFileRefusal` if there were problems. */
  end(): ReadSummary {
    if (this.summary.boards === 0 && !this.isRefused) this.refuse(null, CAUSES.noBoards);
    if (this.isRefused) throw this.#refusal();
    this.summary.skippedLines.sort((a, b) => a - b);
    return this.summary;
  }

  #refusal(): BoardFileRefusal {
    if (this.wholeFileCause) return BoardFileRefusal.ofWholeFile(this.wholeFileCause);
    return new BoardFileRefusal(this.#problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)));
  }
}
