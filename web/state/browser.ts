/** Makes the page's one session, with the browser's network, storage, clock and locks. */
import { MAX_ANSWER_MS } from '../../core/limits.ts';
import { sleep } from '../lib/time.ts';
import { Session } from './session.ts';

/**
 * Runs `work` under a Web Lock, so that tabs take turns. In two cases it runs without the lock:
 * - The browser offers no Web Locks, as on plain HTTP to another machine.
 * - The lock is not free within `MAX_ANSWER_MS`, as when a phone has suspended the tab that holds it.
 *
 * That is safe: the requests are idempotent, and the lock only avoids sending them twice.
 */
async function withLock<T>(name: string, work: () => Promise<T>): Promise<T> {
  let result: Promise<T> | undefined;
  const whileLocked = (): Promise<T> => {
    result = work();
    return result;
  };
  await navigator.locks?.request(name, { signal: AbortSignal.timeout(MAX_ANSWER_MS) }, whileLocked).catch(() => {});
  return result ?? work();
}

export const session = new Session({
  transport: (path, init) => fetch(path, { ...init, signal: AbortSignal.timeout(MAX_ANSWER_MS) }),
  storage: () => localStorage,
  now: () => Date.now(),
  sleep,
  withLock,
});
