/**
 * Requests that the player waits for because they need the server, such as joining a match or signing out. Unlike the
 * background sync, they give up after a few attempts and throw.
 */
import { backoff } from '../lib/time.ts';
import { isOffline, RetryableError } from './api.ts';
import { OVERVIEW } from './remote.ts';
import type { Session } from './session.ts';
import { MAX_QUIET_FAILURES } from './sync-engine.ts';

const MAX_OFFLINE_RETRIES = 2;

/** Makes a request, and retries it after a `RetryableError`. A device that has no key yet gets its key first. */
export async function withRetries<T>({ replica, remote, sync }: Session, request: () => Promise<T>): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      if (!replica.key.value) await sync.scheduler.withLock('reads', () => remote.read(OVERVIEW));
      return await request();
    } catch (error) {
      const maxRetries = isOffline(error) ? MAX_OFFLINE_RETRIES : MAX_QUIET_FAILURES;
      if (!(error instanceof RetryableError) || retries >= maxRetries) throw error;
      await sync.scheduler.sleep(backoff(retries, 4000));
    }
  }
}

/** Sends every pending change now. Throws if any change is still pending after the retries. */
export function flush(session: Session): Promise<void> {
  const { replica, sync } = session;
  return withRetries(session, async () => {
    await sync.retryNow();
    if (!replica.hasPending()) return;
    const failedWrite = sync.failures.value.find(({ queue }) => queue === 'writes');
    throw failedWrite?.error ?? new RetryableError('busy');
  });
}
