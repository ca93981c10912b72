/** Everything that can happen to a match. The server, the site and the console all go through `act`. */
import { Refusal } from '../errors.ts';
import { oneGame, otherSeat, recordGames, type Seat, withName } from '../profile.ts';
import { newGame, upTo, withMove } from '../rules/game.ts';
import { EMPTY_BOARD } from '../rules/grid.ts';
import { RULES, startPosition } from '../rules/position.ts';
import { type Kind, type Move, opponent, type Side, sideName } from '../rules/types.ts';
import type { Level } from '../solver/types.ts';
import { type MatchState, matchResult, matchTurn, type Opening, undoPoint, winningSeat } from './match.ts';

/** The first seat's side and the computer's level. A field that is left out keeps its value. */
export interface Setup {
  side?: Side | undefined;
  computer?: Level | undefined;
}

export type Action =
  | ({ type: 'move' } & Move)
  | { type: 'undo' }
  | ({ type: 'next'; first?: Side | undefined } & Setup)
  | ({ type: 'load' } & Opening & Setup)
  | { type: 'turn'; side: Side }
  | { type: 'sides'; side: Side }
  | { type: 'name'; seat: Seat; name: string }
  | { type: 'profile'; profileUid?: string | undefined }
  | { type: 'resign' }
  | { type: 'rematch'; kind?: Kind | undefined };

/**
 * An action can reach the server late. It then applies only if the match still has this `round`, and its game still has
 * this number of moves (`ply`). A field that is left out is not checked.
 */
export interface Precondition {
  round?: number | undefined;
  ply?: number | undefined;
}

/**
 * A move or an undo needs the position that the player saw. A choice of name or profile is valid at any time. Any other
 * action, such as resigning, needs only the same game.
 */
export function preconditionOf({ round, game }: MatchState, { type }: Action): Precondition {
  if (type === 'name' || type === 'profile') return {};
  return type === 'move' || type === 'undo' ? { round, ply: game.moves.length } : { round };
}

export function meetsPrecondition(match: MatchState, precondition: Precondition): boolean {
  const { round = match.round, ply = match.game.moves.length } = precondition;
  return round === match.round && ply === match.game.moves.length;
}

/** Returns the match after an action, or throws a `Refusal`. `by` is the acting player's seat in an online match. */
export function act(match: MatchState, action: Action, by: Seat = 0): MatchState {
  if (match.online) return actOnline(match, action, by);
  switch (action.type) {
    case 'move':
      return move(match, action);
    case 'undo':
      return undo(match);
    case 'next':
      return withSetup(nextGame(match, action.first), action);
    case 'load':
      return withSetup(open(match, action), action);
    case 'turn':
      return chooseTurn(match, action.side);
    case 'sides':
      refuseIfOver(match);
      return withSetup(match, { side: action.side });
    case 'name':
      return rename(match, action.seat, action.name);
    case 'profile':
      return withProfile(match, action.profileUid ?? null);
    default:
      throw new Refusal('illegal', 'That is only for online matches.');
  }
}

function actOnline(match: MatchState, action: Action, by: Seat): MatchState {
  switch (action.type) {
    case 'move':
      if (matchTurn(match) === match.sides[otherSeat(by)]) throw new Refusal('forbidden', 'It is not your turn.');
      return move(match, action);
    case 'resign':
      refuseIfOver(match);
      return withResultRecorded({ ...match, online: { resigned: by, rematch: null } });
    case 'rematch':
      return rematch(match, by, action.kind);
    case 'name':
      if (action.seat !== by) throw new Refusal('forbidden', 'You can only change your own name.');
      return rename(match, by, action.name);
    default:
      throw new Refusal('forbidden', 'That cannot be done in an online match.');
  }
}

function refuseIfOver(match: MatchState): void {
  if (matchResult(match)) throw new Refusal('illegal', 'The game is over.');
}

/**
 * Adds the game to the match's score if it has just ended. Moves and resigning are refused after the end, so no game is
 * added twice.
 */
function withResultRecorded(match: MatchState): MatchState {
  const winner = winningSeat(match);
  return winner === null ? match : { ...match, profile: recordGames(match.profile, oneGame(winner)) };
}

function move(match: MatchState, played: Move): MatchState {
  refuseIfOver(match);
  return withResultRecorded({ ...match, game: withMove(match.game, played), notice: null, turnIsOpen: false });
}

function undo(match: MatchState): MatchState {
  refuseIfOver(match);
  const left = undoPoint(match);
  if (left === null) throw new Refusal('illegal', 'There is no move to undo.');
  return { ...match, game: upTo(match.game, left) };
}

function open(match: MatchState, { game, notice = null, turnIsOpen = false }: Opening): MatchState {
  if (game.start.kind !== match.game.start.kind) {
    throw new Refusal('illegal', `That is a game of ${RULES[game.start.kind].title}, which needs a match of its own.`);
  }
  return { ...match, round: match.round + 1, game, notice, turnIsOpen };
}

function nextGame(match: MatchState, first?: Side): MatchState {
  const { kind, board, next } = match.game.start;
  const previousStarter = board === EMPTY_BOARD ? next : undefined;
  return open(match, { game: newGame(startPosition(kind, first ?? previousStarter)) });
}

export function withSetup(match: MatchState, { side = match.sides[0], computer }: Setup): MatchState {
  if (!match.sides.includes(side)) throw new Refusal('illegal', `${sideName(side)} is not a side in this game.`);
  return { ...match, sides: [side, opponent(side)], computer: computer ?? match.computer };
}

function chooseTurn(match: MatchState, side: Side): MatchState {
  if (!match.turnIsOpen || !match.sides.includes(side))
    throw new Refusal('illegal', 'The board decides whose turn it is.');
  return { ...match, round: match.round + 1, game: newGame({ ...match.game.start, next: side }) };
}

/**
 * Chooses the saved profile that further games are added to. The games played so far with no profile are marked as
 * `earlier`, which keeps them out of the chosen profile. For example, the players finish 3 games and save the score as
 * a new profile. That profile starts with the 3 games, and must not get them a second time.
 */
function withProfile(match: MatchState, profileUid: string | null): MatchState {
  if (profileUid === match.profileUid) return match;
  const tallies = match.tallies.map((tally) => (tally.profileUid ? tally : { ...tally, earlier: tally.results }));
  return { ...match, profileUid, tallies };
}

function rename(match: MatchState, seat: Seat, name: string): MatchState {
  return { ...match, profile: withName(match.profile, seat, name) };
}

/** A rematch starts once both players have asked for the same kind of game. */
function rematch(match: MatchState, by: Seat, kind = match.game.start.kind): MatchState {
  if (!matchResult(match)) throw new Refusal('illegal', 'Finish this game first.');
  const played = match.game.start.kind;
  const isAgreed = match.online?.rematch === otherSeat(by) && (match.rematchKind ?? played) === kind;
  if (!isAgreed) {
    const online = { resigned: match.online?.resigned ?? null, rematch: by };
    return { ...match, online, rematchKind: kind === played ? null : kind };
  }
  const next =
    kind === played ? nextGame(match) : { ...match, round: match.round + 1, game: newGame(startPosition(kind)) };
  // The players swap: whoever had X or Odd now has O or Even.
  const [one, two] = RULES[kind].sides;
  const sides: [Side, Side] = match.sides[0] === RULES[played].sides[0] ? [two, one] : [one, two];
  return { ...next, sides, online: { resigned: null, rematch: null }, rematchKind: null };
}
