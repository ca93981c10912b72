/** Calls the API on behalf of the visitor, and stores the server's answers in the replica as the confirmed state. */
import { batch, signal } from '@preact/signals';
import { randomId } from '../../core/ids.ts';
import { uncountedGames } from '../../core/match/tally.ts';
import type { Match, Save, StoredProfile } from '../../functions/api/schemas.ts';
import {
  type Api,
  type ApiAnswer,
  apiFor,
  bodyOf,
  isRefusal,
  RetryableError,
  type Success,
  type Transport,
} from './api.ts';
import { PUZZLE_RECORD } from './record-names.ts';
import type { Replica } from './replica.ts';
import type { SavedItem } from './types.ts';

/**
 * The resource id of the overview. The overview is a single API response with the visitor's key, saved games, saved
 * profiles and first page of matches. Every other resource id that is read is the id of a match.
 */
export const OVERVIEW = 'overview';

interface MatchPage {
  items: Match[];
  cursor: string | null;
}

export function saveItem({ uid, name, revision, updatedAt, game, computer, side }: Save): SavedItem<'saves'> {
  return { uid, name, revision, updatedAt, content: { game, computer, side } };
}

export function profileItem({
  uid,
  name,
  revision,
  updatedAt,
  profile,
  counted,
}: StoredProfile): SavedItem<'profiles'> {
  return { uid, name, revision, updatedAt, content: profile, counted };
}

export class Remote {
  /** The ids of matches that are known to be deleted, expired or not the visitor's. */
  readonly missing = signal<ReadonlySet<string>>(new Set());
  /** The cursor for the next page of matches; null when there are no more pages. */
  readonly cursor = signal<string | null>(null);
  /** The resources that need to be read again. The sync engine works through this set. */
  readonly stale = new Set<string>();
  /** The id of the match on screen. It stays in the replica even if it is not on the first page of matches. */
  shownMatchId: string | null = null;

  constructor(
    readonly transport: Transport,
    private readonly replica: Replica,
  ) {}

  /**
   * Makes a request with the visitor's secret key, and returns the answer's body. A device that has no key yet sends a
   * random one, which `#readOverview` stores if the server accepts it.
   */
  async call<Answer extends ApiAnswer>(request: (api: Api) => Promise<Answer>): Promise<Success<Answer>> {
    const { storage, key, notices } = this.replica;
    const usedKey = key.value;
    const answer = bodyOf(request(apiFor(this.transport, usedKey ?? randomId())));
    const isKeyDeleted = await answer.then(
      () => false,
      (error: unknown) => isRefusal(error, 'deleted'),
    );
    storage.reload();
    if (isKeyDeleted && key.value === usedKey) {
      storage.clear([PUZZLE_RECORD]);
      notices.set('deleted', 'All your data was deleted on another device, so this one starts afresh too.');
    }
    // The key has changed since the request was made, as when another tab signs out. The answer belongs to the old key,
    // so it is discarded.
    if (key.value !== usedKey) throw new RetryableError('busy');
    return answer;
  }

  /** Reads the overview or a match into the replica. If the read fails, the resource stays stale. */
  async read(resourceId: string): Promise<void> {
    this.stale.delete(resourceId);
    try {
      if (resourceId === OVERVIEW) await this.#readOverview();
      else await this.#readMatch(resourceId);
    } catch (error) {
      this.stale.add(resourceId);
      throw error;
    }
  }

  async readMoreMatches(): Promise<void> {
    const cursor = this.cursor.value;
    if (cursor) this.#receivePage(await this.call((api) => api.matches.$get({ query: { cursor } })));
  }

