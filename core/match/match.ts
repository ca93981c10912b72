/**
 * The state of a match, and what can be worked out from it.
 *
 * A match is played either online, where two people join by a link, or "at one screen", where two people share a device
 * or one person plays the computer. A seat (0 or 1) identifies a player for the whole match. A side (X or O, Odd or
 * Even) is what that player plays in the current game.
 */
import { emptyProfile, otherSeat, type Profile, type Seat, type Winner } from '../profile.ts';
import { type Game, positionOf } from '../rules/game.ts';
import { RULES, resultOf } from '../rules/position.ts';
import type { Kind, Result, Side } from '../rules/types.ts';
import { computerName, type Level } from '../solver/types.ts';
import type { DeviceTally } from './tally.ts';

/**
 * The parts of a match that `merge.ts` treats as last-writer-wins registers. When two copies of a match differ, each
 * part is taken whole from the copy that changed it last.
 *
 * - `board` is the current game, with its round, sides and computer level.
 * - `profile` is `profileUid`. It is not the field `profile`, which holds the score.
 * - `name0` and `name1` are the players' names.
 */
export const REGISTERS = ['board', 'profile', 'name0', 'name1'] as const;
export type Register = (typeof REGISTERS)[number];

/** The extra state of an online match. */
export interface Online {
  /** The seat that has resigned the current game, if one has. */
  resigned: Seat | null;
  /** The seat that has offered a rematch, if one has. */
  rematch: Seat | null;
}

/** A match is a series of games with a running score. It holds the moves of the current game only. */
export interface MatchState {
  /** Goes up by one whenever a game is started, restarted or loaded, or the players choose whose turn it is. */
  round: number;
  game: Game;
  /** The side that each seat plays. */
  sides: [Side, Side];
  /** The players' names and this match's score. It has the shape of a saved profile, but belongs to the match alone. */
  profile: Profile;
  /**
   * A saved profile is a table of scores that many matches add to. This match adds to the one with this uid, if any.
   */
  profileUid: string | null;
  /** How many games each device has finished in its own copy of the match. See `tally.ts`. */
  tallies: DeviceTally[];
  /** When each register was last written, in milliseconds since 1970. */
  changedAt: Record<Register, number>;
  /** The computer's level, or null when two people play. The computer always has the second seat. */
  computer: Level | null;
  /** Null for a match that is played at one screen. */
  online: Online | null;
  /** The kind of game that the offered rematch would be. Null if it is the current kind, or if there is no offer. */
  rematchKind: Kind | null;
  /** A remark about the file that the game was loaded from. The first move clears it. */
  notice: string | null;
  /** True if either side could be next on the loaded board, so the players may choose. The first move clears it. */
  turnIsOpen: boolean;
}

/** The game that a match opens with: an empty board, or a game loaded from a file or a save. */
export interface Opening {
  game: Game;
  notice?: string | null;
  turnIsOpen?: boolean;
}

export const COMPUTER_SEAT: Seat = 1;

export function newMatch({ game, notice = null, turnIsOpen = false }: Opening): MatchState {
  const [one, two] = RULES[game.start.kind].sides;
  return {
    round: 1,
    game,
    sides: [one, two],
    profile: emptyProfile(),
    profileUid: null,
    tallies: [],
    changedAt: { board: 0, profile: 0, name0: 0, name1: 0 },
    computer: null,
    online: null,
    rematchKind: null,
    notice,
    turnIsOpen,
  };
}

/** The names to show for the two seats. The computer is named after its level. */
export function namesOf({ profile: [one, two], computer }: MatchState): [string, string] {
  return [one.name, computer ? computerName(computer) : two.name];
}

export function seatOf({ sides }: MatchState, side: Side): Seat {
  return sides[0] === side ? 0 : 1;
}

/** The result of the current game, whether it ended on the board or by resignation; null while it goes on. */
export function matchResult({ game, online, sides }: MatchState): Result | null {
  const resigned = online?.resigned ?? null;
  return resigned === null ? resultOf(positionOf(game)) : sides[otherSeat(resigned)];
}

/** The seat that won the current game, or `tie`; null while the game goes on. */
export function winningSeat(match: MatchState): Winner | null {
  const result = matchResult(match);
  return result === null || result === 'tie' ? result : seatOf(match, result);
}

export function matchTurn(match: MatchState): Side | null {
  return matchResult(match) ? null : positionOf(match.game).next;
}

/** The board, the turn and the result, worked out from the moves. */
export function gameStatusOf(match: MatchState): {
  kind: Kind;
  board: string;
  turn: Side | null;
  result: Result | null;
} {
  const { kind, board } = positionOf(match.game);
  return { kind, board, turn: matchTurn(match), result: matchResult(match) };
}

/** A string that changes with each move, undo, resignation and new game, but not with a new name or a rematch offer. */
export function positionKey({ round, game, online }: MatchState): string {
  return JSON.stringify([round, game.moves.map(({ cell, digit }) => [cell, digit]), online?.resigned]);
}

export function isComputersTurn(match: MatchState): boolean {
  return match.computer !== null && matchTurn(match) === match.sides[COMPUTER_SEAT];
}

/**
 * How many moves would be left after an undo, or null if an undo is not possible. If the computer has replied to the
 * person's last move, an undo takes back both moves.
 */
export function undoPoint(match: MatchState): number | null {
  if (match.online || matchResult(match)) return null;
  const takenBack = match.computer && !isComputersTurn(match) ? 2 : 1;
  const left = match.game.moves.length - takenBack;
  return left >= 0 ? left : null;
}
