/** What changes whose data this browser shows. All of it needs the server. */
import { randomId } from '../../core/ids.ts';
import { counted } from '../../core/words.ts';
import { apiFor, bodyOf } from '../state/api.ts';
import { session } from '../state/browser.ts';
import { flush, withRetries } from '../state/foreground.ts';
import { PUZZLE_RECORD } from '../state/record-names.ts';

const { replica, remote } = session;

/** Starts the site afresh as another visitor, or with null as a new one. */
function restartAs(key: string | null, keptRecords: string[] = []): Promise<never> {
  replica.storage.clear(keptRecords);
  replica.key.set(key);
  history.replaceState(null, '', '#/');
  location.reload();
  // The page is on its way out, and stays busy until then.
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

/** Leaves nothing of this visitor in the browser, once the server has all of it. */
export async function signOut(): Promise<void> {
  const key = randomId();
  await flush(session);
  // Only the server can take the old key out of the cookie, which it does by putting in the next.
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

/** What is stored under a key, in words; empty for nothing. */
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
