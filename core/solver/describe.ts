import { type Move, sideName } from '../rules/types.ts';
import type { ReviewedMove } from './review.ts';
import type { Outcome, ValuedMove } from './types.ts';

/** Such as `wins in 3`, counting both sides' moves. */
export function describeOutcome({ value, plies }: Outcome): string {
  if (value === 'tie') return 'ties';
  return plies === 1 ? 'wins now' : `${value === 'win' ? 'wins' : 'loses'} in ${plies}`;
}

export function describeMove({ cell, digit }: Move): string {
  return digit === undefined ? `cell ${cell}` : `${digit} in cell ${cell}`;
}

export function describeHint(move: ValuedMove): string {
  const outlooks = {
    win: describeOutcome(move),
    tie: 'keeps the tie',
    loss: 'holds out longest, but best play beats it',
  };
  return `Try ${describeMove(move)}: it ${outlooks[move.value]}.`;
}

/** Such as `O turned a tie into a loss with cell 9. Better was cell 3, which ties.` Null if the move was no mistake. */
export function describeMistake({ before, played, worth, better: [best] }: ReviewedMove): string | null {
  if (!best) return null;
  const change = `${sideName(before.next)} turned a ${worth} into a ${played.value}`;
  return `${change} with ${describeMove(played)}. Better was ${describeMove(best)}, which ${describeOutcome(best)}.`;
}
