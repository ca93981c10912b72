import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_RETRY_MS } from '../../core/limits.ts';
import { WriteConflict } from '../store/conflict.ts';
import { busy } from './errors.ts';

const MAX_PAUSE_MS = 1000;

/** Optimistic concurrency: `attempt` reads and then writes conditionally, and is repeated after a `WriteConflict`. */
export async function retryOnConflict<T>(attempt: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + MAX_RETRY_MS;
  for (let retries = 0; ; retries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof WriteConflict)) throw error;
    }
    // There is always one retry, even after the deadline. When a write is slow, the SDK repeats it, and the repeat
    // conflicts with the original. The next read then shows that the write has succeeded.
    if (retries > 0 && Date.now() > deadline) throw busy();
    await sleep(Math.random() * Math.min(20 * 2 ** retries, MAX_PAUSE_MS));
  }
}
