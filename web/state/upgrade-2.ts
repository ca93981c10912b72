/**
 * Migrates storage format 2, which keeps the confirmed state in `2.match.ID`, `2.saves` and `2.profiles`. It has no
 * copies of matches: every change, even a move at one screen, is an outbox entry, `2.outbox.ID`. The last move of a
 * game is followed by a `game` entry, which adds the result to a profile.
 *
 * The migration replays the moves of matches at one screen into copies, and moves the other entries to the new outbox.
 */
import { batch } from '@preact/signals';
import { type Action, act, type Precondition } from '../../core/match/actions.ts';
import type { MatchRequest } from '../../core/match/create.ts';
import { matchResult, newMatch, positionKey } from '../../core/match/match.ts';
import { actOnCopy, merge } from '../../core/match/merge.ts';
import type { GameReport, Match } from '../../functions/api/schemas.ts';
import { itemViews } from './item-views.ts';
import { newMatchView, withState } from './match-views.ts';
import { byAge, type Mutation } from './outbox.ts';
import { FORMAT_2_RECORDS } from './record-names.ts';
import type { Session } from './session.ts';
import type { ItemContents, ListName, MatchView, SavedItem } from './types.ts';
import { areItems, isMatch } from './validation.ts';

type OldEntry = { id: string; at: number } & (
  | { type: 'create'; match: string; request: MatchRequest }
  | { type: 'act'; match: string; action: Action; position: string }
  /** `ending` is the id of the entry with the game's last move. */
  | ({ type: 'game'; uid: string; ending: string } & Pick<GameReport, 'winner' | 'computer'>)
  | { type: 'put' | 'delete'; list: ListName; uid: string; seen?: string }
  | Extract<Mutation, { type: 'leave' | 'rename' | 'name' }>
);

/**
 * In format 2, each `game` request has a sequence number, so that the server can recognise a retry. This record has the
 * device's id, and the entry id and sequence number of the last game that the device sent.
 */
interface OldDevice {
  id: string;
  entry: string | null;
  sequence: number;
}

/** Formats 1 and 2 store an action's precondition as the `positionKey` of the match. This converts it. */
export function preconditionFrom(position: string, { type }: Action): Precondition {
  const [round, moves] = JSON.parse(position);
  if (type === 'name' || type === 'profile') return {};
  return type === 'resign' ? { round } : { round, ply: moves.length };
}

/** Serialises an item's content in the way that format 2 stores an entry's `seen`, so that the two can be compared. */
function fingerprint(content: ItemContents[ListName]): string {
  const fields = 'name wins losses ties total game start board next moves cell digit computer level side';
  return JSON.stringify(content, fields.split(' '));
}

export function upgradeFormat2(session: Session): void {
  const { replica } = session;
  const { storage } = replica;
  storage.reload();
  const withNewFields = (match: Match): Match => ({ ...newMatch(match), ...match });
  const matches = storage.map<{ match: Match }>('2.match.', ({ match }) => isMatch(withNewFields(match)));
  const outbox = storage.map<OldEntry>('2.outbox.', ({ id, at }) => id.length > 0 && at > 0);

  batch(() => {
    const known = new Map<string, MatchView>();
    for (const [id, { match }] of matches.all.value) {
      known.set(id, withNewFields(match));
      if (!replica.confirmedMatch(id)) replica.matches.set(id, withNewFields(match));
    }
    for (const list of ['saves', 'profiles'] as const) {
      const items = storage.value<SavedItem[]>(`2.${list}`, areItems);
      if (!replica.items[list].value) replica.items[list].set(items.value as never);
    }
    const entries = [...outbox.all.value.values()].sort(byAge);
    new OutboxUpgrade(session, known, entries).run();
    // If the new records could only be kept in memory, the old records must stay. Migrating them again does no harm.
    if (storage.isUnavailable.value) return;
    for (const name of storage.names) if (FORMAT_2_RECORDS.test(name)) storage.write(name, null);
  });
}

