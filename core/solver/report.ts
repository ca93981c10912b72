/** Reads a position and reports its value, in the forms that the command and the library use. */
import { loadBoard } from '../files/save.ts';
import { toBoard } from '../rules/grid.ts';
import { turnOf } from '../rules/position.ts';
import { type Kind, opponent, type Position, type Side } from '../rules/types.ts';
import { analyse } from './analyse.ts';
import type { Outcome } from './types.ts';

export interface AnalysisReport extends Outcome {
  board: string;
  turn: Side | null;
  moves: (Outcome & { cell: number; digit: number | null })[];
}

/** Parses nine cells such as `X...O....`. Returns null for any other text, and refuses an impossible position. */
export function positionFromCells(cells: string, { game, first }: { game?: Kind; first?: Side }): Position | null {
  if (!/^[-._xo\d]{9}$/i.test(cells)) return null;
  const { position, turnIsOpen } = loadBoard(toBoard(cells.toUpperCase()), null, game);
  return turnIsOpen && first === 'O' ? { ...position, next: opponent(position.next) } : position;
}

export function analysisReport(position: Position): AnalysisReport {
  const { value, plies, moves } = analyse(position);
  return {
    board: position.board,
    turn: turnOf(position),
    value,
    plies,
    moves: moves.map(({ cell, digit = null, ...outcome }) => ({ cell, digit, ...outcome })),
  };
}
