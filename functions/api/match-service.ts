import { randomId } from '../../core/ids.ts';
import { MAX_TALLIES } from '../../core/limits.ts';
import {
  type Action,
  act,
  meetsPrecondition,
  type Precondition,
  preconditionOf,
  withSetup,
} from '../../core/match/actions.ts';
import { createMatch } from '../../core/match/create.ts';
import { type MatchState, matchResult, newMatch } from '../../core/match/match.ts';
import { isAhead, merge, withChangeTime } from '../../core/match/merge.ts';
import { openingOf } from '../../core/match/opening.ts';
import { uncountedGames, withGamesCounted } from '../../core/match/tally.ts';
import { emptyProfile, otherSeat, PLAYER_NAMES, type Profile, SEATS, type Seat } from '../../core/profile.ts';
import type { Pusher } from '../live/pusher.ts';
import { WriteConflict } from '../store/conflict.ts';
import { idFor, type Visitor } from '../store/ids.ts';
import { hasWrite, type MatchContent, type Matches, type StoredMatch, seatIn } from '../store/matches.ts';
import type { ListPage } from '../store/page.ts';
import { ApiError } from './errors.ts';
import type { ItemService } from './item-service.ts';
import { retryOnConflict } from './retry.ts';
import { type MatchCopy, type NewMatch, profileOf } from './schemas.ts';
import { seatStatus } from './view.ts';

/** A request for an action carries either the `version` that it was made against, or a precondition. */
export interface ActionRequest extends Precondition {
  version?: number | undefined;
  requestId?: string | undefined;
  device?: string | undefined;
}

const stale = (): ApiError => new ApiError('stale', 'The match has changed since you last saw it.');
const idTaken = (): ApiError => new ApiError('exists', 'Another match has that id.');

/** A deleted match at one screen stays in the table as a tombstone, with nobody in its seats. */
function isTombstone({ seat0, seat1 }: StoredMatch): boolean {
  return !seat0 && !seat1;
}

function checkPrecondition({ state }: StoredMatch, action: Action, request: ActionRequest): void {
  const needed = Object.keys(preconditionOf(state, action)) as (keyof Precondition)[];
  if (needed.some((field) => request[field] === undefined))
    throw new ApiError('invalid', `Send \`version\`, or else \`${needed.join('` and `')}\`.`);
  if (!meetsPrecondition(state, request)) throw stale();
}

function seatOrRefuse(match: StoredMatch, visitor: Visitor): Seat {
  const seat = seatIn(match, visitor);
  if (seat === null) throw new ApiError('forbidden', 'You are watching this match.');
  return seat;
}

function named(state: MatchState, seat: Seat, name: string | undefined): MatchState {
  return name === undefined ? state : act(state, { type: 'name', seat, name }, seat);
}

/** A player who leaves an online match resigns the game under way, and their name is removed from the match. */
function withoutPlayer(state: MatchState, seat: Seat): Partial<MatchContent> {
  const ended = matchResult(state) ? state : act(state, { type: 'resign' }, seat);
  const online = { resigned: ended.online?.resigned ?? null, rematch: null };
  return {
    state: { ...named(ended, seat, PLAYER_NAMES[seat]), online, rematchKind: null },
    [`seat${seat}`]: undefined,
    left: [seat],
  };
}

/** Who may do what to a match, and the writes that do it. The rules themselves are in `core/`. */
export class MatchService {
  constructor(
    private readonly matches: Matches,
    private readonly profiles: ItemService<Profile>,
    private readonly pusher: Pusher,
  ) {}

  /** Starts a match. A retry returns the match that the first request made. */
  async create(visitor: Visitor, { id, requestId, game, profile, ...request }: NewMatch): Promise<StoredMatch> {
    if (request.online && request.computer) throw new ApiError('invalid', 'An online match is between two people.');
    const { state, seat } = createMatch({
      ...request,
      opening: game === undefined ? undefined : openingOf(game),
      profile: profile === undefined ? undefined : profileOf(profile),
    });
    const content = { state, [`seat${seat}`]: visitor, left: [] };
    const matchId = id ?? idFor(visitor, requestId);
    await this.matches.noteAsNew(visitor, matchId);
    return retryOnConflict(async () => {
      const match = await this.#createOrGet(matchId, content);
      if (isTombstone(match)) return this.#write(match, content);
      if (id && seatIn(match, visitor) === null) throw idTaken();
      return match;
    });
  }

