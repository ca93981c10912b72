/** Reads a board file into memory, with the results that a student's program should give for it. */
import { Refusal } from '../errors.ts';
import { boardOf, type Verdict, verdictOf } from '../judge/code.ts';
import { BoardFileRefusal } from '../judge/problems.ts';
import { BoardReader } from '../judge/reader.ts';
import { describeReading } from '../judge/summary.ts';
import { MAX_CHECKED_BYTES } from '../limits.ts';
import type { Board } from '../rules/grid.ts';
import { decodeText } from '../text/decode.ts';

export interface BoardFile {
  boards: Board[];
  /** The right result for each board. */
  verdicts: Verdict[];
  /** How the file was read: its layout, the lines that were skipped, and any boards after the stop word. */
  summary: string;
  /** The text after the line `q`, which ends the input. Null if the file has no such line. */
  textAfterStop: string | null;
  /** The boards in that text, which a right program never judges. */
  boardsAfterStop: Board[];
}

export function refuseIfTooLargeToCheck(size: number): void {
  if (size > MAX_CHECKED_BYTES) {
    throw new Refusal(
      'unreadable',
      `The file is larger than ${MAX_CHECKED_BYTES / 1024 ** 2} MiB, the most that is checked.`,
    );
  }
}

/** A long file repeats the same boards, so each board's string and verdict are computed once. */
const judgedByCode = new Map<number, { board: Board; verdict: Verdict }>();

function judgeCode(code: number): { board: Board; verdict: Verdict } {
  let judged = judgedByCode.get(code);
  if (!judged) {
    const board = boardOf(code);
    judged = { board, verdict: verdictOf(board) };
    judgedByCode.set(code, judged);
  }
  return judged;
}

function readBoards(bytes: Uint8Array): Pick<BoardFile, 'boards' | 'verdicts' | 'summary'> {
  const boards: Board[] = [];
  const verdicts: Verdict[] = [];
  function add(code: number): void {
    const { board, verdict } = judgeCode(code);
    boards.push(board);
    verdicts.push(verdict);
  }
  const reader = new BoardReader((codes) => codes.forEach(add), { lineNumbers: true });
  reader.write(bytes);
  const summary = describeReading(reader.end());
  return { boards, verdicts, summary };
}

/** The boards in the text after `q`. Anything may follow `q`, so unreadable text gives no boards and no error. */
function boardsIn(text: string): Board[] {
  try {
    return readBoards(new TextEncoder().encode(text)).boards;
  } catch (error) {
    if (error instanceof BoardFileRefusal) return [];
    throw error;
  }
}

/** Accepts every layout that the judge accepts, and throws the judge's `BoardFileRefusal` for any other file. */
export async function readBoardFile(bytes: Uint8Array): Promise<BoardFile> {
  const file = readBoards(bytes);
  const text = decodeText(bytes);
  const stopLine = /^[ \t]*q[ \t,;]*$/im.exec(text);
  const textAfterStop = stopLine ? text.slice(stopLine.index + stopLine[0].length).trim() : null;
  return { ...file, textAfterStop, boardsAfterStop: textAfterStop ? boardsIn(textAfterStop) : [] };
}
