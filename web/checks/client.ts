/** Files are read in a worker, so that a large one never blocks input. */
import { type Remote, wrap } from 'comlink';
import type { FileTasks } from './worker.ts';

/**
 * Runs `work` in a new worker. It rejects with a message fit to show. If `signal` aborts, the promise never settles.
 */
export function inWorker<T>(work: (tasks: Remote<FileTasks>) => Promise<T>, signal?: AbortSignal): Promise<T> {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  signal?.addEventListener('abort', () => worker.terminate());
  return new Promise<T>((resolve, reject) => {
    worker.onerror = () => reject(new Error('This part of the site could not be fetched. Check your connection.'));
    work(wrap<FileTasks>(worker)).then(resolve, reject);
  }).finally(() => worker.terminate());
}
