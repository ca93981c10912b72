/** Signs out, switches to another key, or deletes everything. Each of these needs the server. */
import { randomId } from '../../core/ids.ts';
import { counted } from '../../core/words.ts';
import { apiFor, bodyOf } from '../state/api.ts';
import { session } from '../state/browser.ts';
import { flush, withRetries } from '../state/foreground.ts';
import { PUZZLE_RECORD } from '../state/record-names.ts';

const { replica, remote } = session;

/**
 * Clears the device's data and reloads the site with another key. With a null `key`, the site starts as a new visitor.
 */
function restartAs(key: string | null, keptRecords: string[] = []): Promise<never> {
  replica.storage.clear(keptRecords);
  replica.key.set(key);
  history.replaceState(null, '', '#/');
  location.reload();
  // The promise never resolves, so the button that was pressed stays busy until the reload.
  return new Promise(() => {});
}

export function ownKey(): Promise<string> {
  return withRetries(session, async () => replica.key.value ?? '');
}

export async function switchTo(key: string): Promise<void> {
  await flush(session);
  // The puzzle's streak belongs to the browser.
  await restartAs(key, [PUZZLE_RECORD]);
}

/** Sends every pending change, and then removes the visitor's key and data from the browser. */
export async function signOut(): Promise<void> {
  const key = randomId();
  await flush(session);
  // Only the server can change the cookie. Asking for the overview with the new key overwrites the old key there.
  await withRetries(session, () => bodyOf(apiFor(remote.transport, key).visitor.overview.$post({ json: {} })));
  // Another tab may have made a change meanwhile.
  await flush(session);
  await restartAs(key);
}

export async function deleteEverything(): Promise<void> {
  const api = apiFor(remote.transport, await ownKey());
  let isDone = false;
  while (!isDone) isDone = (await withRetries(session, () => bodyOf(api.visitor.$delete()))).done;
  await restartAs(null);
}

/** Describes what is stored under a key, such as “2 saved games, 1 match”. It is empty if nothing is stored. */
export function describeDataOf(key: string): Promise<string> {
  const api = apiFor(remote.transport, key);
  const describe = (
    { items, cursor }: { items: unknown[]; cursor: string | null },
    one: string,
    many?: string,
  ): string => (items.length > 0 ? `${cursor ? 'over ' : ''}${counted(items.length, one, many)}` : '');
  return withRetries(session, async () => {
    const parts = await Promise.all([
      bodyOf(api.saves.$get({ query: {} })).then((page) => describe(page, 'saved game')),
      bodyOf(api.profiles.$get({ query: {} })).then((page) => describe(page, 'stored profile')),
      bodyOf(api.matches.$get({ query: {} })).then((page) => describe(page, 'match', 'matches')),
    ]);
    return parts.filter(Boolean).join(', ');
  });
}
