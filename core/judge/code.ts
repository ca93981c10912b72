/**
 * A board's **code** is the board as one number, so that the judge can read millions without making a string for each.
 * Each cell is a digit in base 3: 0 is empty, 1 is X and 2 is O. The top left cell is the lowest digit, so `XO.......`
 * is 1 + 2 * 3 = 7. A single row has a code in the same way. This file converts codes and gives each its verdict.
 */
import { classic } from '../rules/classic.ts';
import { type Board, LINES, type Line, pieceAt } from '../rules/grid.ts';

/** How many different codes a board can have, and how many a row can. */
export const BOARD_CODES = 3 ** 9;
export const ROW_CODES = 3 ** 3;
/** The code of a board or a row that has no pieces. */
export const EMPTY_CODE = 0;
const MARKS = '.XO';

/** The code of a board or a row. Every character other than X and O counts as an empty cell. */
export function codeOf(cells: string): number {
  let code = 0;
  for (let at = 8; at >= 0; at--) code = code * 3 + (cells[at] === 'X' ? 1 : cells[at] === 'O' ? 2 : 0);
  return code;
}

export function boardOf(code: number): Board {
  let board = '';
  for (let rest = code; board.length < 9; rest = Math.floor(rest / 3)) board += MARKS[rest % 3];
  return board;
}

export const VERDICTS = ['X wins', 'O wins', 'Draw'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The first of `LINES` that one side has filled. That side wins, even if the other side has a line too. */
export function decidingLine(board: Board): Line | null {
  return LINES.find((line) => classic.wins(board, line)) ?? null;
}

export function verdictOf(board: Board): Verdict {
  const line = decidingLine(board);
  if (!line) return 'Draw';
  return pieceAt(board, line[0]) === 'X' ? 'X wins' : 'O wins';
}

/** A bitboard is a set of cells as nine bits, with the top left cell lowest. This is how many there are. */
const BITBOARDS = 2 ** 9;

/**
 * For each bitboard, the code of the board that has an X in just those cells. To get it, read the bits as digits in
 * base 3: binary 101 gives 9 + 0 + 1. The code of any board is then `BITBOARD_CODES[xs] + 2 * BITBOARD_CODES[os]`.
 */
export const BITBOARD_CODES = Uint16Array.from({ length: BITBOARDS }, (_, bits) =>
  Number.parseInt(bits.toString(2), 3),
);

/**
 * Builds a table of the verdict for every code, as an index into `VERDICTS`. It uses bitboards because calling
 * `verdictOf` 19,683 times would slow the command's start.
 */
export function verdictTable(): Uint8Array {
  const lines = LINES.map((line) => line.reduce((bits, cell) => bits | (1 << (cell - 1)), 0));
  // For each bitboard, the index of the first line that it contains. With no line, the index is past them all.
  const firstLines = BITBOARD_CODES.map((_, bits) => {
    const index = lines.findIndex((line) => (bits & line) === line);
    return index < 0 ? lines.length : index;
  });

  const [xWins, oWins] = [VERDICTS.indexOf('X wins'), VERDICTS.indexOf('O wins')];
  const table = new Uint8Array(BOARD_CODES).fill(VERDICTS.indexOf('Draw'));
  for (let xs = 0; xs < BITBOARDS; xs++) {
    // `os` visits every set of the cells that X has left free. To get the next set, turn X's bits on, add 1, and turn
    // them off again. While those bits are on, the carry passes over them.
    for (let os = 0; os < BITBOARDS; os = ((os | xs) + 1) & ~xs) {
      const code = BITBOARD_CODES[xs]! + 2 * BITBOARD_CODES[os]!;
      if (firstLines[xs]! < firstLines[os]!) table[code] = xWins;
      else if (firstLines[os]! < firstLines[xs]!) table[code] = oWins;
    }
  }
  return table;
}
