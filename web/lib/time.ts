export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Exponential backoff: the pause doubles from 300 ms up to `maxMs`, with jitter so that pages do not all retry at once.
 */
export function backoff(failures: number, maxMs: number): number {
  return Math.min(300 * 2 ** failures, maxMs) * (0.6 + Math.random() * 0.4);
}

/**
 * Calls `listener` when the device comes back online or the tab becomes visible. Returns a function that unsubscribes.
 */
export function onWake(listener: () => void): () => void {
  const whenVisible = (): void => void (document.hidden || listener());
  addEventListener('online', listener);
  document.addEventListener('visibilitychange', whenVisible);
  return () => {
    removeEventListener('online', listener);
    document.removeEventListener('visibilitychange', whenVisible);
  };
}

export function sleepOrWake(milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      stop();
      resolve();
    };
    const stop = onWake(done);
    setTimeout(done, milliseconds);
  });
}

export function shortDate(iso: string): string {
  return new Date(iso).toLocaleString(undefined, {
    day: 'numeric',
    month: 'short',
    hour: 'numeric',
    minute: '2-digit',
  });
}