  async #createOrGet(id: string, content: MatchContent): Promise<StoredMatch> {
    try {
      return await this.matches.create(id, content);
    } catch (error) {
      const existing = error instanceof WriteConflict ? await this.matches.get(id) : null;
      if (existing) return existing;
      throw error;
    }
  }

  /** Merges a device's copy of a match at one screen into the stored match. If there is none, the copy is stored. */
  merge(visitor: Visitor, id: string, sent: MatchCopy): Promise<StoredMatch> {
    // `openingOf` refuses a game that breaks the rules, and `withSetup` refuses a side that belongs to the other game.
    const { game, sides } = withSetup(newMatch(openingOf(sent.game)), { side: sent.sides[0] });
    const copy = { ...sent, game, sides, online: null, rematchKind: null };
    return retryOnConflict(async () => {
      const stored = await this.matches.get(id);
      const isSomeoneElses = stored?.seat0 !== undefined && stored.seat0 !== visitor;
      if (isSomeoneElses || stored?.state.online) throw idTaken();
      const state = stored ? merge(stored.state, copy) : copy;

      // The profiles are written before the match, so every game in a stored match has reached its profile. If the
      // request fails in between, the device sends its copy again, and the profiles' watermarks prevent a second count.
      for (const games of uncountedGames(state, stored?.state)) {
        await this.profiles.updateIfStored(visitor, `~${games.profileUid}`, (profile) =>
          withGamesCounted(profile, id, games),
        );
      }
      if (!stored) {
        await this.matches.noteAsNew(visitor, id);
        return this.matches.create(id, { state, seat0: visitor, left: [] });
      }
      if (isTombstone(stored)) throw new ApiError('exists', 'That match has been deleted.');
      if (state.tallies.length > MAX_TALLIES)
        throw new ApiError('too-many', 'This match has been played on too many devices. Start another.');
      return isAhead(copy, stored.state) ? this.#write(stored, { state }) : stored;
    });
  }

  list(visitor: Visitor, cursor?: string): Promise<ListPage<StoredMatch>> {
    return this.matches.list(visitor, cursor);
  }

  /** Anyone may read an online match. Someone else's private one is reported as not found. */
  async read(visitor: Visitor | null, id: string): Promise<StoredMatch> {
    const match = await this.matches.get(id);
    if (match && (match.state.online || seatIn(match, visitor) !== null)) return match;
    throw new ApiError('not-found', 'There is no such match. It may have expired, or be someone else’s.');
  }

  /**
   * Applies an action to a match, with one read and one conditional write. `action` is a function so that it is built
   * only after the version has been checked: a client that sends a bad file against a stale version is told of the
   * version.
   */
  change(visitor: Visitor, id: string, request: ActionRequest, action: () => Action): Promise<StoredMatch> {
    const { version, requestId, device } = request;
    const writeId = idFor(visitor, requestId);
    return retryOnConflict(async () => {
      const match = await this.read(visitor, id);
      if (hasWrite(match, writeId)) return match;
      if (version !== undefined && version !== match.version) throw stale();
      const seat = seatOrRefuse(match, visitor);
      const made = action();
      if (version === undefined) checkPrecondition(match, made, request);
      if (made.type === 'resign' && seatStatus(match, otherSeat(seat)) === 'free') {
        throw new ApiError('illegal', 'Nobody has joined yet.');
      }
      const state = withChangeTime(act(match.state, made, seat), made);
      return this.#write(match, { state }, writeId, device && idFor(visitor, device));
    });
  }

  async join(visitor: Visitor, id: string, name: string | undefined): Promise<StoredMatch> {
    const joined = await retryOnConflict(async () => {
      const match = await this.read(visitor, id);
      if (seatIn(match, visitor) !== null) return match;
      const seat = SEATS.find((each) => seatStatus(match, each) === 'free');
      if (seat === undefined) throw new ApiError('seats-taken', 'Both seats are taken. You can watch.');
      return this.#write(match, { [`seat${seat}`]: visitor, state: named(match.state, seat, name) });
    });
    await this.matches.noteAsNew(visitor, id);
    return joined;
  }

  /** Deleting a match at one screen leaves a tombstone, so that another device cannot store the match again. */
  async delete(visitor: Visitor, id: string): Promise<void> {
    const match = await this.read(visitor, id);
    seatOrRefuse(match, visitor);
    await this.#leave(visitor, id, { keepsTombstone: !match.state.online });
  }

  /** Leaves every one of the visitor's matches. `isComplete` is false if the `deadline` came first. */
  async leaveAll(visitor: Visitor, deadline: number): Promise<{ leftCount: number; isComplete: boolean }> {
    let leftCount = 0;
    const leave = async (id: string): Promise<void> => {
      if ((await this.#leave(visitor, id)) === 'left') leftCount++;
    };
    for (const id of await this.matches.notedAsNew(visitor)) {
      if (Date.now() > deadline) return { leftCount, isComplete: false };
      await leave(id);
      await this.matches.deleteNote(visitor, id);
    }
    let cursor: string | undefined;
    do {
      const page = await this.matches.list(visitor, cursor);
      await Promise.all(page.items.map(({ id }) => leave(id)));
      cursor = page.cursor ?? undefined;
    } while (cursor && Date.now() < deadline);
    return { leftCount, isComplete: !cursor };
  }

  /** Removes a match from the visitor's data. An opponent keeps the match, without the visitor's name. */
  #leave(visitor: Visitor, id: string, { keepsTombstone = false } = {}): Promise<'left' | 'not a player'> {
    return retryOnConflict(async () => {
      const match = await this.matches.get(id);
      const seat = match && seatIn(match, visitor);
      if (!match || seat === null) return 'not a player';
      const hasOpponent = Boolean(match[`seat${otherSeat(seat)}`]);
      if (hasOpponent) {
        await this.#write(match, withoutPlayer(match.state, seat));
      } else if (keepsTombstone) {
        // The tombstone keeps the tallies, so that games which another device sends later are still counted once.
        const state = { ...match.state, profile: emptyProfile(), notice: null };
        await this.#write(match, { state, seat0: undefined });
      } else {
        await this.matches.delete(match);
        if (match.state.online) await this.pusher.announceDeletion(id);
      }
      return 'left';
    });
  }

  async #write(
    match: StoredMatch,
    change: Partial<MatchContent>,
    writeId = randomId(),
    device?: string,
  ): Promise<StoredMatch> {
    const written = await this.matches.replace(match, change, writeId, device);
    if (written.state.online) await this.pusher.announce(written);
    return written;
  }
}
