/** Makes folders that other users cannot read, and whose entries survive a power cut. */
import { chmodSync, closeSync, fsyncSync, mkdirSync, openSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode } from '../core/error-code.ts';

export const OWNER_ONLY = 0o700;
const SET_GROUP_ID = 0o2000;
const OWNER_AND_GROUP = SET_GROUP_ID | 0o770;

/** Waits until the disk has the folder's list of names. Flushing a new or renamed file does not cover its name. */
export function flushFolder(path: string): void {
  // Windows has no such call for a folder.
  if (process.platform === 'win32') return;
  let fd: number | undefined;
  try {
    fd = openSync(path, 'r');
    fsyncSync(fd);
  } catch (error) {
    // Some network drives cannot flush a folder either. Nor can we open one that we may not list, or that someone has
    // just moved away.
    if (!['EINVAL', 'ENOTSUP', 'EACCES', 'ENOENT'].includes(errorCode(error))) throw error;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Makes a folder and any missing ones above it, and flushes the name of each. `path` is absolute. */
export function makeFolder(path: string, mode = 0o777): void {
  const firstMade = mkdirSync(path, { recursive: true, mode });
  if (firstMade === undefined) return;
  for (let folder = path; folder.length >= firstMade.length; folder = dirname(folder)) flushFolder(dirname(folder));
}

/**
 * Makes a folder for its owner alone, or closes an existing one to others. With `mayBeShared`, the group keeps its
 * access if the folder has the set-group-ID bit, which is how a folder is shared with a group on purpose.
 */
export function makePrivateFolder(path: string, { mayBeShared = false } = {}): void {
  makeFolder(path, OWNER_ONLY);
  const { mode } = statSync(path);
  const isShared = mayBeShared && (mode & SET_GROUP_ID) !== 0;
  try {
    chmodSync(path, mode & (isShared ? OWNER_AND_GROUP : OWNER_ONLY));
  } catch (error) {
    // The disk has no permissions, as on a memory stick, or the folder is another user's, who decides about it.
    if (!['EPERM', 'ENOTSUP'].includes(errorCode(error))) throw error;
  }
}
