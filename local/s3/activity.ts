/** Asks the operating system what other programs are doing in a folder. */
import { type FSWatcher, watch } from 'node:fs';
import { readdir, readFile, readlink, realpath } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** These systems can watch a whole tree. On others Node imitates that, at the cost of a watcher for every file. */
const CAN_WATCH_A_TREE = process.platform === 'darwin' || process.platform === 'win32';

/**
 * Notices whether anything under `root` has changed. Each scan makes a new one, so it never watches a folder that has
 * gone.
 */
export class ChangeWatcher {
  readonly #watchers: FSWatcher[] = [];
  #hasChanged = false;
  #wake = (): void => {};

  constructor(private readonly root: string) {}

  /** Call this for each folder before reading that folder, so that a change between the two is not missed. */
  watch(folder: string): void {
    if (CAN_WATCH_A_TREE && folder !== this.root) return;
    const onChange = (): void => {
      this.#hasChanged = true;
      this.#wake();
    };
    try {
      this.#watchers.push(watch(folder, { recursive: CAN_WATCH_A_TREE }, onChange).on('error', onChange));
    } catch {
      // The folder has gone, or the system allows no more watchers. The next scan finds its changes anyway.
    }
  }

  /** Waits for a change for up to `maxMs`. Returns at once if there has been one already. */
  async waitForChange(maxMs: number, signal: AbortSignal): Promise<void> {
    if (this.#hasChanged || signal.aborted) return;
    const waiting = new AbortController();
    this.#wake = () => waiting.abort();
    signal.addEventListener('abort', this.#wake);
    await sleep(maxMs, null, waiting).catch(() => {});
    signal.removeEventListener('abort', this.#wake);
  }

  close(): void {
    for (const watcher of this.#watchers) watcher.close();
  }
}

/** The bits of a descriptor's flags that are zero when it is only for reading. */
const ACCESS_MODE = 0o3;

/** Returns those of `paths` that some program has open for writing. Only Linux tells, so elsewhere it finds none. */
export async function openForWriting(paths: string[]): Promise<Set<string>> {
  const found = new Set<string>();
  if (paths.length === 0 || process.platform !== 'linux') return found;
  const byRealPath = new Map(
    await Promise.all(paths.map(async (path) => [await realpath(path).catch(() => path), path] as const)),
  );

  const processes = (await readdir('/proc').catch(() => [])).filter((name) => /^\d+$/.test(name));
  for (const pid of processes) {
    const checks = (await readdir(`/proc/${pid}/fd`).catch(() => [])).map(async (fd) => {
      const path = byRealPath.get(await readlink(`/proc/${pid}/fd/${fd}`));
      if (!path) return;
      const flags = /^flags:\s*(\d+)/m.exec(await readFile(`/proc/${pid}/fdinfo/${fd}`, 'utf8'))?.[1] ?? '0';
      if (Number.parseInt(flags, 8) & ACCESS_MODE) found.add(path);
    });
    // A check fails if the descriptor closes while we look, or belongs to another user. That counts as not open.
    await Promise.allSettled(checks);
  }
  return found;
}
