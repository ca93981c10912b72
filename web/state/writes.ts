/**
 * Turns the pending changes into requests to the API. Every request is idempotent, so it is safe to send it again after
 * a lost answer, or from two tabs at once.
 */
import { batch } from '@preact/signals';
import { dequal } from 'dequal/lite';
import { isAhead } from '../../core/match/merge.ts';
import { withoutRecounting } from '../../core/match/tally.ts';
import type { Save, StoredProfile } from '../../functions/api/schemas.ts';
import { isRefusal, RequestRefused } from './api.ts';
import { type OutboxEntry, resourceIdOf } from './outbox.ts';
import { OVERVIEW, profileItem, type Remote, saveItem } from './remote.ts';
import type { Replica } from './replica.ts';
import type { MatchView, SavedItem } from './types.ts';

/**
 * A request for the sync engine to make. Jobs with the same `resourceId` run in order. A job that throws is retried.
 */
export interface Job {
  resourceId: string;
  run(): Promise<void>;
}

type ItemEntry = OutboxEntry<'put' | 'rename' | 'delete' | 'name' | 'game'>;

/** Completes the notice for a refused mutation, as in: “Friday” was not renamed. */
const NOT_DONE = { put: 'stored', rename: 'renamed', delete: 'deleted', name: 'changed', game: 'given your game' };
/** No item ever has this revision, so a request that names it always conflicts. */
const CONFLICTING_REVISION = 'changed';

export class Writes {
  constructor(
    private readonly remote: Remote,
    private readonly replica: Replica,
  ) {}

