/** Turns stored matches, saves and profiles into the API's answers. */
import { gameStatusOf } from '../../core/match/match.ts';
import { type Profile, SEATS, type Seat } from '../../core/profile.ts';
import { positionOf } from '../../core/rules/game.ts';
import { resultOf, turnOf } from '../../core/rules/position.ts';
import type { Visitor } from '../store/ids.ts';
import { type MatchContent, type StoredMatch, seatIn } from '../store/matches.ts';
import type { NamedItem } from '../store/named-items.ts';
import type { Match, Save, SaveContent, StoredProfile } from './schemas.ts';

export function seatStatus(match: MatchContent, seat: Seat): Match['seats'][number] {
  if (match.left.includes(seat)) return 'left';
  return match.state.online && !match[`seat${seat}`] ? 'free' : 'taken';
}

/** A match as a visitor may see it. Each field is named here, so that a new stored one is private until it is added. */
export function matchView(match: StoredMatch, visitor: Visitor | null): Match {
  const { id, version, state, updatedAt, expires } = match;
  const you = seatIn(match, visitor);
  return {
    id,
    version,
    ...gameStatusOf(state),
    round: state.round,
    game: state.game,
    sides: state.sides,
    profile: state.profile,
    profileUid: you === null ? null : state.profileUid,
    tallies: state.tallies,
    changedAt: state.changedAt,
    computer: state.computer,
    online: state.online && { resigned: state.online.resigned, rematch: state.online.rematch },
    rematchKind: state.rematchKind,
    notice: state.notice,
    turnIsOpen: state.turnIsOpen,
    seats: SEATS.map((seat) => seatStatus(match, seat)),
    you,
    updatedAt,
    expiresAt: new Date(expires * 1000).toISOString(),
  };
}

/** An item's id in a URL is its name in base64url, because gateways differ in what they unescape in a path. */
export function idFromName(name: string): string {
  return Buffer.from(name).toString('base64url');
}

export function saveView({ uid, name, revision, updatedAt, content }: NamedItem<SaveContent>): Save {
  const { game, computer, side = null } = content;
  const position = positionOf(game);
  const status = { kind: position.kind, board: position.board, turn: turnOf(position), result: resultOf(position) };
  return { id: idFromName(name), uid, name, revision, updatedAt, ...status, game, computer, side };
}

export function profileView(item: NamedItem<Profile>): StoredProfile {
  const { uid, name, revision, updatedAt, content, counted = [] } = item;
  return { id: idFromName(name), uid, name, revision, updatedAt, profile: content, counted };
}
