/** A small file that several consoles may change at the same time. */
import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { access, chmod, constants, readdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { lock } from 'proper-lockfile';
import { errorCode } from '../../core/error-code.ts';
import { MAX_FILE_BYTES } from '../../core/limits.ts';
import { printable } from '../../core/words.ts';
import { Failure, withFileErrors } from '../failure.ts';
import { makeSavesFolderFor, writeDurably } from './paths.ts';

/** A console renews its lock every second, so a lock that is older was left by one that was killed or suspended. */
const STALE_LOCK_MS = 2000;
const MAX_WAIT_MS = 15_000;

/**
 * Returns null if there is no such file. Reading stops one byte past the size limit, which is enough to refuse the
 * file.
 */
export async function readIfThere(path: string): Promise<Buffer | null> {
  const found = await stat(path).catch(() => null);
  return found?.isFile() ? buffer(createReadStream(path, { end: MAX_FILE_BYTES })) : null;
}

/** Replaces a file with what `change` makes of it. If another console writes first, `change` is given that version. */
export async function updateFile(path: string, change: (old: Buffer | null) => Buffer): Promise<Buffer> {
  // A device or a pipe has nothing to lose, and must not be replaced by a file.
  if ((await stat(path).catch(() => null))?.isFile() === false) {
    const content = change(null);
    return writeDurably(path, content).then(() => content);
  }
  await makeSavesFolderFor(path);
  // Two consoles may reach one file by different links.
  const file = await realpath(path).catch(() => path);
  return withFileErrors('write', path, async () => {
    for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline; await sleep(2 + Math.random() * 20)) {
      const release = await tryLock(file);
      if (!release) continue;
      try {
        const old = await readIfThere(file);
        const content = change(old);
        if (await replaceIfUnchanged(file, old, content)) return content;
      } finally {
        // A failure to unlock is ignored. The file may have been written, and a caller who saw an error would add its
        // games again.
        await release().catch(() => {});
      }
    }
    throw new Failure(`Cannot write ${printable(path)}: another console keeps it locked.`);
  });
}

/**
 * Returns the function that unlocks the file, or null if another console has the lock. The lock is a hidden folder
 * beside the file. The library's retries are not used, because they also wait on permanent errors, such as a read-only
 * folder. `onCompromised` is overridden, because by default it ends a console that has lost its lock.
 */
function tryLock(file: string): Promise<(() => Promise<void>) | null> {
  const lockfilePath = join(dirname(file), `.${basename(file)}.lock`);
  return lock(file, { lockfilePath, realpath: false, stale: STALE_LOCK_MS, onCompromised: () => {} }).catch(
    (error: unknown) => (errorCode(error) === 'ELOCKED' ? null : Promise.reject(error)),
  );
}

/**
 * Replaces the file if it still holds `old`, and returns whether it did. The lock alone is not enough, because a
 * console can be suspended at any point, and lose its lock without knowing. So each writer writes a draft, deletes all
 * other drafts, checks the file, and then renames its draft over the file. A suspended writer that wakes up later finds
 * either that the file has changed or that its draft is gone, and starts again.
 */
async function replaceIfUnchanged(file: string, old: Buffer | null, content: Buffer): Promise<boolean> {
  const [folder, prefix] = [dirname(file), `.${basename(file)}.draft-`];
  const draft = join(folder, prefix + randomUUID().slice(0, 8));
  // A rename would replace a read-only file without complaint.
  if (old) await access(file, constants.W_OK);
  try {
    await writeFile(draft, content, { flag: 'wx', flush: true });
    if (old) await chmod(draft, (await stat(file)).mode);
    for (const name of await readdir(folder)) {
      if (name.startsWith(prefix) && name !== basename(draft)) await rm(join(folder, name), { force: true });
    }
    if (!isDeepStrictEqual(await readIfThere(file), old)) return false;
    await rename(draft, file);
    return true;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw error;
  } finally {
    await rm(draft, { force: true }).catch(() => {});
  }
}
