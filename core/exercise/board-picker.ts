/**
 * Picks random boards for tests. The same seed and the same sequence of calls must give the same boards in every
 * release.
 */
import { BOARD_CODES, boardOf, codeOf, verdictOf } from '../judge/code.ts';
import { type Board, EMPTY, hasLineOf, type Line, linesFilledWith } from '../rules/grid.ts';

interface BoardPicker {
  /** Every way to fill the cells with X, O or nothing, including boards that no real game gives. */
  every: Board[];
  /** The boards with no empty cell. */
  full: Board[];
  draws: Board[];
  shuffled(boards: Board[]): Board[];
  sample(count: number, boards: Board[]): Board[];
  /** Picks `count` boards for each of the lines and each player. On each board, that line is the only win. */
  wonOn(lines: readonly Line[], count: number): Board[];
}

/**
 * MurmurHash3's 32-bit finaliser. No two inputs give the same hash, so sorting by the hash is a shuffle without ties.
 */
function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

export const countLines = (board: Board): number =>
  linesFilledWith(board, 'X').length + linesFilledWith(board, 'O').length;

export const hasTwoWinners = (board: Board): boolean => hasLineOf(board, 'X') && hasLineOf(board, 'O');

/** Whether a full board has five of one mark and four of the other, as it has after a real game. */
export const isBalanced = (board: Board): boolean => [4, 5].includes(board.split('X').length - 1);

export function boardPicker(seed: number): BoardPicker {
  const every = Array.from({ length: BOARD_CODES }, (_, code) => boardOf(code));
  const full = every.filter((board) => !board.includes(EMPTY));
  const plain = full.filter((board) => isBalanced(board) && countLines(board) <= 1);
  const draws = plain.filter((board) => verdictOf(board) === 'Draw');

  let key = scramble(seed);
  function shuffled(boards: Board[]): Board[] {
    key = scramble(key + 1);
    return boards.toSorted((a, b) => scramble(key ^ codeOf(a)) - scramble(key ^ codeOf(b)));
  }
  const sample = (count: number, boards: Board[]): Board[] => shuffled(boards).slice(0, count);
  const wonBy = (mark: string, line: Line): Board[] =>
    plain.filter((board) => linesFilledWith(board, mark).includes(line));
  function wonOn(lines: readonly Line[], count: number): Board[] {
    const boards: Board[] = [];
    for (const line of lines) boards.push(...sample(count, wonBy('X', line)), ...sample(count, wonBy('O', line)));
    return shuffled(boards);
  }
  return { every, full, draws, shuffled, sample, wonOn };
}
