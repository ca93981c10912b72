/**
 * Gives the exact value of every move, by searching to the end of the game. TicTacToe is small enough for `minimax.ts`,
 * and Numerical has the faster search in `numerical.ts`. Both give a move a score, which `types.ts` explains.
 */
import { type Board, emptyCells, LINES, withPiece } from '../rules/grid.ts';
import { legalMoves, RULES, resultOf } from '../rules/position.ts';
import { type Move, opponent, type Position, type Rules } from '../rules/types.ts';
import { minimaxScore } from './minimax.ts';
import { numericalScore } from './numerical.ts';
import { type Analysis, outcomeOf, scoreOf, type ValuedMove, WON } from './types.ts';

/** The eight ways to turn and flip a board, as the index that each cell comes from. */
const SYMMETRIES = [
  '012345678',
  '630741852',
  '876543210',
  '258147036',
  '210543876',
  '678345012',
  '036147258',
  '852741630',
];

/** TicTacToe has only about 11,000 positions, counting games started by either side, so every score is kept. */
const classicScores = new Map<string, number>();

/** A board's eight turned and flipped forms. They all have the same score. */
export function symmetries(board: Board): Board[] {
  return SYMMETRIES.map((order) => Array.from(order, (from) => board[Number(from)]).join(''));
}

/** Returns the symmetric form that sorts first, which stands for all eight. */
export function canonical(board: Board): Board {
  return symmetries(board).sort()[0] ?? board;
}

function numericalScorer({ board, next }: Position, rules: Rules): (move: Move) => number {
  const known = new Map<Board, number>();
  // Only in the first two moves does it save time to look for moves that mirror each other.
  const isEarly = emptyCells(board).length > 7;
  function scoreOfBoard(after: Board): number {
    if (LINES.some((line) => rules.wins(after, line))) return WON - 1;
    return numericalScore(after, rules.hand(after, opponent(next)), rules.hand(after, next));
  }
  return (move) => {
    const placed = withPiece(board, move.cell, String(move.digit));
    const after = isEarly ? canonical(placed) : placed;
    const score = known.get(after) ?? scoreOfBoard(after);
    known.set(after, score);
    return score;
  };
}

/** The value of a position and of each of its moves. Tests pass other `rules`, to solve Numerical with digits 1 to 9. */
export function analyse(position: Position, rules: Rules = RULES[position.kind]): Analysis {
  const result = resultOf(position);
  if (result) return { value: result === 'tie' ? 'tie' : 'loss', plies: 0, moves: [] };

  const free = emptyCells(position.board).length;
  const score =
    position.kind === 'numerical'
      ? numericalScorer(position, rules)
      : (move: Move): number => minimaxScore(position, move, classicScores);
  const moves = legalMoves(position, rules).map((move) => ({ ...move, ...outcomeOf(score(move), free) }));
  return { ...outcomeOf(Math.max(...moves.map(scoreOf)), free), moves };
}

export function bestMoves(analysis: Analysis): ValuedMove[] {
  return analysis.moves.filter((move) => scoreOf(move) === scoreOf(analysis));
}
