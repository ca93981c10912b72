/**
 * The daily puzzle is a Numerical position with four digits on the board. Exactly one move wins, and not at once.
 *
 * All the ways to place four digits are numbered, shuffled and dealt into 420 groups. Each day takes its puzzle from
 * the next group, so it has to search that group only, and no puzzle comes twice in 420 days, not even mirrored. When a
 * group's turn comes again, it gives its next puzzle. People compare puzzles by date, so none of this may ever change.
 */
import { type Board, CELLS, EMPTY_BOARD, withPiece } from '../rules/grid.ts';
import { bareMove } from '../rules/position.ts';
import type { Move, Position } from '../rules/types.ts';
import { analyse, canonical, symmetries } from '../solver/analyse.ts';
import { dayNumber } from './calendar.ts';

export interface Puzzle {
  date: string;
  /** Nine characters, row by row, with a dot for an empty cell. */
  board: Board;
  turn: 'odd';
  /** The one move that wins. */
  solution: Move;
  /** Moves by both sides until the win, against the best defence. */
  plies: number;
}

const GROUPS = 420;
/**
 * The number of ways to place two odd and two even digits: four cells in order, then two of each side's five digits.
 */
const PLACINGS = 9 * 8 * 7 * 6 * (5 * 4) * (5 * 4);
/**
 * Multiplying by this modulo `PLACINGS` shuffles the numbers, since the two share no factor. With this multiplier,
 * every group has a puzzle.
 */
const SHUFFLE = 400_811;
/**
 * A move is safe if the opponent cannot win straight after it. With fewer safe moves than this, the solution could be
 * found by ruling out the rest.
 */
const MIN_SAFE_MOVES = 3;

/**
 * Decodes a number into a board, by using successive remainders to choose each digit and cell. Placing 1 and then 3 can
 * give the same board as placing 3 and then 1, so this returns null unless each side's smaller digit comes first.
 */
function placing(number: number): Board | null {
  let rest = number;
  const take = <T>(from: T[]): T => {
    const at = rest % from.length;
    rest = Math.floor(rest / from.length);
    return from.splice(at, 1)[0] as T;
  };
  const cells = [...CELLS];
  let board = EMPTY_BOARD;
  for (const hand of [[...'13579'], [...'02468']]) {
    const [first, second] = [take(hand), take(hand)];
    if (first > second) return null;
    board = withPiece(withPiece(board, take(cells), first), take(cells), second);
  }
  return board;
}

export function positionOfPuzzle({ board }: Pick<Puzzle, 'board'>): Position {
  return { kind: 'numerical', board, next: 'odd' };
}

function solve(board: Board): Pick<Puzzle, 'solution' | 'plies'> | null {
  const { moves } = analyse(positionOfPuzzle({ board }));
  const [win, another] = moves.filter(({ value }) => value === 'win');
  const safe = moves.filter(({ value, plies }) => value !== 'loss' || plies > 2);
  const isPuzzle = win && !another && win.plies > 1 && safe.length >= MIN_SAFE_MOVES;
  return isPuzzle ? { solution: bareMove(win), plies: win.plies } : null;
}

/** The puzzle of a date such as `2027-01-31`. Refuses any other text. */
export function dailyPuzzle(date: string): Puzzle {
  const day = dayNumber(date);
  const size = PLACINGS / GROUPS;
  const first = (day % GROUPS) * size;
  const group = Array.from({ length: size }, (_, at) => placing(((first + at) * SHUFFLE) % PLACINGS));
  // Only one of a board's eight symmetric forms counts. The day then picks the form in which it is shown.
  const puzzles = group.filter((board) => board !== null && board === canonical(board) && solve(board) !== null);
  const chosen = puzzles[Math.floor(day / GROUPS) % puzzles.length];
  const board = chosen && symmetries(chosen)[day % 8];
  const solved = board && solve(board);
  if (!board || !solved) throw new Error(`No puzzle was found for ${date}.`);
  return { date, board, turn: 'odd', ...solved };
}