  /**
   * Makes a request whose answer is the match `id`, and stores that match. If the match has new games, the profiles
   * that got them are fetched and stored at the same moment. Otherwise a game would vanish from its profile for a
   * while: it would no longer be pending, and the confirmed profile would not have it yet.
   */
  async callForMatch(id: string, request: (api: Api) => Promise<ApiAnswer>): Promise<void> {
    const { replica } = this;
    const before = replica.confirmedMatch(id);
    const match = (await this.call(request)) as Match;
    const profiles = new Map<string, SavedItem<'profiles'> | null>();
    for (const { profileUid } of uncountedGames(match, before))
      profiles.set(profileUid, await this.#fetchProfile(profileUid));
    batch(() => {
      if (this.missing.value.has(id))
        this.missing.value = new Set([...this.missing.value].filter((each) => each !== id));
      for (const [uid, item] of profiles) replica.confirmItem('profiles', uid, item);
      // Versions normally only rise, but they fall when the server is restored from a backup. If the confirmed match
      // did not change during the request, this answer is the newest, so it is stored even if its version is lower.
      if (replica.confirmedMatch(id)?.version === before?.version) replica.matches.set(id, match);
      else this.receiveMatch(match);
    });
  }

  /**
   * Stores a match that may be out of date, such as one from a list or a WebSocket push. If the device already has a
   * higher version, then either `match` is outdated or the server has been restored from a backup. To find out which,
   * the match is marked as stale and read again.
   */
  receiveMatch(match: Match): void {
    const known = this.replica.confirmedMatch(match.id);
    // A push is the same for every recipient, so it does not say which seat is the visitor's.
    const seat = match.you ?? known?.you ?? null;
    const you = seat !== null && match.seats[seat] === 'left' ? null : seat;
    if (known && known.version > match.version) this.stale.add(match.id);
    else this.replica.matches.set(match.id, { ...match, you });
  }

  /** Removes a match from the device, and remembers that the server does not have it. */
  markMissing(id: string): void {
    batch(() => {
      this.missing.value = new Set(this.missing.value).add(id);
      this.#evict(id);
    });
  }

  #evict(id: string): void {
    this.replica.copies.set(id, null);
    this.replica.matches.set(id, null);
  }

  /** Returns null if the profile has been deleted. */
  async #fetchProfile(uid: string): Promise<SavedItem<'profiles'> | null> {
    try {
      return profileItem(await this.call((api) => api.profiles[':id'].$get({ param: { id: `~${uid}` } })));
    } catch (error) {
      if (isRefusal(error, 'not-found')) return null;
      throw error;
    }
  }

  async #readMatch(id: string): Promise<void> {
    const { replica } = this;
    try {
      await this.callForMatch(id, (api) => api.matches[':id'].$get({ param: { id: encodeURIComponent(id) } }));
    } catch (error) {
      if (!isRefusal(error, 'not-found')) throw error;
      if (replica.hasExpired(id)) {
        // Keep the expired match until its pending changes are sent. `writes.ts` needs its tallies, to tell the server
        // which games it has already counted.
        if (!replica.hasPending(id)) this.markMissing(id);
        return;
      }
      // Either the match was deleted, or the server lost it in a restore from a backup. In case it was lost, drop only
      // the confirmed match. That makes the device's copy pending, so the copy is sent again. If the match was really
      // deleted, the server refuses the copy.
      if (replica.hasPending(id) || replica.copies.all.value.has(id)) replica.matches.set(id, null);
      else this.markMissing(id);
    }
  }

  /**
   * Reads the overview, and stores the secret key that comes with it. That is usually the key that the request sent.
   * But the server also puts the key in a cookie, so a browser that has lost its `localStorage` gets its old key back.
   */
  async #readOverview(): Promise<void> {
    const { key, items } = this.replica;
    const [savesBefore, profilesBefore] = [items.saves.value, items.profiles.value];
    const overview = await this.call((api) => api.visitor.overview.$post({ json: { keyIsNew: !key.value } }));
    // If the saves or profiles changed during the request, this answer could undo that. Discard it and read again.
    if (items.saves.value !== savesBefore || items.profiles.value !== profilesBefore) {
      this.stale.add(OVERVIEW);
      return;
    }
    batch(() => {
      key.set(overview.key);
      items.saves.set(overview.saves.map(saveItem));
      items.profiles.set(overview.profiles.map(profileItem));
      this.#evictUnlisted(overview.matches);
      this.#receivePage(overview.matches);
    });
  }

  #receivePage({ items, cursor }: MatchPage): void {
    for (const match of items) {
      // The list may show a missing match because it lags behind a deletion, or because another device has sent the
      // match again after a restore. Reading the match itself shows which.
      if (this.missing.value.has(match.id)) this.stale.add(match.id);
      else this.receiveMatch(match);
    }
    this.cursor.value = cursor;
  }

  /**
   * Keeps the replica small by removing the matches that are not on the first page of the server's list. These stay:
   *
   * - A match with pending changes.
   * - The match on screen, which is read again.
   * - One of the visitor's matches that is recent enough to belong on the page. Either it was deleted or the list is
   *   lagging, so it is read again to find out which.
   */
  #evictUnlisted({ items, cursor }: MatchPage): void {
    // With no further page, a match of any age belongs on this page. Every date sorts after the empty string.
    const oldestOnPage = (cursor && items.at(-1)?.updatedAt) || '';
    for (const { id, you, updatedAt } of this.replica.matches.all.value.values()) {
      if (items.some((match) => match.id === id) || this.replica.hasPending(id)) continue;
      const belongsOnPage = you !== null && updatedAt >= oldestOnPage;
      if (belongsOnPage || id === this.shownMatchId) this.stale.add(id);
      else this.#evict(id);
    }
  }
}
