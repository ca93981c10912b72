import type { Profile, Seat } from '../profile.ts';
import { newGame, positionOf } from '../rules/game.ts';
import { startPosition } from '../rules/position.ts';
import type { Kind, Side } from '../rules/types.ts';
import { act, type Setup, withSetup } from './actions.ts';
import { type MatchState, newMatch, type Opening, seatOf } from './match.ts';

/** How to start a match. `side` and `name` belong to the player who starts it. */
export interface MatchRequest extends Setup {
  kind?: Kind | undefined;
  first?: Side | undefined;
  name?: string | undefined;
  /** A loaded game to continue. Its kind overrides `kind`. */
  opening?: Opening | undefined;
  /** The names and the score to start from. */
  profile?: Profile | undefined;
  profileUid?: string | undefined;
  online?: boolean | undefined;
}

/**
 * Returns a new match and the seat of the player who starts it. The site and the server both call this, so their
 * results agree.
 */
export function createMatch(request: MatchRequest): { state: MatchState; seat: Seat } {
  const { kind = 'classic', first, opening, profile, profileUid = null, name } = request;
  let state = newMatch(opening ?? { game: newGame(startPosition(kind, first)) });
  if (first && state.turnIsOpen) state = act(state, { type: 'turn', side: first });
  if (profile) state = { ...state, profile };

  // This is done for an online match too, because it refuses a side that belongs to the other game.
  const atOneScreen = { ...withSetup(state, request), profileUid };
  // In an online match the first seat starts with X or Odd, so the player takes the seat that has their side.
  const seat = request.online ? seatOf(state, request.side ?? positionOf(state.game).next) : 0;
  state = request.online ? { ...state, online: { resigned: null, rematch: null }, turnIsOpen: false } : atOneScreen;
  return { state: name === undefined ? state : act(state, { type: 'name', seat, name }, seat), seat };
}