class OutboxUpgrade {
  /** The ids of the entries that have been replayed into a copy of their match. */
  readonly #replayed = new Set<string>();
  readonly #device: OldDevice;

  constructor(
    private readonly session: Session,
    private readonly matches: Map<string, MatchView>,
    private readonly entries: OldEntry[],
  ) {
    const stored = session.replica.storage.value<OldDevice>('2.device', ({ id }) => id.length > 0);
    this.#device = stored.value ?? { id: this.#tallyId, entry: null, sequence: 0 };
  }

  /**
   * The device id under which replayed games are tallied. It is taken from the old entries and is not random, so that
   * if two tabs migrate at once, they write the same tally and each game counts once.
   */
  get #tallyId(): string {
    return this.entries[0]?.id ?? '';
  }

  run(): void {
    for (const entry of this.entries) {
      try {
        if (this.#replayIntoCopy(entry) === 'needs request')
          this.session.replica.enqueue(this.#asMutation(entry), entry.id);
      } catch {
        // Skip a damaged entry, so that it does not stop the migration of the others.
      }
    }
  }

  /** Applies an entry to the copy of its match, if it can. Otherwise the entry still needs a request of its own. */
  #replayIntoCopy(entry: OldEntry): 'replayed' | 'needs request' {
    // If a game's last move was replayed, the game is in the copy's tally, and will reach the profile that way.
    if (entry.type === 'game') return this.#replayed.has(entry.ending) ? 'replayed' : 'needs request';
    if (entry.type !== 'create' && entry.type !== 'act') return 'needs request';
    const match =
      entry.type === 'create' ? newMatchView(entry.match, entry.request, entry.at) : this.matches.get(entry.match);
    if (!match || match.online) return 'needs request';
    let copy = match;
    if (entry.type === 'act') {
      const { action, position, at } = entry;
      const dependsOnBoard = action.type !== 'name' && action.type !== 'profile';
      if (dependsOnBoard && position !== positionKey(match)) return 'needs request';
      // Format 2 sends one entry at a time, so only the oldest entry can have reached the server with its answer lost.
      // If that entry ends a game, the server may have counted the game, and a tally would count it again. So the entry
      // is resent as a request with its original id, which lets the server recognise a retry.
      if (entry === this.entries[0] && action.type === 'move' && matchResult(act(match, action))) {
        this.matches.set(match.id, withState(match, act(match, action), at));
        return 'needs request';
      }
      copy = withState(match, actOnCopy(match, action, this.#tallyId, at), at);
    }
    this.matches.set(copy.id, copy);
    this.#replayed.add(entry.id);
    const { copies } = this.session.replica;
    const present = copies.all.value.get(copy.id);
    copies.set(copy.id, present ? withState(present, merge(present, copy), entry.at) : copy);
    return 'replayed';
  }

  #asMutation(entry: OldEntry): Mutation {
    if (entry.type === 'act') return { ...entry, moment: preconditionFrom(entry.position, entry.action) };
    if (entry.type === 'create') return entry;
    if (entry.type === 'game') {
      const { uid, winner, computer, id: requestId } = entry;
      const device = this.#device;
      // A game that format 2 has already sent keeps its sequence number, so that the server recognises the retry.
      if (device.entry !== requestId) device.sequence = Math.max(device.sequence + 1, entry.at);
      const game = { winner, computer, requestId, device: device.id, sequence: device.sequence };
      return { type: 'game', list: 'profiles', uid, game };
    }
    if (!('seen' in entry) || !entry.seen) return entry as Mutation;
    const { replica } = this.session;
    const shown = this.session.items[entry.list].value.find(({ uid }) => uid === entry.uid);
    const stored = itemViews(replica, entry.list).find(({ uid }) => uid === entry.uid);
    // In format 2, `seen` includes a profile's pending games. Format 3 sends those games after the mutation, so the new
    // `seen` must leave them out.
    const isAsSeen = shown && stored && fingerprint(shown.content) === entry.seen;
    return { ...entry, seen: isAsSeen ? stored.content : JSON.parse(entry.seen), counted: shown?.counted } as Mutation;
  }
}
