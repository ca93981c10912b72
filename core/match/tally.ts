/**
 * Makes each finished game count once, however often a device sends it.
 *
 * A device never tells the server "add one game". It keeps a running total of the games that it has finished in a
 * match, called a tally, and sends that total. A tally is a grow-only counter with a single writer, so of two readings
 * of it the larger is the newer. The receiver remembers the last reading that it counted, and adds only the difference.
 *
 * For example, a phone's tally goes from 2 games to 3. The server has counted 2, so it adds one game to the match's
 * score and to the saved profile. The answer is lost, and the phone sends 3 again. The server has now counted 3, and
 * adds nothing.
 */
import { MAX_COUNTED_TALLIES } from '../limits.ts';
import { addGames, gamesIn, NO_GAMES, type Profile, type Results } from '../profile.ts';
import type { Level } from '../solver/types.ts';

/** Within a match, a device has a separate tally for each saved profile and each opponent that it plays with. */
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
   * Only used in a tally that has no profile: what `results` was when the players last chose a profile for the match.
   * Those games were over before the choice, so they are not added to the chosen profile.
   */
  earlier: Results;
}

/** Of several readings of one tally, returns the newest, which is the reading with the most games. */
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

interface TalliedMatch {
  tallies: DeviceTally[];
  profileUid: string | null;
}

/** Games that are owed to a saved profile: all the games of `tally` except the first ones, which `skipped` counts. */
export interface UncountedGames {
  profileUid: string;
  tally: DeviceTally;
  skipped: Results;
}

/**
 * Compares a match with an older version of it, and returns the games that profiles are owed as a result. The server
 * updates the profiles before it stores a match, so the profiles already have what they were owed by the older version.
 *
 * A tally with no profile is owed to the match's current profile. For example, a laptop saves the match's score as a
 * profile while a phone is offline. The phone finishes a game without knowing of the profile, and the game still goes
 * there.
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

/** The last reading of one tally that a saved profile has counted. */
export interface Watermark {
  /** Names the match and the tally. */
  id: string;
  results: Results;
}

interface WatermarkedProfile {
  content: Profile;
  counted?: Watermark[] | undefined;
}

/**
 * Adds games to a saved profile, unless the profile's watermark shows that it has them. That happens when the server
 * updates the profile and then fails to store the match: the device resends its copy, and the games seem to be owed
 * again.
 */
export function withGamesCounted<T extends WatermarkedProfile>(saved: T, matchId: string, games: UncountedGames): T {
  const { device, profileUid, computer, results } = games.tally;
  // A device can owe one profile two tallies: one played under that profile, and one played under none (`late`).
  const id = [matchId, device, computer, profileUid ? '' : 'late'].join('.');
  const watermark = saved.counted?.find((each) => each.id === id)?.results ?? NO_GAMES;
  const skipped = latestResults(games.skipped, watermark);
  if (gamesIn(skipped) >= gamesIn(results)) return saved;
  const content = addGames(saved.content, difference(results, skipped), computer);
  return { ...saved, content, counted: mergeWatermarks(saved.counted, [{ id, results }]) };
}

/**
 * Keeps the higher watermark for each tally. Those in `updates` move to the end of the list, and the list is cut from
 * the front, so a profile forgets first the tallies that have been idle longest.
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
