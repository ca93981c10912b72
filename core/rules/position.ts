import { Refusal } from '../errors.ts';
import { classic } from './classic.ts';
import { CELLS, EMPTY, EMPTY_BOARD, emptyCells, LINES, type Line, pieceAt, withPiece } from './grid.ts';
import { numerical } from './numerical.ts';
import {
  type Kind,
  type Move,
  opponent,
  type Position,
  type Result,
  type Rules,
  type Side,
  sideName,
} from './types.ts';

export const RULES: Record<Kind, Rules> = { classic, numerical };

export function startPosition(kind: Kind, first: Side = RULES[kind].sides[0]): Position {
  const { starters, title } = RULES[kind];
  if (!starters.includes(first)) {
    throw new Refusal('illegal', `${title} is started by ${starters.map(sideName).join(' or ')}.`);
  }
  return { kind, board: EMPTY_BOARD, next: first };
}

export function winningLines({ kind, board }: Pick<Position, 'kind' | 'board'>): Line[] {
  return LINES.filter((line) => RULES[kind].wins(board, line));
}

/** Returns null while the game goes on. In both kinds of game, the side that completes a line wins. */
export function resultOf(position: Position): Result | null {
  if (winningLines(position).length > 0) return opponent(position.next);
  return position.board.includes(EMPTY) ? null : 'tie';
}

/** Returns the side to move, or null once the game is over. */
export function turnOf(position: Position): Side | null {
  return resultOf(position) ? null : position.next;
}

export function legalMoves(position: Position, rules: Rules = RULES[position.kind]): Move[] {
  if (resultOf(position)) return [];
  const hand = rules.hand(position.board, position.next);
  return emptyCells(position.board).flatMap((cell) => hand.map((piece) => rules.moveFor(cell, piece)));
}

export function otherKind(kind: Kind): Kind {
  return kind === 'classic' ? 'numerical' : 'classic';
}

/** A copy with only the cell and the digit. A move from the solver or from a request has other fields too. */
export function bareMove({ cell, digit }: Move): Move {
  return digit === undefined ? { cell } : { cell, digit };
}

export function isSameMove(a: Move, b: Move): boolean {
  return a.cell === b.cell && a.digit === b.digit;
}

/** The position after a move. Refuses an illegal one, saying why. */
export function play(position: Position, move: Move): Position {
  const { kind, board, next } = position;
  if (resultOf(position)) throw new Refusal('illegal', 'The game is over.');
  if (!CELLS.includes(move.cell)) throw new Refusal('illegal', `There is no cell ${move.cell}: cells are 1 to 9.`);
  if (pieceAt(board, move.cell) !== EMPTY) throw new Refusal('illegal', `Cell ${move.cell} is taken.`);
  return { kind, board: withPiece(board, move.cell, RULES[kind].pieceFor(board, next, move)), next: opponent(next) };
}
