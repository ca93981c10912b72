/**
 * The daily puzzle: a Numerical position with four digits, in which exactly one move wins, and not at once.
 *
 * All ways to place four digits are numbered, shuffled and dealt into 420 groups, and each day takes its puzzle from the
 * next group. So no puzzle comes twice in 420 days, not even mirrored, and a day needs to look at one group only. Each
 * time round, a group gives the next of its puzzles. People compare puzzles by date, so none of this may ever change.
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
/** Two odd and two even digits, each in a cell of its own. */
const PLACINGS = 9 * 8 * 7 * 6 * (5 * 4) * (5 * 4);
/** Multiplying by this shuffles the numbers, as it shares no factor with `PLACINGS`. It leaves no group without a puzzle. */
const SHUFFLE = 400_811;
/** With fewer moves that survive the next one, the solution could be found by ruling out the rest. */
const MIN_SAFE_MOVES = 3;

/** The board with this number. Null if the same board also has another, with two of its digits placed in the other order. */
function placing(number: number): Board | null {
  let rest = number;
  const take = <T>(from: T[]): T => {
    const [choices, at] = [from.length, rest % from.length];
    rest = Math.floor(rest / choices);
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
  const boards = Array.from({ length: size }, (_, at) => placing(((first + at) * SHUFFLE) % PLACINGS)).filter(
    (board): board is Board => board !== null && board === canonical(board) && solve(board) !== null,
  );
  const chosen = boards[Math.floor(day / GROUPS) % boards.length];
  const board = chosen && symmetries(chosen)[day % 8];
  const solved = board && solve(board);
  if (!board || !solved) throw new Error(`No puzzle was found for ${date}.`);
  return { date, board, turn: 'odd', ...solved };
}
