import { useEffect } from 'preact/hooks';
import { isComputersTurn, positionKey } from '../../core/match/match.ts';
import { positionOf } from '../../core/rules/game.ts';
import { play, resultOf } from '../../core/rules/position.ts';
import { sleep } from '../lib/time.ts';
import { MIN_THINKING_MS, solve } from '../solver/client.ts';
import { session } from '../state/browser.ts';
import type { MatchView } from '../state/types.ts';

const MAX_CHECK_MS = 3000;

/**
 * Makes the computer's move whenever it is the computer's turn, including after a reload or a move on another device.
 */
export function useComputer(match: MatchView): void {
  const level = isComputersTurn(match) ? match.computer : null;
  const position = positionKey(match);
  useEffect(() => {
    if (!level) return undefined;
    const wanted = new AbortController();
    const thinking = solve('chooseMove', [positionOf(match.game), level], wanted.signal);
    void Promise.all([thinking, sleep(MIN_THINKING_MS)]).then(async ([move]) => {
      // Before a move that ends the game, fetch the match. Another device may have finished the same game while this
      // device was asleep, and finishing it here too would count it twice.
      if (resultOf(play(positionOf(match.game), move)))
        await Promise.race([session.sync.refresh(match.id), sleep(MAX_CHECK_MS)]);
      // The position may have changed since it was last drawn.
      const now = session.match(match.id);
      if (!wanted.signal.aborted && now && isComputersTurn(now) && positionKey(now) === position)
        session.act(match.id, { type: 'move', ...move });
    });
    return () => wanted.abort();
  }, [level, position, match.id]);
}
