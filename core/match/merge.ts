/**
 * Merges two copies of a match that is played at one screen, as opposed to online. A person can open such a match on
 * several devices. Each device plays in its own copy, even offline, and sends the whole copy to the server. The match
 * is a state-based CRDT: a merge never fails, and merging the same copy a second time changes nothing, so a device can
 * resend its copy after a lost answer.
 *
 * - Finished games are kept in grow-only counters, the tallies of `tally.ts`. If a phone and a laptop each finish a
 *   game while offline, the merged match has both games.
 * - The board, the choice of profile and each player's name are last-writer-wins registers. If the phone renames a
 *   player while the laptop moves, both changes survive. If both devices move, the board with the later move survives.
 */
import { gamesIn, oneGame, recordGames, SEATS, withName } from '../profile.ts';
import { type Action, act } from './actions.ts';
import { type MatchState, REGISTERS, type Register, winningSeat } from './match.ts';
import { difference, findTally, latestResults, withTally } from './tally.ts';

function registerWrittenBy(action: Action): Register {
  if (action.type === 'name') return `name${action.seat}`;
  return action.type === 'profile' ? 'profile' : 'board';
}

/**
 * Sets the timestamp of the register that `action` wrote to `now`, or to 1 ms after its previous timestamp if that is
 * later. So a device with a slow clock can still overwrite a change that it has seen.
 */
export function withChangeTime(match: MatchState, action: Action, now = 0): MatchState {
  const register = registerWrittenBy(action);
  const stamp = Math.max(now, match.changedAt[register] + 1);
  return { ...match, changedAt: { ...match.changedAt, [register]: stamp } };
}

/**
 * Applies an action to a device's own copy of a match. If the action ends a game, the device's tally counts the game.
 */
export function actOnCopy(match: MatchState, action: Action, device: string, now: number): MatchState {
  const next = withChangeTime(act(match, action), action, now);
  const winner = action.type === 'move' ? winningSeat(next) : null;
  if (winner === null) return next;
  const tally = findTally(next.tallies, { device, profileUid: next.profileUid, computer: next.computer });
  return { ...next, tallies: withTally(next.tallies, { ...tally, results: oneGame(winner, tally.results) }) };
}

/** Whether `copy` has a change or a game that `base` lacks. */
export function isAhead(copy: MatchState, base: MatchState | undefined): boolean {
  return (
    !base ||
    REGISTERS.some((register) => copy.changedAt[register] > base.changedAt[register]) ||
    copy.tallies.some((tally) => gamesIn(tally.results) > gamesIn(findTally(base.tallies, tally).results))
  );
}

/** Merges a device's `copy` into `base`, the server's version. If a register's timestamps are equal, `base` wins. */
export function merge(base: MatchState, copy: MatchState): MatchState {
  const lastWriter = (register: Register): MatchState =>
    copy.changedAt[register] > base.changedAt[register] ? copy : base;
  const { round, game, sides, computer, notice, turnIsOpen } = lastWriter('board');
  const { profileUid } = lastWriter('profile');
  const changedAt = { ...base.changedAt };
  for (const register of REGISTERS) changedAt[register] = lastWriter(register).changedAt[register];

  let { profile: score, tallies } = base;
  for (const seat of SEATS) score = withName(score, seat, lastWriter(`name${seat}`).profile[seat].name);
  // Only new games are added to the score. If a tally has 2 games in `base` and 3 in the copy, one game is added.
  for (const tally of copy.tallies) {
    const known = findTally(tallies, tally);
    const results = latestResults(known.results, tally.results);
    score = recordGames(score, difference(results, known.results));
    tallies = withTally(tallies, { ...known, results, earlier: latestResults(known.earlier, tally.earlier) });
  }
  return { ...base, round, game, sides, computer, notice, turnIsOpen, profileUid, profile: score, tallies, changedAt };
}
