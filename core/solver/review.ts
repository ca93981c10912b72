import type { Game } from '../rules/game.ts';
import { isSameMove, play } from '../rules/position.ts';
import type { Position } from '../rules/types.ts';
import { analyse, bestMoves } from './analyse.ts';
import type { Value, ValuedMove } from './types.ts';

export interface ReviewedMove {
  before: Position;
  played: ValuedMove;
  /** The position's value for the side that moved. A move can keep that value or lower it. */
  worth: Value;
  /** The best moves, if the move that was played lowered the value. Otherwise this is empty. */
  better: ValuedMove[];
}

export function review({ start, moves }: Game): ReviewedMove[] {
  let position = start;
  return moves.map((move) => {
    const before = position;
    position = play(before, move);
    const analysis = analyse(before);
    const played = analysis.moves.find((each) => isSameMove(each, move));
    if (!played) throw new Error(`The analysis of ${before.board} lacks a legal move.`);
    return {
      before,
      played,
      worth: analysis.value,
      better: played.value === analysis.value ? [] : bestMoves(analysis),
    };
  });
}

/** The index of the loser's last mistake. It is -1 if nobody lost, or if the game was already lost when it was loaded. */
export function losingMove(reviewed: ReviewedMove[]): number {
  if (reviewed.at(-1)?.played.value !== 'win') return -1;
  return reviewed.findLastIndex(({ played, better }) => played.value === 'loss' && better.length > 0);
}
