/**
 * Decides when to talk to the server. There are two queues, one for reads and one for writes. Each makes one request at
 * a time, and neither waits for the other.
 *
 * Every request concerns one resource: a match, a saved game, a saved profile, or the overview of all the visitor's
 * data (see `remote.ts`). When a request fails, it is retried with exponential backoff. Meanwhile the queue skips that
 * resource and goes on with the others. So one match that the server keeps failing on does not hold up the rest.
 */
import { computed, type ReadonlySignal, signal } from '@preact/signals';
import { backoff } from '../lib/time.ts';
import { isOffline } from './api.ts';
import { OVERVIEW, type Remote } from './remote.ts';
import type { Replica } from './replica.ts';
import { type Job, Writes } from './writes.ts';

export interface Scheduler {
  sleep(milliseconds: number): Promise<void>;
  /** Runs `work` under a lock that all the device's tabs share. Where the browser cannot lock, `work` runs anyway. */
  withLock<T>(name: string, work: () => Promise<T>): Promise<T>;
}

type Queue = 'reads' | 'writes';

export interface FailedRequest {
  queue: Queue;
  resourceId: string;
  error: Error;
  /** How many times in a row the request has failed. */
  count: number;
  /** How many requests, for any resource, had succeeded when this request first failed. */
  successesBefore: number;
  /**
   * True if other requests have succeeded since the first failure, which shows that the connection is not the cause.
   */
  isIsolated: boolean;
  isBackingOff: boolean;
}

/**
 * How many times in a row a request may fail before a player who is online is warned. A few failures are normal: when a
 * whole class opens the site at once, the server throttles requests for a moment.
 */
export const MAX_QUIET_FAILURES = 5;
/** After this many retries a read is dropped, until something asks for it again. A write is retried for ever. */
const MAX_READ_RETRIES = 40;
/**
 * The pause between two attempts starts short and doubles (see `backoff`) until it reaches this limit. The limit is
 * lower offline, where an attempt costs the server nothing.
 */
const MAX_PAUSE_MS = 30_000;
const MAX_OFFLINE_PAUSE_MS = 8000;

export class SyncEngine {
  /** The requests whose last attempt failed. */
  readonly failures = signal<FailedRequest[]>([]);
  /**
   * The error to show while no requests are getting through; null otherwise. Being offline is reported at the first
   * failure, and any other error only after `MAX_QUIET_FAILURES`.
   */
  readonly outage: ReadonlySignal<Error | null> = computed(
    () =>
      this.failures.value.find(
        ({ isIsolated, error, count }) => !isIsolated && (isOffline(error) || count > MAX_QUIET_FAILURES),
      )?.error ?? null,
  );
  /** The requests that keep failing while others get through. */
  readonly stuck = computed(() =>
    this.failures.value.filter(({ isIsolated, count }) => isIsolated && count > MAX_QUIET_FAILURES),
  );
  readonly #writes: Writes;
  readonly #running = new Map<Queue, Promise<void>>();
  #successes = 0;

  constructor(
    private readonly remote: Remote,
    private readonly replica: Replica,
    readonly scheduler: Scheduler,
  ) {
    this.#writes = new Writes(remote, replica);
  }

  /** Starts each queue that is not running. Resolves when every request has either succeeded or is backing off. */
  async run(): Promise<void> {
    for (const queue of ['reads', 'writes'] as const) {
      if (!this.#running.has(queue)) this.#running.set(queue, this.#drain(queue));
    }
    while (this.#running.size > 0) await Promise.all(this.#running.values());
  }

  /**
   * Fetches one match again, or by default the overview. If that read is already under way, a second read follows it.
   */
  refresh(resourceId = OVERVIEW): Promise<void> {
    this.remote.stale.add(resourceId);
    return this.run();
  }

  /** Retries every failed request without waiting for its pause to end. */
  retryNow(): Promise<void> {
    return this.#retry(() => true);
  }

  #jobs(queue: Queue): Job[] {
    // A new device has no secret key yet. The overview's answer contains the key, so all other requests wait for it.
    const hasKey = this.replica.key.value !== null;
    if (queue === 'writes') return hasKey ? this.#writes.jobs() : [];
    const resourceIds = hasKey ? [...this.remote.stale] : [OVERVIEW];
    return resourceIds.map((resourceId) => ({ resourceId, run: () => this.remote.read(resourceId) }));
  }

  #failureOf(queue: Queue, resourceId: string): FailedRequest | undefined {
    return this.failures.value.find((each) => each.queue === queue && each.resourceId === resourceId);
  }

  #nextJob(queue: Queue): Job | undefined {
    this.replica.storage.reload();
    return this.#jobs(queue).find(({ resourceId }) => !this.#failureOf(queue, resourceId)?.isBackingOff);
  }

  async #drain(queue: Queue): Promise<void> {
    // Let the caller finish first, so that several calls of `refresh` in the same tick lead to one request.
    await Promise.resolve();
    while (this.#nextJob(queue)) {
      await this.scheduler.withLock(queue, () => this.#attempt(queue));
      // The answer may have made work for the other queue. For example, a refused write marks its match as stale.
      void this.run();
    }
    this.#running.delete(queue);
    // Forget the failures of requests that are no longer needed, as when another tab has sent the change.
    this.#keepFailures((each) => this.#jobs(each.queue).some(({ resourceId }) => resourceId === each.resourceId));
  }

  async #attempt(queue: Queue): Promise<void> {
    // The job is chosen again under the lock, because the tab that held the lock may have done it.
    const job = this.#nextJob(queue);
    if (!job) return;
    try {
      await job.run();
      this.#successes++;
      this.#keepFailures((each) => each.queue !== queue || each.resourceId !== job.resourceId);
    } catch (error) {
      this.#backOff(queue, job.resourceId, error as Error);
    }
  }

  #backOff(queue: Queue, resourceId: string, error: Error): void {
    const previous = this.#failureOf(queue, resourceId);
    const { count: retries = 0, successesBefore = this.#successes } = previous ?? {};
    const isIsolated = this.#successes > successesBefore;
    const failure = { queue, resourceId, error, count: retries + 1, successesBefore, isIsolated, isBackingOff: true };
    this.failures.value = [...this.failures.value.filter((each) => each !== previous), failure];
    // After the third failure, read the overview to test the connection. If that read succeeds, the next failure of
    // this request counts as isolated.
    if (retries === 2 && !isIsolated) this.remote.stale.add(OVERVIEW);
    if (queue === 'reads' && retries >= MAX_READ_RETRIES) this.remote.stale.delete(resourceId);

    void this.scheduler.sleep(backoff(retries, isOffline(error) ? MAX_OFFLINE_PAUSE_MS : MAX_PAUSE_MS)).then(() => {
      const isStillBackingOff = this.failures.value.includes(failure);
      // Also end the pause of every request that failed in an outage. Otherwise their random pauses would decide the
      // order in which they reach the server.
      if (isStillBackingOff) void this.#retry((each) => each === failure || !each.isIsolated);
    });
  }

  #retry(isDue: (failure: FailedRequest) => boolean): Promise<void> {
    this.failures.value = this.failures.value.map((each) => (isDue(each) ? { ...each, isBackingOff: false } : each));
    return this.run();
  }

  #keepFailures(shouldKeep: (failure: FailedRequest) => boolean): void {
    if (!this.failures.value.every(shouldKeep)) this.failures.value = this.failures.value.filter(shouldKeep);
  }
}
