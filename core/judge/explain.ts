/** Explains a verdict: which line decided it, and whether the game is finished, unfinished or impossible. */
import { type Board, emptyCells, type Line, lineName } from '../rules/grid.ts';
import { reach } from '../rules/reach.ts';
import { opponent, type Side } from '../rules/types.ts';
import { counted } from '../words.ts';
import { decidingLine, type Verdict, verdictOf } from './code.ts';

export interface ExplainedBoard {
  cells: Board;
  result: Verdict;
  winningLine: Line | null;
  state: 'finished' | 'unfinished' | 'impossible';
  reason: string;
}

/** `first` is the side that moved first. If it is not given, either side may have. */
export function explain(cells: Board, first?: Side): ExplainedBoard {
  const winningLine = decidingLine(cells);
  const verdict = { cells, result: verdictOf(cells), winningLine };
  const reached = reach('classic', cells, first);
  if (!reached.possible) return { ...verdict, state: 'impossible', reason: reached.reason };

  const free = emptyCells(cells).length;
  if (winningLine) {
    const reason = `${opponent(reached.next[0])} completed the ${lineName(winningLine)}`;
    return { ...verdict, state: 'finished', reason };
  }
  if (free === 0) return { ...verdict, state: 'finished', reason: 'the board is full and nobody has a line' };
  const mover = reached.next.length > 1 ? 'either side' : reached.next[0];
  return { ...verdict, state: 'unfinished', reason: `no line yet; ${counted(free, 'cell')} left, ${mover} to move` };
}