  /** The requests that can be made now: first the outbox, oldest first, and then the pending copies of matches. */
  jobs(): Job[] {
    const outbox = this.replica.outbox.value;
    const copies = this.replica.pendingCopies();
    // A match is not deleted until its pending games have been sent, because they still count in their profile.
    const waitsForCopy = (entry: OutboxEntry): boolean =>
      entry.type === 'leave' && copies.some(({ id }) => id === entry.match);
    // A copy is not sent while the outbox has a `put` or a `delete` for a profile that the copy uses. If the copy went
    // first, a new profile would not exist yet, and would miss the copy's games. An existing profile would get the
    // games and a new revision, so the `put` or `delete` would conflict.
    const waitsForProfile = ({ profileUid, tallies }: MatchView): boolean =>
      outbox.some(
        (entry) =>
          (entry.type === 'put' || entry.type === 'delete') &&
          (entry.uid === profileUid || tallies.some((tally) => tally.profileUid === entry.uid)),
      );
    return [
      ...outbox
        .filter((entry) => !waitsForCopy(entry))
        .map((entry) => ({ resourceId: resourceIdOf(entry), run: () => this.#sendEntry(entry) })),
      ...copies
        .filter((copy) => !waitsForProfile(copy))
        .map((copy) => ({ resourceId: copy.id, run: () => this.#sendCopy(copy) })),
    ];
  }

  async #sendCopy(copy: MatchView): Promise<void> {
    const { remote, replica } = this;
    const { id } = copy;
    // The server has forgotten an expired match, so it must be told which of the games it has already counted.
    const counted = replica.hasExpired(id) ? (replica.confirmedMatch(id)?.tallies ?? []) : [];
    const json = { ...copy, tallies: withoutRecounting(copy.tallies, counted) };
    try {
      await remote.callForMatch(id, (api) => api.matches[':id'].$put({ param: { id }, json }));
    } catch (error) {
      // Give up on the copy in two cases. In both, the server has still added the copy's games to their profiles.
      // - The match was deleted elsewhere. The server keeps a tombstone under its id, and so answers `exists`.
      // - The match was deleted here, and has too many tallies to be stored.
      const isDeletedElsewhere = isRefusal(error, 'exists');
      const isDeletedHere = replica.outbox.value.some((entry) => entry.type === 'leave' && entry.match === id);
      if (!isDeletedElsewhere && !(isDeletedHere && isRefusal(error, 'too-many'))) throw error;
      // If the player played on during the request, keep the newer copy: it may have another game to send.
      if (isAhead(replica.copies.all.value.get(id) ?? copy, copy)) return;
      remote.markMissing(id);
      remote.stale.add(OVERVIEW);
    }
  }

  /** Removes the entry from the outbox once the server has accepted or refused it. After any other failure it stays. */
  async #sendEntry(entry: OutboxEntry): Promise<void> {
    try {
      if ('match' in entry) await this.#sendMatchMutation(entry);
      else await this.#sendItemMutation(entry);
    } catch (error) {
      if (!(error instanceof RequestRefused)) throw error;
      this.remote.stale.add('match' in entry ? entry.match : OVERVIEW);
      // If the entry has already left the outbox, another tab sent it and dealt with the answer. This request was a
      // duplicate, so its refusal needs no notice.
      const isStillPending = this.replica.outbox.value.some(({ id }) => id === entry.id);
      if (isStillPending) this.#handleRefusal(entry, error);
    }
    this.replica.dequeue(entry);
  }

  /**
   * Tells the player why a mutation was refused. There is no notice for a refused `leave`, which drops the match from
   * this device anyway. Nor is there one for deleting an item that the server no longer has, or for changing an item
   * that this device already knows is gone.
   */
  #handleRefusal(entry: OutboxEntry, { code, message }: RequestRefused): void {
    const { notices } = this.replica;
    if ('match' in entry) {
      if (entry.type === 'leave') this.remote.markMissing(entry.match);
      else notices.set(entry.match, `Your last step in a match was not taken. ${message}`);
      return;
    }
    if (entry.type === 'delete' && code === 'not-found') return;
    const item = entry.type === 'put' ? entry : this.#confirmedItem(entry);
    if (item) notices.set(entry.uid, `“${item.name}” was not ${NOT_DONE[entry.type]}. ${message}`);
  }

  async #sendMatchMutation(entry: OutboxEntry<'create' | 'act' | 'leave'>): Promise<void> {
    const { remote } = this;
    const { match: id, id: requestId } = entry;
    if (entry.type === 'create')
      return remote.callForMatch(id, (api) => api.matches.$post({ json: { ...entry.request, id } }));
    if (entry.type === 'act') {
      // Each action has its own route, such as `/resign` or `/moves`. TypeScript cannot tell that `route` and `json`
      // belong to the same action, so the cast makes it check the call as if it were always `resign`.
      const route = (entry.action.type === 'move' ? 'moves' : entry.action.type) as 'resign';
      const json = { ...entry.action, ...entry.moment, requestId };
      return remote.callForMatch(id, (api) => api.matches[':id'][route].$post({ param: { id }, json }));
    }
    await remote.call((api) => api.matches[':id'].$delete({ param: { id } }));
    remote.markMissing(id);
  }

  async #sendItemMutation(entry: ItemEntry): Promise<void> {
    const { remote, replica } = this;
    if (entry.type === 'delete') {
      // The API finds an item by its name or by its uid. The prefix `~` says that this is a uid.
      const request = { param: { id: `~${entry.uid}` }, query: { revision: this.#expectedRevision(entry) } };
      await remote.call((api) => api[entry.list][':id'].$delete(request));
      return replica.confirmItem(entry.list, entry.uid, null);
    }
    const stored = await this.#writeItem(entry);
    batch(() => {
      replica.confirmItem(entry.list, entry.uid, 'game' in stored ? saveItem(stored) : profileItem(stored));
      if (entry.type === 'put') this.#reportConflict(entry, stored);
    });
  }

  #writeItem(entry: OutboxEntry<'put' | 'rename' | 'name' | 'game'>): Promise<Save | StoredProfile> {
    const { remote } = this;
    const param = { id: `~${entry.uid}` };
    if (entry.type === 'game')
      return remote.call((api) => api.profiles[':id'].games.$post({ param, json: entry.game }));
    if (entry.type === 'name') return remote.call((api) => api.profiles[':id'].name.$post({ param, json: entry }));
    if (entry.type === 'rename') {
      return entry.list === 'saves'
        ? remote.call((api) => api.saves[':id'].rename.$post({ param, json: entry }))
        : remote.call((api) => api.profiles[':id'].rename.$post({ param, json: entry }));
    }
    const { uid, name, counted, id: requestId } = entry;
    const common = { uid, name, requestId, replaces: entry.seen && this.#expectedRevision(entry), keepBoth: true };
    return entry.list === 'saves'
      ? remote.call((api) => api.saves.$post({ json: { ...entry.content, ...common } }))
      : remote.call((api) => api.profiles.$post({ json: { profile: entry.content, counted, ...common } }));
  }

  /** The server resolves a conflicting `put` by keeping both versions under different names. This tells the player. */
  #reportConflict({ id, name }: OutboxEntry<'put'>, stored: { name: string; keptAs?: string | undefined }): void {
    if (stored.name === name && !stored.keptAs) return;
    const text = stored.keptAs
      ? `“${name}” had changed elsewhere. That version is kept as “${stored.keptAs}”.`
      : `There was already another “${name}”, so yours is kept as “${stored.name}”.`;
    this.replica.notices.set(id, text);
    this.remote.stale.add(OVERVIEW);
  }

  #confirmedItem({ list, uid }: ItemEntry): SavedItem | undefined {
    return this.replica.confirmedItems(list).find((item) => item.uid === uid);
  }

  /**
   * The revision that the item must still have on the server for a replacement or a deletion to apply, like `If-Match`.
   * The entry holds content (`seen`) and not a revision, because pending content has no revision yet. For example, an
   * offline player saves a game and then overwrites that save. By the time the second `put` is sent, the first has been
   * confirmed, so the confirmed item has the `seen` content and supplies the revision.
   */
  #expectedRevision(entry: OutboxEntry<'put' | 'delete'>): string {
    const confirmed = this.#confirmedItem(entry);
    return confirmed?.revision && dequal(confirmed.content, entry.seen) ? confirmed.revision : CONFLICTING_REVISION;
  }
}
