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
 * Returns a new match and the seat of the player who starts it. The site calls this to show the match at once, and the
 * server calls it to store the same match.
 */
export function createMatch(request: MatchRequest): { state: MatchState; seat: Seat } {
  const { kind = 'classic', first, opening, profile, profileUid = null, name } = request;
  let state = newMatch(opening ?? { game: newGame(startPosition(kind, first)) });
  if (first && state.turnIsOpen) state = act(state, { type: 'turn', side: first });
  if (profile) state = { ...state, profile };

  // An online match discards this result, but needs the check: `withSetup` refuses a side such as Odd in TicTacToe.
  const atOneScreen = { ...withSetup(state, request), profileUid };
  // An online match starts with X or Odd in seat 0. So a player who asks for O takes seat 1. A player who asks for no
  // side gets the side that moves next.
  const seat = request.online ? seatOf(state, request.side ?? positionOf(state.game).next) : 0;
  state = request.online ? { ...state, online: { resigned: null, rematch: null }, turnIsOpen: false } : atOneScreen;
  return { state: name === undefined ? state : act(state, { type: 'name', seat, name }, seat), seat };
}
