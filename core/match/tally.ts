/**
 * Makes each finished game count once, however often a device sends it.
 *
 * A device never tells the server "add one game". It keeps a running total of the games that it has finished in a
 * match, called a tally, and sends that total. A tally is a grow-only counter that only one device increments, so of
 * two values of a tally, the larger is the newer. The server remembers the last value that it counted, and adds only
 * the difference.
 *
 * For example, a phone's tally goes from 2 games to 3. The server has counted 2, so it adds one game to the match's
 * score and to the saved profile. The answer is lost, and the phone sends 3 again. The server has now counted 3, and
 * adds nothing.
 */
import { MAX_COUNTED_TALLIES } from '../limits.ts';
import { addGames, gamesIn, NO_GAMES, type Profile, type Results } from '../profile.ts';
import type { Level } from '../solver/types.ts';

/** Identifies a tally within a match. A device that changes profile or computer level counts in a separate tally. */
interface TallyKey {
  device: string;
  /** The saved profile that the match had on this device when the games ended; null if it had none. */
  profileUid: string | null;
  /** The computer's level; null for games between two people. */
  computer: Level | null;
}

export interface DeviceTally extends TallyKey {
  results: Results;
  /**
   * The part of `results` that must not be added to any profile. Either those games ended before the players chose the
   * match's profile, or they were added before the match expired (see `withoutRecounting`).
   */
  earlier: Results;
}

/** Returns the newest of several values of one tally. A tally only grows, so that is the value with most games. */
export function latestResults(...readings: Results[]): Results {
  return readings.reduce((most, each) => (gamesIn(each) > gamesIn(most) ? each : most));
}

export function difference(now: Results, before: Results): Results {
  return [now[0] - before[0], now[1] - before[1], now[2] - before[2]];
}

/** Returns the tally with the given key, or an empty tally if there is none. */
export function findTally(tallies: DeviceTally[], { device, profileUid, computer }: TallyKey): DeviceTally {
  const found = tallies.find(
    (each) => each.device === device && each.profileUid === profileUid && each.computer === computer,
  );
  return found ?? { device, profileUid, computer, results: NO_GAMES, earlier: NO_GAMES };
}

/** Adds `tally` to the list, in place of any tally with the same key. */
export function withTally(tallies: DeviceTally[], tally: DeviceTally): DeviceTally[] {
  const old = findTally(tallies, tally);
  return [...tallies.filter((each) => each !== old), tally];
}

/** Marks the games of the `counted` tallies as `earlier` in `tallies`, so that no profile gets them again. */
export function withoutRecounting(tallies: DeviceTally[], counted: DeviceTally[]): DeviceTally[] {
  return tallies.map((tally) => ({
    ...tally,
    earlier: latestResults(tally.earlier, findTally(counted, tally).results),
  }));
}

interface TalliedMatch {
  tallies: DeviceTally[];
  profileUid: string | null;
}

/** Games to add to a saved profile: `tally.results` minus `skipped`. With 5 games and 3 skipped, 2 are added. */
export interface UncountedGames {
  profileUid: string;
  tally: DeviceTally;
  skipped: Results;
}

/**
 * Returns the games that must be added to saved profiles when `match` replaces `older`, its previous version. The
 * server updates the profiles before it stores a match, so the games of `older` have been added already.
 *
 * The games of a tally with no profile go to the match's current profile. For example, a laptop saves the match's score
 * as a profile while a phone is offline. The phone finishes a game without knowing of the profile. That game is added
 * to the profile when the phone reconnects.
 */
export function uncountedGames(match: TalliedMatch, older: TalliedMatch | undefined): UncountedGames[] {
  return match.tallies.flatMap((tally) => {
    const profileUid = tally.profileUid ?? match.profileUid;
    const hadProfile = older && (tally.profileUid ?? older.profileUid);
    const alreadyCounted = hadProfile ? findTally(older.tallies, tally).results : NO_GAMES;
    const skipped = latestResults(tally.earlier, alreadyCounted);
    return profileUid && gamesIn(tally.results) > gamesIn(skipped) ? [{ profileUid, tally, skipped }] : [];
  });
}

/** A high-water mark that a saved profile keeps for one tally: the profile has counted the tally up to `results`. */
export interface Watermark {
  /** Identifies the match, and the tally within it. */
  id: string;
  results: Results;
}

interface WatermarkedProfile {
  content: Profile;
  counted?: Watermark[] | undefined;
}

/**
 * Adds games to a saved profile, leaving out those that the profile's watermark already covers. This makes the update
 * idempotent. For example, the server updates the profile and then fails to store the match. The device resends its
 * copy, and `uncountedGames` returns the same games again, but they are not added again.
 */
export function withGamesCounted<T extends WatermarkedProfile>(saved: T, matchId: string, games: UncountedGames): T {
  const { device, profileUid, computer, results } = games.tally;
  // Two tallies can differ only in that one names this profile and the other names none. Both add to this profile, so
  // each needs its own watermark. The suffix `late` marks the tally that names none.
  const id = [matchId, device, computer, profileUid ? '' : 'late'].join('.');
  const watermark = saved.counted?.find((each) => each.id === id)?.results ?? NO_GAMES;
  const skipped = latestResults(games.skipped, watermark);
  if (gamesIn(skipped) >= gamesIn(results)) return saved;
  const content = addGames(saved.content, difference(results, skipped), computer);
  return { ...saved, content, counted: mergeWatermarks(saved.counted, [{ id, results }]) };
}

/**
 * Keeps the higher watermark for each tally. The list has a size limit, and drops the least recently updated watermarks
 * first.
 */
export function mergeWatermarks(watermarks: Watermark[] = [], updates: Watermark[] = []): Watermark[] {
  const byId = new Map(watermarks.map(({ id, results }) => [id, results]));
  for (const { id, results } of updates) {
    const known = byId.get(id) ?? NO_GAMES;
    byId.delete(id);
    byId.set(id, latestResults(known, results));
  }
  return [...byId].slice(-MAX_COUNTED_TALLIES).map(([id, results]) => ({ id, results }));
}
