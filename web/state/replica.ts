/**
 * The device's replica of the visitor's data, which all of its tabs share through `localStorage`. It has two parts:
 *
 * - Confirmed state is what the server last said: `matches` and `items`.
 * - Local changes are what the player did on this device: `copies` and `outbox`. A change is pending until the server
 *   has confirmed it.
 *
 * The two parts are separate records, so storing a late answer from the server cannot undo a move made in the meantime.
 */
import { computed, type ReadonlySignal } from '@preact/signals';
import { randomId } from '../../core/ids.ts';
import { isAhead } from '../../core/match/merge.ts';
import type { Match } from '../../functions/api/schemas.ts';
import { byAge, type Mutation, type OutboxEntry, resourceIdOf } from './outbox.ts';
import type { DeviceStorage, StoredMap, StoredValue } from './storage.ts';
import type { ListName, MatchView, SavedItem } from './types.ts';
import { areItems, areStrings, isMatch, isOutboxEntry } from './validation.ts';

const newDeviceId = (): string => randomId().slice(0, 8);

export class Replica {
  /** The secret key that the visitor's data belongs to. On a new device it is null until the server's first answer. */
  readonly key: StoredValue<string>;
  /** The confirmed matches, by id. */
  readonly matches: StoredMap<Match>;
  /** The confirmed lists of saved games and saved profiles. */
  readonly items: { [List in ListName]: StoredValue<SavedItem<List>[]> };
  /**
   * This device's copies of the matches played at one screen, by id. A copy is pending while it has a change or a game
   * that the confirmed match lacks. The copy is kept after the server confirms it. If the server is later restored from
   * an older backup, the copy becomes pending again and is resent.
   */
  readonly copies: StoredMap<MatchView>;
  /** The pending mutations, oldest first. */
  readonly outbox: ReadonlySignal<OutboxEntry[]>;
  /**
   * The saved profile that the players chose for new matches on this device. The value is null if they have never
   * chosen, and `{ profileUid: null }` if they chose to play without one.
   */
  readonly profileChoice: StoredValue<{ profileUid: string | null }>;
  /**
   * Messages for the player, such as why the server refused a change. They are stored until the player dismisses them,
   * because the tab that got the refusal may be hidden.
   */
  readonly notices: StoredMap<string>;
  readonly #entries: StoredMap<OutboxEntry>;
  readonly #deviceId: StoredValue<string>;
  readonly #tabId = newDeviceId();

  constructor(
    readonly storage: DeviceStorage,
    readonly now: () => number,
  ) {
    this.key = storage.value('key', (key) => key.length >= 22);
    this.matches = storage.map<Match>('3.match.', isMatch);
    this.items = {
      saves: storage.value<SavedItem<'saves'>[]>('3.saves', areItems),
      profiles: storage.value<SavedItem<'profiles'>[]>('3.profiles', areItems),
    };
    this.copies = storage.map('3.copy.', isMatch);
    this.profileChoice = storage.value('2.choice', (choice) => 'profileUid' in choice);
    this.notices = storage.map<string>('2.notice.', areStrings);
    this.#deviceId = storage.value<string>('3.device', (id) => areStrings(id) && /^[\w-]+$/.test(id));
    this.#entries = storage.map('3.outbox.', isOutboxEntry);
    this.outbox = computed(() => [...this.#entries.all.value.values()].sort(byAge));
  }

  /**
   * The id that goes into the tallies of the games that this tab finishes (see `core/match/tally.ts`). Tabs normally
   * share one id, as they share one copy of each match. When `localStorage` is unavailable, each tab has its own copy,
   * and so needs its own id: if two tabs each raised the same tally from 0 to 1, the server would count only one game.
   */
  deviceId(): string {
    if (!this.#deviceId.value) this.#deviceId.set(newDeviceId());
    const sharedId = this.storage.isUnavailable.value ? null : this.#deviceId.value;
    return sharedId ?? this.#tabId;
  }

  enqueue(mutation: Mutation, id = randomId()): void {
    // The new entry must sort last, even if the device's clock has been put back.
    const at = Math.max(this.now(), (this.outbox.value.at(-1)?.at ?? 0) + 1);
    this.#entries.set(id, { ...mutation, id, at });
  }

  dequeue({ id }: OutboxEntry): void {
    this.#entries.set(id, null);
  }

  confirmedMatch(id: string): Match | undefined {
    return this.matches.all.value.get(id);
  }

  /** Whether the confirmed match has been idle for so long that the server has dropped it. */
  hasExpired(id: string): boolean {
    return Date.parse(this.confirmedMatch(id)?.expiresAt ?? '') < this.now();
  }

  pendingCopies(): MatchView[] {
    return [...this.copies.all.value.values()].filter((copy) => isAhead(copy, this.confirmedMatch(copy.id)));
  }

  /** Whether the match `matchId` has a pending change. With no `matchId`, whether there is any pending change. */
  hasPending(matchId?: string): boolean {
    const ids = [...this.outbox.value.map(resourceIdOf), ...this.pendingCopies().map(({ id }) => id)];
    return matchId === undefined ? ids.length > 0 : ids.includes(matchId);
  }

  confirmedItems<List extends ListName>(list: List): SavedItem<List>[] {
    return this.items[list].value ?? [];
  }

  /** Stores the server's version of an item. `item` is null if the server no longer has the item. */
  confirmItem<List extends ListName>(list: List, uid: string, item: SavedItem<List> | null): void {
    const others = this.confirmedItems(list).filter((each) => each.uid !== uid);
    this.items[list].set(item ? [...others, item] : others);
  }
}
