/**
 * File operations for folders that a student's program can change. Those that list, read or delete never follow a link,
 * which could lead to a file that the program may not see, and never block on a named pipe. `writeFile` and
 * `markUntouched` do follow links, so they must be used before the program runs.
 */
import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  opendirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  type Stats,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode } from '../../../core/error-code.ts';

export interface FileContent {
  path: string;
  bytes: Uint8Array;
  mode?: number;
}

/**
 * Yields everything below a folder, with its relative path. It is lazy, so a caller can stop early in a huge folder.
 */
export function* walk(folder: string, below = ''): Generator<[path: string, stats: Stats]> {
  const listing = opendirSync(join(folder, below));
  try {
    for (let entry = listing.readSync(); entry; entry = listing.readSync()) {
      const path = join(below, entry.name);
      const stats = lstatSync(join(folder, path), { throwIfNoEntry: false });
      if (stats) yield [path, stats];
      if (stats?.isDirectory()) yield* walk(folder, path);
    }
  } finally {
    listing.closeSync();
  }
}

/**
 * Empties a folder. The subfolders in `kept` are emptied but stay, because creating them again for each test is slow.
 */
export function clear(folder: string, kept: Set<string>, below = ''): void {
  for (const entry of readdirSync(join(folder, below), { withFileTypes: true })) {
    const path = join(below, entry.name);
    if (!entry.isDirectory()) unlinkSync(join(folder, path));
    else if (kept.has(path)) clear(folder, kept, path);
    else rmSync(join(folder, path), { recursive: true });
  }
}

export interface DiskUse {
  files: number;
  bytes: number;
}

/**
 * Whether a folder holds more than `limit`. An unreadable subfolder could hide any amount, so it counts as too much.
 */
export function holdsMoreThan(folder: string, limit: DiskUse): boolean {
  let files = 0;
  let bytes = 0;
  try {
    for (const [, { size }] of walk(folder)) {
      bytes += size;
      if (++files > limit.files || bytes > limit.bytes) return true;
    }
    return false;
  } catch (error) {
    // A running program may remove or replace a folder of its own just as it is read.
    return !['ENOENT', 'ENOTDIR'].includes(errorCode(error));
  }
}

/** Reads at most `maxBytes` from the start or the end of a file. A file that cannot be read gives no bytes. */
export function readPart(path: string, maxBytes: number, from: 'start' | 'end' = 'start'): Uint8Array {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const { size } = fstatSync(descriptor);
    const bytes = Buffer.alloc(Math.min(size, maxBytes));
    const position = from === 'start' ? 0 : size - bytes.length;
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, position));
  } catch {
    return new Uint8Array();
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/**
 * The marker sets each file's access and modification times to this. A later time shows that a program has used the
 * file.
 */
const LONG_AGO = new Date('2001-01-01');

/** This is always false on a disk that is mounted with `noatime`. */
export const wasRead = ({ atimeMs }: Stats): boolean => atimeMs > LONG_AGO.getTime();
export const wasWritten = ({ mtimeMs }: Stats): boolean => mtimeMs > LONG_AGO.getTime();

/**
 * This is synchronous on purpose. If another hand-in's process started while an executable was open for writing here,
 * it would inherit the open file, and Linux would refuse to run that executable ("Text file busy").
 */
export function writeFile(path: string, bytes: Uint8Array | string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes, { mode });
  markUntouched(path);
}

export function markUntouched(path: string): void {
  utimesSync(path, LONG_AGO, LONG_AGO);
}
