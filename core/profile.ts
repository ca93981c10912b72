/** A profile is a table of scores: a row for each player, with their wins, losses, ties and games. */
import { MAX_COUNT, MAX_PROFILE_ROWS } from './limits.ts';
import { computerName, type Level } from './solver/types.ts';

export interface ProfileRow {
  name: string;
  wins: number;
  losses: number;
  ties: number;
  total: number;
}

/** The first two rows are the two players. Further rows belong to the computer's levels, or came from a file. */
export type Profile = [ProfileRow, ProfileRow, ...ProfileRow[]];

/** One of a match's two players, as the index of their row in a profile. A player keeps their seat when sides swap. */
export type Seat = 0 | 1;
export const SEATS: readonly [Seat, Seat] = [0, 1];

export type Winner = Seat | 'tie';

/** A count of finished games, by how they ended. */
export type Results = [winsOfSeat0: number, winsOfSeat1: number, ties: number];
export const NO_GAMES: Results = [0, 0, 0];

export const PLAYER_NAMES = ['PlayerOne', 'PlayerTwo'] as const;

export function otherSeat(seat: Seat): Seat {
  return seat === 0 ? 1 : 0;
}

function emptyRow(name: string): ProfileRow {
  return { name, wins: 0, losses: 0, ties: 0, total: 0 };
}

export function emptyProfile(): Profile {
  return [emptyRow(PLAYER_NAMES[0]), emptyRow(PLAYER_NAMES[1])];
}

export function mapPlayers(profile: Profile, change: (row: ProfileRow, seat: Seat) => ProfileRow): Profile {
  const [one, two, ...rest] = profile;
  return [change(one, 0), change(two, 1), ...rest];
}

export function withName(profile: Profile, seat: Seat, name: string): Profile {
  return mapPlayers(profile, (row, each) => (each === seat ? { ...row, name } : row));
}

export function gamesIn(results: Results): number {
  return results[0] + results[1] + results[2];
}

/** Adds one game to the given results, or to none. */
export function oneGame(winner: Winner, [one, two, ties]: Results = NO_GAMES): Results {
  return [one + Number(winner === 0), two + Number(winner === 1), ties + Number(winner === 'tie')];
}

/** Adds games that the players on the first two rows played against each other. */
export function recordGames(profile: Profile, results: Results): Profile {
  const plus = (count: number, more: number): number => Math.max(0, Math.min(count + more, MAX_COUNT));
  return mapPlayers(profile, ({ name, wins, losses, ties, total }, seat) => ({
    name,
    wins: plus(wins, results[seat]),
    losses: plus(losses, results[otherSeat(seat)]),
    ties: plus(ties, results[2]),
    total: plus(total, gamesIn(results)),
  }));
}

/**
 * The two rows that a game is counted on: the two players' rows, or the first player's and that of the computer's
 * level.
 */
export function playingRows([one, two, ...rest]: Profile, computer?: Level | null): Profile {
  if (!computer) return [one, two];
  const name = computerName(computer);
  return [one, rest.find((row) => row.name === name) ?? emptyRow(name)];
}

/** Adds games to a saved profile. Games against the computer leave the second player's row untouched. */
export function addGames(profile: Profile, results: Results, computer?: Level | null): Profile {
  if (!computer) return recordGames(profile, results);
  const [person, opponent] = recordGames(playingRows(profile, computer), results);
  const [, second, ...rest] = profile;
  const at = rest.findIndex(({ name }) => name === opponent.name);
  const further = at < 0 ? [...rest, opponent] : rest.with(at, opponent);
  return [person, second, ...further.slice(0, MAX_PROFILE_ROWS - 2)];
}
