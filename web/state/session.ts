/**
 * The site's state. Pages read a visitor's matches, saved games and saved profiles from the `Session`, and change them
 * through its methods. The design is offline-first: a change is stored on the device and shown at once, and it is sent
 * to the server in the background. A visitor is whoever holds one secret key, on any number of devices.
 *
 * - `replica.ts` holds the data on the device, in two parts: the confirmed state, which is what the server last said,
 *   and the pending changes, which the server has not confirmed yet.
 * - `match-views.ts` and `item-views.ts` apply the pending changes to the confirmed state. Pages show the result.
 * - `writes.ts` sends the pending changes, and `remote.ts` fetches the confirmed state.
 * - `sync-engine.ts` decides when those requests are made, and retries the requests that fail.
 *
 * A change is pending in one of two ways:
 *
 * - In a match at one screen (two people on one device, or a person and the computer), the device plays in its own copy
 *   of the match and sends the whole copy. The server merges the copies of all the visitor's devices
 *   (`core/match/merge.ts`), and adds newly finished games to the saved profile (`core/match/tally.ts`).
 * - Any other change, such as a move against a friend online or the renaming of a save, is a mutation that waits in the
 *   outbox (`outbox.ts`). The server may refuse a mutation, and the player then gets a notice.
 *
 * A session is handed its network, storage and clock, so tests can run several in Node. `browser.ts` makes the real
 * one.
 */
import { batch, computed, type ReadonlySignal } from '@preact/signals';
import { dequal } from 'dequal/lite';
import { Refusal } from '../../core/errors.ts';
import { randomId } from '../../core/ids.ts';
import { MAX_STORED } from '../../core/limits.ts';
import { type Action, act, preconditionOf } from '../../core/match/actions.ts';
import type { MatchRequest } from '../../core/match/create.ts';
import { type MatchState, positionKey } from '../../core/match/match.ts';
import { actOnCopy } from '../../core/match/merge.ts';
import { invalidNameReason } from '../../core/names.ts';
import { emptyProfile, mapPlayers, PLAYER_NAMES, SEATS, type Seat } from '../../core/profile.ts';
import type { Transport } from './api.ts';
import { itemViews, profileViews } from './item-views.ts';
import { matchViews, newMatchView, withState } from './match-views.ts';
import type { Mutation } from './outbox.ts';
import { Remote } from './remote.ts';
import { Replica } from './replica.ts';
import { DeviceStorage } from './storage.ts';
import { type Scheduler, SyncEngine } from './sync-engine.ts';
import type { ItemContents, ListName, MatchView, NewItem, SavedItem } from './types.ts';

export interface Environment extends Scheduler {
  transport: Transport;
  storage(): Storage;
  now(): number;
}

export class Session {
  readonly replica: Replica;
  readonly remote: Remote;
  readonly sync: SyncEngine;
  /** The matches in which the visitor is a player, most recently played first. */
  readonly matches: ReadonlySignal<MatchView[]>;
  /** The saved games and the saved profiles, each sorted by name. */
  readonly items: { [List in ListName]: ReadonlySignal<SavedItem<List>[]> };
  /** The profile that the players have chosen ("loaded"), if any. New matches at one screen add their games to it. */
  readonly loadedProfile: ReadonlySignal<SavedItem<'profiles'> | null>;
  /** Unlike `matches`, this includes the online matches that the visitor only watches. */
  readonly #matchesById: ReadonlySignal<Map<string, MatchView>>;

