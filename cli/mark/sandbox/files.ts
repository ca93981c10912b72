/**
 * Files that a student's program can change. Links and devices are passed over: a link could lead the marker to a file
 * that the program may not see, and reading a named pipe would never end.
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

/** Everything below a folder, with its path from that folder. It reads no more of a huge folder than is asked for. */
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

/** Removes everything below a folder but for the folders that are `kept`, as making and removing those is slow. */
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

/** Whether a folder holds more than `limit`. One with a part that cannot be read might, and so counts as if it did. */
export function holdsMoreThan(folder: string, limit: DiskUse): boolean {
  let [files, bytes] = [0, 0];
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

/** At most `maxBytes` from the start or the end of a file. Nothing if it cannot be read. */
export function readPart(path: string, maxBytes: number, from: 'start' | 'end' = 'start'): Uint8Array {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const { size } = fstatSync(descriptor);
    const bytes = Buffer.alloc(Math.min(size, maxBytes));
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, from === 'start' ? 0 : size - bytes.length));
  } catch {
    return new Uint8Array();
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Files are given this time, so that a later one shows that a program has read or written them. */
const LONG_AGO = new Date('2001-01-01');

/** Always false on a disk that keeps no times of access. */
export const wasRead = ({ atimeMs }: Stats): boolean => atimeMs > LONG_AGO.getTime();
export const wasWritten = ({ mtimeMs }: Stats): boolean => mtimeMs > LONG_AGO.getTime();

/**
 * This is synchronous on purpose. If another hand-in's process started while an executable was open for writing here, it
 * would inherit the open file, and Linux would refuse to run that executable ("Text file busy").
 */
export function writeFile(path: string, bytes: Uint8Array | string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes, { mode });
  markUntouched(path);
}

export function markUntouched(path: string): void {
  utimesSync(path, LONG_AGO, LONG_AGO);
}
