/** A board file as a test: what it asks of a student's program. */
import { Refusal } from '../errors.ts';
import { BOARD_CODES, boardOf, VERDICTS, type Verdict, verdictTable } from '../judge/code.ts';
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
  /** What follows the line with `q`, or null if there is no such line. */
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

const VERDICT_INDEXES = verdictTable();
/** A long file has few different boards, so each is made once. */
const boardsByCode = new Array<Board | undefined>(BOARD_CODES);

function read(bytes: Uint8Array): Pick<BoardFile, 'boards' | 'verdicts' | 'summary'> {
  const found = { boards: [] as Board[], verdicts: [] as Verdict[] };
  const add = (code: number): void => {
    boardsByCode[code] ??= boardOf(code);
    found.boards.push(boardsByCode[code]);
    found.verdicts.push(VERDICTS[VERDICT_INDEXES[code] as 0 | 1 | 2]);
  };
  const reader = new BoardReader((codes) => codes.forEach(add), { lineNumbers: true });
  reader.write(bytes);
  const summary = describeReading(reader.end());
  return { ...found, summary };
}

/** Takes any layout that the judge does, and throws its `BoardFileRefusal`. */
export async function readBoardFile(bytes: Uint8Array): Promise<BoardFile> {
  const file = read(bytes);
  const text = decodeText(bytes);
  const stop = /^[ \t]*q[ \t,;]*$/im.exec(text);
  const textAfterStop = stop && text.slice(stop.index + stop[0].length).trim();
  try {
    const boardsAfterStop = textAfterStop ? read(new TextEncoder().encode(textAfterStop)).boards : [];
    return { ...file, textAfterStop, boardsAfterStop };
  } catch (error) {
    // Anything may follow q, so it is no fault if that is not boards.
    if (error instanceof BoardFileRefusal) return { ...file, textAfterStop, boardsAfterStop: [] };
    throw error;
  }
}
