/** The optimistic view of the saved games and profiles: the confirmed lists, with pending changes applied on top. */
import { merge } from '../../core/match/merge.ts';
import { uncountedGames, withGamesCounted } from '../../core/match/tally.ts';
import { withName } from '../../core/profile.ts';
import type { OutboxEntry } from './outbox.ts';
import type { Replica } from './replica.ts';
import type { ListName, SavedItem } from './types.ts';

/** Applies one mutation to an item. As the argument or the result, `undefined` means that the item does not exist. */
function withMutation(item: SavedItem | undefined, entry: OutboxEntry): SavedItem | undefined {
  // A `put` without `seen` creates an item. If that item exists, the server has already applied the `put`.
  if (entry.type === 'put' && (!item || entry.seen)) {
    const { uid, name, content, counted } = entry;
    return { uid, name, content, counted, updatedAt: new Date(entry.at).toISOString() };
  }
  if (!item || entry.type === 'delete') return undefined;
  if (entry.type === 'rename') return { ...item, name: entry.name };
  if (entry.type === 'name' && Array.isArray(item.content))
    return { ...item, content: withName(item.content, entry.seat, entry.name) };
  return item;
}

/** A list with the outbox applied, sorted by name. To get profiles with their pending games too, use `profileViews`. */
export function itemViews<List extends ListName>(replica: Replica, list: List): SavedItem<List>[] {
  const items = new Map<string, SavedItem | undefined>(replica.confirmedItems(list).map((item) => [item.uid, item]));
  for (const entry of replica.outbox.value) {
    if ('list' in entry && entry.list === list) items.set(entry.uid, withMutation(items.get(entry.uid), entry));
  }
  const existing = [...items.values()].filter((item): item is SavedItem<List> => item !== undefined);
  return existing.sort((a, b) => a.name.localeCompare(b.name));
}

/**
 * The saved profiles, including the games in pending copies of matches. The games are added by the same functions that
 * the server uses, which skip the games that a profile has already counted. So a game is shown once even if its copy is
 * still pending and the confirmed profile has it already, as happens after a lost answer.
 */
export function profileViews(replica: Replica): SavedItem<'profiles'>[] {
  let profiles = itemViews(replica, 'profiles');
  for (const copy of replica.pendingCopies()) {
    const confirmed = replica.confirmedMatch(copy.id);
    const merged = confirmed ? merge(confirmed, copy) : copy;
    for (const games of uncountedGames(merged, confirmed)) {
      profiles = profiles.map((each) =>
        each.uid === games.profileUid ? withGamesCounted(each, copy.id, games) : each,
      );
    }
  }
  return profiles;
}
