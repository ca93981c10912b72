import { fstatSync, type Stats } from 'node:fs';
import { type FileHandle, open, stat } from 'node:fs/promises';
import { decodeFile } from '../../core/files/text-file.ts';
import { BoardFileRefusal } from '../../core/judge/problems.ts';
import { MAX_FILE_BYTES } from '../../core/limits.ts';
import { Failure, withFileErrors } from '../failure.ts';
import { STANDARD } from './output.ts';

export function nameOfInput(path: string): string {
  return path === STANDARD ? 'standard input' : path;
}

/** Runs `work`, and turns the judge's refusal into a `Failure` that names the file. */
export async function withBoardFileErrors<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof BoardFileRefusal ? new Failure(error.lines(nameOfInput(path)).join('\n')) : error;
  }
}

export function statInput(path: string): Promise<Stats> {
  return withFileErrors('read', path, () => (path === STANDARD ? fstatSync(0) : stat(path)));
}

/**
 * Yields a file's chunks. It reads the next chunk into a second buffer while the caller uses this one, so a chunk is
 * valid only until the caller asks for the next.
 */
export async function* readChunks(path: string, size: number): AsyncGenerator<Uint8Array> {
  if (path === STANDARD) return yield* process.stdin;
  const file = await withFileErrors('read', path, () => open(path));
  const readInto = (buffer: Uint8Array): Promise<Uint8Array> => {
    const read = withFileErrors('read', path, async () =>
      buffer.subarray(0, (await file.read(buffer, 0, size)).bytesRead),
    );
    // A read may fail before it is awaited, which Node would report as an unhandled rejection.
    read.catch(() => {});
    return read;
  };
  let [buffer, spare] = [new Uint8Array(size), new Uint8Array(size)];
  let next = readInto(buffer);
  try {
    for (let chunk = await next; chunk.length > 0; chunk = await next) {
      [buffer, spare] = [spare, buffer];
      next = readInto(buffer);
      yield chunk;
    }
  } finally {
    // This is not awaited, because on a pipe the read that was started ahead may never end.
    file.close().catch(() => {});
  }
}

/** Loads a saved game or a profile. It reads no more of a huge file than it takes to refuse it. */
export function loadSmallFile<T>(path: string, parse: (text: string) => T): Promise<T> {
  return withFileErrors('load', path, async () => {
    const file: FileHandle = await open(path);
    try {
      const { buffer, bytesRead } = await file.read(new Uint8Array(MAX_FILE_BYTES + 1), 0, MAX_FILE_BYTES + 1);
      return parse(decodeFile(buffer.subarray(0, bytesRead)));
    } finally {
      await file.close();
    }
  });
}
