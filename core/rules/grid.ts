/** Nine characters in reading order, `.` for an empty cell. */
export type Board = string;
/** Three cells, numbered 1-9. */
export type Line = readonly [number, number, number];

export const EMPTY = '.';
export const EMPTY_BOARD: Board = EMPTY.repeat(9);
export const CELLS: readonly number[] = [1, 2, 3, 4, 5, 6, 7, 8, 9];

const NAMED_LINES: Record<string, Line> = {
  'top row': [1, 2, 3],
  'middle row': [4, 5, 6],
  'bottom row': [7, 8, 9],
  'left column': [1, 4, 7],
  'middle column': [2, 5, 8],
  'right column': [3, 6, 9],
  'major diagonal': [1, 5, 9],
  'minor diagonal': [3, 5, 7],
};

/** The eight lines, in the order in which the judge looks at them. */
export const LINES: readonly Line[] = Object.values(NAMED_LINES);
export const ROWS = LINES.slice(0, 3);
export const COLUMNS = LINES.slice(3, 6);
export const DIAGONALS = LINES.slice(6);

export function lineName(line: Line): string {
  return Object.keys(NAMED_LINES)[LINES.findIndex((each) => each.join() === line.join())] ?? 'line';
}

export function pieceAt(board: Board, cell: number): string {
  return board.charAt(cell - 1);
}

export function withPiece(board: Board, cell: number, piece: string): Board {
  return board.slice(0, cell - 1) + piece + board.slice(cell);
}

export function emptyCells(board: Board): number[] {
  return CELLS.filter((cell) => pieceAt(board, cell) === EMPTY);
}

/** The lines that hold three of `piece`. */
export function linesFilledWith(board: Board, piece: string): Line[] {
  return LINES.filter((line) => line.every((cell) => pieceAt(board, cell) === piece));
}

export function hasLineOf(board: Board, piece: string): boolean {
  return linesFilledWith(board, piece).length > 0;
}

export function rowsOf(board: Board): string[] {
  return [board.slice(0, 3), board.slice(3, 6), board.slice(6)];
}

/**
 * Turns nine cells into a board, with a dot for each empty cell, whether it was written as `-`, `_`, `B` or a space.
 */
export function toBoard(cells: string): Board {
  return cells.replace(/[-_B ]/g, EMPTY);
}
