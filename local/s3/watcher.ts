/** Treats files that are copied into the bucket's folder as uploads. */
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_OBJECT_BYTES } from '../../core/limits.ts';
import { folderOf, isBoardFile, resultsKey } from '../../functions/judge/names.ts';
import { ChangeWatcher, openForWriting } from './activity.ts';
import { fileStateOf, stampOf } from './records.ts';
import type { BucketFile, FolderStore } from './store.ts';

const MIN_PAUSE_MS = 250;
/**
 * The pause after a scan is a multiple of the time that the scan took, so that a large bucket does not keep the
 * processor busy. The first factor applies while files are changing, and the second while none is.
 */
const BUSY_PAUSE_FACTOR = 10;
const IDLE_PAUSE_FACTOR = 200;
/** How long a file must stay unchanged to count as completely written. */
const QUIET_MS = 750;

const inOrderOfChange = (files: BucketFile[]): BucketFile[] =>
  files.toSorted((a, b) => a.stats.ctimeMs - b.stats.ctimeMs);

/** Returns null for a file that cannot be read, or that is too large to be judged. */
async function md5Of(store: FolderStore, { key, stats }: BucketFile): Promise<string | null> {
  if (stats.size > MAX_OBJECT_BYTES) return null;
  const hash = createHash('md5');
  return pipeline(createReadStream(join(store.root, key), { highWaterMark: 1024 * 1024 }), hash).then(
    () => hash.digest('hex'),
    () => null,
  );
}

/** Announces again the uploads that the judge had not dealt with when the system last stopped. */
export async function recover(store: FolderStore): Promise<void> {
  const files = await store.files();
  const keys = new Set<string | null>(files.map(({ key }) => key));
  const isAsRecorded = ({ key, stats }: BucketFile): boolean => store.records.get(key)?.stamp === stampOf(stats);
  // Copying or restoring the whole data folder changes every file's stamp. Those files are not new uploads, so each one
  // whose content matches its record keeps that record, with the new stamp.
  const wasRestored = !files.some(isAsRecorded);

  for (const file of files) {
    const record = store.records.get(file.key);
    if (!record) continue;
    const lacksResults = isBoardFile(file.key) && !keys.has(resultsKey(file.key));
    if (wasRestored && !lacksResults && record.etag === (await md5Of(store, file)))
      store.records.set({ ...record, ...fileStateOf(file.stats) });
    if (isAsRecorded(file) && !record.isHandled) store.onCreated(store.describe(file));
  }
}

/**
 * Returns a function that says when one of a scan's board files arrived. A file's ctime gives its order within its
 * folder, but can be far in the past, because moving a folder here does not change the ctimes in it. So the last file
 * of each folder counts as arriving at the scan, and is then newer than anything that the folder has replaced.
 */
function arrivalTimes(boardFiles: BucketFile[], scannedAt: number): (file: BucketFile) => number {
  const lastInFolder = new Map(inOrderOfChange(boardFiles).map(({ key, stats }) => [folderOf(key), stats.ctimeMs]));
  return ({ key, stats: { ctimeMs } }) =>
    ctimeMs === lastInFolder.get(folderOf(key)) ? Math.max(ctimeMs, scannedAt) : ctimeMs;
}

/**
 * Scans the folder whenever the operating system reports a change. It also scans now and then without one, since
 * network drives and containers do not report everything.
 */
export function watchFolder(store: FolderStore, onError: (error: unknown) => void): { close(): Promise<void> } {
  const stop = new AbortController();
  const pause = (ms: number): Promise<unknown> => sleep(ms, null, stop).catch(() => {});
  const isNew = ({ key, stats }: BucketFile): boolean => store.records.get(key)?.stamp !== stampOf(stats);

  /** Waits a moment, and then adopts those of `files` that have not changed and are not open for writing. */
  async function adopt(files: BucketFile[], arrivalOf: (file: BucketFile) => number): Promise<void> {
    await pause(QUIET_MS);
    if (stop.signal.aborted) return;
    const pathOf = ({ key }: BucketFile): string => join(store.root, key);
    const open = await openForWriting(files.map(pathOf));
    for (const file of inOrderOfChange(files)) {
      if (open.has(pathOf(file)) || !store.isUnchanged(file)) continue;
      store.adoptCopied(file, await md5Of(store, file), arrivalOf(file));
    }
  }

  async function run(): Promise<void> {
    let isFailing = false;
    while (!stop.signal.aborted) {
      const changes = new ChangeWatcher(store.root);
      const scannedAt = Date.now();
      const started = performance.now();
      const files = await store.files('', (folder) => changes.watch(folder));
      const boardFiles = files.filter(({ key }) => isBoardFile(key));
      const arrivals = boardFiles.filter(isNew);
      const scanMs = performance.now() - started;
      try {
        if (arrivals.length > 0) await adopt(arrivals, arrivalTimes(boardFiles, scannedAt));
        isFailing = false;
      } catch (error) {
        // On a full disk every scan fails until there is room, so only the first failure is logged.
        if (!isFailing) onError(error);
        isFailing = true;
      }

      await pause(Math.max(MIN_PAUSE_MS, scanMs * BUSY_PAUSE_FACTOR));
      if (arrivals.length === 0) await changes.waitForChange(scanMs * IDLE_PAUSE_FACTOR, stop.signal);
      changes.close();
    }
  }

  const running = run();
  return {
    close() {
      stop.abort();
      return running;
    },
  };
}
