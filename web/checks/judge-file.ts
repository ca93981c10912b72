/** Judges a file for the Judge page, with the same reader as the command and the Lambda. */
import { type BoardFileProblem, BoardFileRefusal } from '../../core/judge/problems.ts';
import { BoardReader } from '../../core/judge/reader.ts';
import { ResultsText } from '../../core/judge/results.ts';
import type { Summary } from '../../core/judge/summary.ts';

export interface Judged {
  is: 'judged';
  summary: Summary;
  results: Blob;
  /** The first boards, for drawing, and the lines on which they start. */
  codes: number[];
  lines: number[];
}

export interface Refused {
  is: 'refused';
  problems: BoardFileProblem[];
}

const MAX_DRAWN = 100_000;
const CHUNK_BYTES = 1024 * 1024;

/** `onProgress` is given the share of the file that has been read. */
export async function judgeFile(file: Blob, onProgress?: (share: number) => unknown): Promise<Judged | Refused> {
  const text = new ResultsText();
  const pieces: Blob[] = [];
  const drawn = { codes: [] as number[], lines: [] as number[] };
  const reader = new BoardReader(
    (codes, line) => {
      text.add(codes);
      if (drawn.codes.length === MAX_DRAWN) return;
      drawn.codes.push(...codes);
      drawn.lines.push(line);
    },
    { lineNumbers: true },
  );
  const keep = (): unknown => pieces.push(new Blob([text.take().slice()]));

  try {
    for (let at = 0; at < file.size && !reader.stopped; at += CHUNK_BYTES) {
      if (at > 0) await onProgress?.(at / file.size);
      reader.write(new Uint8Array(await file.slice(at, at + CHUNK_BYTES).arrayBuffer()));
      keep();
    }
    const summary = { ...reader.end(), tally: text.tally };
    keep();
    return { is: 'judged', summary, results: new Blob(pieces), ...drawn };
  } catch (error) {
    if (error instanceof BoardFileRefusal) return { is: 'refused', problems: error.problems };
    throw new Error('the file could not be read. If it has changed, choose it again', { cause: error });
  }
}
