import { counted } from '../words.ts';
import { type Board, CELLS, pieceAt } from './grid.ts';
import { RULES, winningLines } from './position.ts';
import { type Kind, opponent, type Side, sideName } from './types.ts';

/** The sides that could be next to move (two when either may have started), or why no game reaches the board. */
export type Reach = { possible: true; next: [Side, ...Side[]] } | { possible: false; reason: string };

/** Whether legal play can reach a board. Without `first`, any side that the rules let start may have started. */
export function reach(kind: Kind, board: Board, first?: Side): Reach {
  const rules = RULES[kind];
  const impossible = (reason: string): Reach => ({ possible: false, reason });
  const invalid = rules.invalidReason(board);
  if (invalid) return impossible(invalid);

  const cellsOf = (side: Side): number[] => CELLS.filter((cell) => rules.owner(pieceAt(board, cell)) === side);
  const starters = first ? [first] : rules.starters;
  // Whoever started has as many pieces as the other and moves next, or has one more and has just moved.
  const nextByCounts = starters.flatMap((starter) => {
    const lead = cellsOf(starter).length - cellsOf(opponent(starter)).length;
    if (lead === 0) return [starter];
    return lead === 1 ? [opponent(starter)] : [];
  });
  if (nextByCounts.length === 0) {
    const counts = rules.sides.map((side) => `${sideName(side)} has ${counted(cellsOf(side).length, 'piece')}`);
    const started = starters.length === 1 ? ` with ${starters.map(sideName)} first` : '';
    return impossible(`${counts.join(' and ')}, which taking turns${started} cannot give`);
  }

  // A game stops at its first line, so the last move must lie in every line on the board.
  const lines = winningLines({ kind, board });
  const couldHaveMovedLast = (side: Side): boolean =>
    cellsOf(side).some((cell) => lines.every((line) => line.includes(cell)));
  const [next, ...others] = nextByCounts.filter((side) => lines.length === 0 || couldHaveMovedLast(opponent(side)));
  if (next) return { possible: true, next: [next, ...others] };

  const winner = rules.sides.find(couldHaveMovedLast);
  if (winner) return impossible(`${sideName(opponent(winner))} moved after ${sideName(winner)} had won`);
  return impossible(
    kind === 'classic' ? 'both sides have a line' : 'two lines make 15, but no one move completes both',
  );
}
