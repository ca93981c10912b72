/** What both games are made of: sides, moves, positions, and the rules in which they differ. */
import type { Board, Line } from './grid.ts';

export const KINDS = ['classic', 'numerical'] as const;
export type Kind = (typeof KINDS)[number];

export const SIDES = ['X', 'O', 'odd', 'even'] as const;
export type Side = (typeof SIDES)[number];

const OPPONENTS: Record<Side, Side> = { X: 'O', O: 'X', odd: 'even', even: 'odd' };
const NAMES: Record<Side, string> = { X: 'X', O: 'O', odd: 'Odd', even: 'Even' };

export function opponent(side: Side): Side {
  return OPPONENTS[side];
}

export function sideName(side: Side): string {
  return NAMES[side];
}

/** The winner, or a tie. */
export type Result = Side | 'tie';

export interface Move {
  cell: number;
  /** The digit that is placed. Only moves of Numerical have one. */
  digit?: number | undefined;
}

export interface Position {
  kind: Kind;
  board: Board;
  /** The side to move. When the game is over, it is the side that did not move last. */
  next: Side;
}

/** What differs between the kinds of game. Everything else is in `position.ts`. */
export interface Rules {
  title: string;
  /** The rules in a sentence. */
  summary: string;
  /** The side whose score is PlayerOne's in a profile, and then the other side. */
  sides: readonly [Side, Side];
  /** The sides that may make the first move. */
  starters: readonly Side[];
  /** The pieces that a side can still place. */
  hand(board: Board, side: Side): string[];
  /** The piece that a move places; refuses one that the side does not hold. */
  pieceFor(board: Board, side: Side, move: Move): string;
  moveFor(cell: number, piece: string): Move;
  /** The side that a piece belongs to, or null for an empty cell. */
  owner(piece: string): Side | null;
  wins(board: Board, line: Line): boolean;
  /** Why no game has these pieces, such as a digit that is there twice. Null if nothing is wrong with them. */
  invalidReason(board: Board): string | null;
}
