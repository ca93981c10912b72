/** Makes the page's one session, with the browser's network, storage, clock and locks. */
import { MAX_ANSWER_MS } from '../../core/limits.ts';
import { sleep } from '../lib/time.ts';
import { Session } from './session.ts';

/**
 * Runs `work` under a Web Lock if it can, and otherwise without one. Pages on plain HTTP have no locks, and a phone can
 * suspend a tab that holds a lock. The lock only saves duplicate requests, which do no harm.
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