  constructor(environment: Environment) {
    const replica = new Replica(new DeviceStorage(environment.storage), environment.now);
    this.replica = replica;
    this.remote = new Remote(environment.transport, replica);
    this.sync = new SyncEngine(this.remote, replica, environment);

    this.#matchesById = computed(() => matchViews(replica));
    this.matches = computed(() =>
      [...this.#matchesById.value.values()]
        .filter(({ you }) => you !== null)
        .sort((a, b) => (a.updatedAt < b.updatedAt ? 1 : -1)),
    );
    this.items = {
      saves: computed(() => itemViews(replica, 'saves')),
      profiles: computed(() => profileViews(replica)),
    };
    this.loadedProfile = computed(() => {
      // Until the players choose a profile on this device, it uses the profile of their latest match at one screen.
      const choice = replica.profileChoice.value ?? this.matches.value.find(({ online }) => !online);
      return this.savedProfile(choice?.profileUid);
    });
  }

  /** The visitor's name in their latest online match, skipping matches where they kept a default name. */
  get ownName(): string | undefined {
    const names = this.matches.value.flatMap(({ online, you, profile }) =>
      online && you !== null ? profile[you].name : [],
    );
    return names.find((name) => !PLAYER_NAMES.some((defaultName) => defaultName === name));
  }

  match(id: string | null | undefined): MatchView | null {
    return this.#matchesById.value.get(id ?? '') ?? null;
  }

  savedProfile(uid: string | null | undefined): SavedItem<'profiles'> | null {
    return this.items.profiles.value.find((item) => item.uid === uid) ?? null;
  }

  /**
   * The saved profile that a match's next game will be added to. An online match never has one. A match with no profile
   * of its own uses the loaded profile, provided that each player has either the default name or the same name as in
   * that profile. So Ann and Bob's games do not go to Cy and Di's profile.
   */
  savedProfileFor(match: MatchView): SavedItem<'profiles'> | null {
    if (match.online) return null;
    const loaded = this.loadedProfile.value;
    const isUnnamedOrSame = (seat: Seat): boolean =>
      [PLAYER_NAMES[seat], loaded?.content[seat].name].includes(match.profile[seat].name);
    return this.savedProfile(match.profileUid) ?? (SEATS.every(isUnnamedOrSame) ? loaded : null);
  }

  /**
   * Starts a match and returns its id. Its games go to the saved profile `request.profileUid`, or else to the loaded
   * profile. The match starts with no saved profile if it is online, or if `request.profile` gives it a starting score.
   */
  start(request: MatchRequest): string {
    const hasOwnScore = request.online || request.profile;
    const profileUid = hasOwnScore ? undefined : (request.profileUid ?? this.loadedProfile.value?.uid);
    // `newMatchView` throws on a bad request, so it must come before anything is stored.
    const match = newMatchView(randomId(), { ...request, profileUid }, this.replica.now());
    if (profileUid && !this.replica.profileChoice.value) this.loadProfile(profileUid);
    if (request.online) this.#enqueue({ type: 'create', match: match.id, request: { name: this.ownName, ...request } });
    else this.#storeCopy(match);
    return match.id;
  }

  /**
   * Starts a match for the same players as `previous`. The new match uses their saved profile. If they have none, it
   * gets their names and a zero score. Nothing is carried over from an online match.
   */
  startFrom(previous: MatchView | null, request: MatchRequest): string {
    if (!previous || previous.online) return this.start(request);
    const profileUid = this.savedProfileFor(previous)?.uid;
    if (profileUid) return this.start({ ...request, profileUid });
    const zeroScore = mapPlayers(emptyProfile(), (row, seat) => ({ ...row, name: previous.profile[seat].name }));
    return this.start({ ...request, profile: zeroScore });
  }

  /**
   * Applies an action, such as a move, to a match. If the rules forbid it, this throws a `Refusal` and changes nothing.
   */
  act(id: string, action: Action): void {
    const { replica } = this;
    const shown = this.match(id);
    replica.storage.reload();
    const match = this.match(id);
    if (!match || !shown) return;
    const precondition = preconditionOf(match, action);
    const dependsOnBoard = precondition.round !== undefined;
    // If `reload` brought in another tab's move, the player acted on an outdated board, so the action is dropped.
    if (dependsOnBoard && positionKey(match) !== positionKey(shown)) return;

    if (match.online) {
      // The result is not needed here. The call throws if the action is illegal, which keeps it out of the outbox.
      act(match, action, match.you ?? 0);
      this.#enqueue({ type: 'act', match: id, action, moment: precondition });
      return;
    }
    const now = replica.now();
    let state: MatchState = match;
    // Any move may end the game, so the match is first linked to the profile that the game should be added to.
    const profileUid = this.savedProfileFor(match)?.uid;
    if (action.type === 'move' && profileUid && profileUid !== match.profileUid)
      state = actOnCopy(state, { type: 'profile', profileUid }, replica.deviceId(), now);
    state = actOnCopy(state, action, replica.deviceId(), now);
    this.#storeCopy(withState(match, state, now));
  }

  deleteMatch(id: string): void {
    this.#enqueue({ type: 'leave', match: id });
  }

  /** Renames a player in the match's saved profile. If the match has no saved profile, renames them in the match. */
  namePlayer(match: MatchView, seat: Seat, name: string): void {
    refuseBadName(name);
    const uid = this.savedProfileFor(match)?.uid;
    if (uid) this.#enqueue({ type: 'name', list: 'profiles', uid, seat, name });
    else this.act(match.id, { type: 'name', seat, name });
  }

  /**
   * Chooses the saved profile for new matches, and also for the match `matchId` if given. A null `uid` chooses none.
   */
  loadProfile(uid: string | null, matchId?: string): void {
    batch(() => {
      this.replica.profileChoice.set({ profileUid: uid });
      if (matchId) this.act(matchId, { type: 'profile', profileUid: uid ?? undefined });
    });
  }

  /**
   * Saves a game or a profile, and returns its uid. When it overwrites the item `replaced`, it keeps that item's uid.
   * So a device that has the overwritten profile loaded goes on using it.
   */
  store(item: NewItem, replaced?: SavedItem): string {
    refuseBadName(item.name);
    if (!replaced && this.items[item.list].value.length >= MAX_STORED) {
      throw new Refusal('illegal', `You can keep ${MAX_STORED} ${item.list}. Delete one first.`);
    }
    const uid = replaced?.uid ?? randomId();
    this.#enqueue({
      type: 'put',
      uid,
      ...item,
      seen: replaced && this.#expectedContent(item.list, replaced),
      // The old profile, as the player saw it, may include games that are still pending. Those are overwritten too.
      // `counted` records them as already added, so that the server does not add them to the new content later.
      counted: replaced?.counted,
    });
    return uid;
  }

  renameItem(list: ListName, { uid }: SavedItem, name: string): void {
    refuseBadName(name);
    if (this.items[list].value.some((item) => item.name === name && item.uid !== uid)) {
      throw new Refusal('illegal', `There is already one named “${name}”.`);
    }
    this.#enqueue({ type: 'rename', list, uid, name });
  }

  deleteItem(list: ListName, item: SavedItem): void {
    this.#enqueue({ type: 'delete', list, uid: item.uid, seen: this.#expectedContent(list, item) });
  }

  /**
   * The content that we expect the server to have for an item. If it has anything else, replacing or deleting the item
   * is a conflict. `shown` is the item as the player saw it.
   *
   * - Pending games are left out, because they are sent after the request. If a profile shows 5 games and 2 of them are
   *   pending, the server should have 3.
   * - If the item has changed since the player saw it, this returns the outdated content. The request then conflicts,
   *   and the server keeps the newer version.
   */
  #expectedContent(list: ListName, shown: SavedItem): ItemContents[ListName] {
    const contentIn = (items: SavedItem[]): ItemContents[ListName] | undefined =>
      items.find(({ uid }) => uid === shown.uid)?.content;
    const isUpToDate = dequal(contentIn(this.items[list].value), shown.content);
    const withoutPendingGames = contentIn(itemViews(this.replica, list));
    return isUpToDate && withoutPendingGames ? withoutPendingGames : shown.content;
  }

  #storeCopy(match: MatchView): void {
    this.replica.copies.set(match.id, match);
    void this.sync.run();
  }

  #enqueue(mutation: Mutation): void {
    this.replica.enqueue(mutation);
    void this.sync.run();
  }
}

function refuseBadName(name: string): void {
  const reason = invalidNameReason(name);
  if (reason) throw new Refusal('illegal', reason);
}
