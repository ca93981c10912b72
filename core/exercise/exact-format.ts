/**
 * The exact format is the only one that a student's program has to read. A board is three lines of marks, a blank line
 * separates two boards, and a line `q` comes straight after the last board.
 */
import { boardOf } from '../judge/code.ts';
import type { Report } from '../judge/judge.ts';
import type { BoardFileProblem } from '../judge/problems.ts';
import { MAX_PROBLEMS } from '../limits.ts';
import { type Board, rowsOf } from '../rules/grid.ts';
import { decodeText, LINE_END } from '../text/decode.ts';

export const STOP_LINE = 'q\n';

/** Boards in the exact format, without the `q` that ends them. */
export function makeBoards(boards: Board[]): string {
  return boards.map((board) => `${rowsOf(board).join('\n')}\n`).join('\n');
}

/**
 * A report for `judge` that writes the boards themselves, in the exact format. The caller adds `STOP_LINE` at the end.
 */
export function tidyReport(): Report {
  let boards: Board[] = [];
  let gap = '';
  return {
    add(code) {
      boards.push(boardOf(code));
    },
    take() {
      if (boards.length === 0) return new Uint8Array();
      const text = gap + makeBoards(boards);
      boards = [];
      gap = '\n';
      return new TextEncoder().encode(text);
    },
  };
}

/** The first `MAX_PROBLEMS` places where a file departs from the exact format. */
export function departuresFromExactFormat(bytes: Uint8Array): BoardFileProblem[] {
  const found: BoardFileProblem[] = [];
  const inFile = (cause: string): number => found.push({ line: null, text: null, cause });
  // Whatever follows q is never read, so it may be in any form.
  const whole = decodeText(bytes);
  const text = new RegExp(`^[^]*?^q(?:${LINE_END.source})`, 'm').exec(whole)?.[0] ?? whole;
  // Decoding drops a byte order mark. The file had one if its first character is ASCII and is not its first byte.
  if (/^[ -~\s]/.test(text) && bytes[0] !== text.charCodeAt(0)) {
    inFile('it starts with a byte order mark, which a program reads as part of the first row');
  }
  if (text.includes('\r')) inFile('its lines end in a carriage return, as on Windows, where a line feed alone belongs');

  const lines = text.split(LINE_END);
  if (lines.at(-1) === '') lines.pop();
  // This counts the rows of the current board. After a malformed line, the count is unknown until the next blank line.
  let rows: number | 'unknown' = 0;
  for (const [index, line] of lines.entries()) {
    if (found.length >= MAX_PROBLEMS) return found;
    const atLine = (cause: string): number => found.push({ line: index + 1, text: line || null, cause });
    if (/^\s*q\s*$/i.test(line)) {
      if (line !== 'q') atLine('the last line is a small q, alone');
      else if (rows === 0) atLine('q belongs straight after a board, in place of the blank line');
      return found;
    }
    if (line === '') {
      if (rows === 0) atLine('a blank line belongs only between two boards, and only one');
      else if (rows === 1 || rows === 2) atLine('a blank line stands inside a board');
      rows = 0;
    } else if (/^[XO.]{3}$/.test(line)) {
      if (rows === 3) atLine('a blank line is missing before this board');
      if (rows !== 'unknown') rows = (rows % 3) + 1;
    } else {
      atLine('a row is three marks, X or O, and nothing else');
      rows = 'unknown';
    }
  }
  inFile('it does not end with q');
  return found.slice(0, MAX_PROBLEMS);
}
