/** Writes output so that it appears whole or not at all. */
import { createReadStream, createWriteStream, fstatSync, rmSync, type Stats } from 'node:fs';
import { access, constants, type FileHandle, open, realpath, rename, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { printable } from '../../core/words.ts';
import { flushFolder } from '../../local/folders.ts';
import { Failure, withFileErrors } from '../failure.ts';

/** The file name that stands for standard input or standard output. */
export const STANDARD = '-';

export type Write = (piece: Uint8Array) => Promise<void>;
type Produce<T> = (write: Write) => Promise<T>;

interface Options {
  /** Flushes the file to the disk too. This is for output that cannot be made again, such as a backup. */
  durable?: boolean;
  /** Called when the output is complete in `draft`. If it throws, `target` stays as it was. */
  beforeReplacing?: (draft: string, target: string) => void | Promise<void>;
}

const MAX_IN_MEMORY = 4 * 1024 * 1024;

const drafts = new Set<string>();
process.on('exit', () => {
  for (const draft of drafts) rmSync(draft, { force: true });
});

/**
 * Gives `use` the path of a temporary file in `folder`, and deletes that file afterwards unless `use` has renamed it.
 * Its name starts with a dot, so the judge ignores it if `folder` is in the bucket.
 */
async function withDraft<T>(folder: string, use: (path: string) => Promise<T>): Promise<T> {
  const path = join(folder, `.game-suite-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  drafts.add(path);
  try {
    return await use(path);
  } finally {
    drafts.delete(path);
    try {
      rmSync(path, { force: true });
    } catch {
      // The file was never made, because the folder cannot be written. That earlier error is the one to report.
    }
  }
}

/** `writeFile` would go back to the event loop every 512 KiB, and so would stall while the next chunk is judged. */
async function writeAll(file: FileHandle, bytes: Uint8Array): Promise<void> {
  for (let done = 0; done < bytes.length; ) done += (await file.write(bytes, done)).bytesWritten;
}

async function replaceFile<T>(
  path: string,
  mode: number | undefined,
  produce: Produce<T>,
  { durable, beforeReplacing }: Options,
): Promise<T> {
  const writing = <R>(work: () => Promise<R>): Promise<R> => withFileErrors('write', path, work);
  const target = await realpath(path).catch(() => path);
  // A rename would replace a read-only file without complaint.
  if (mode !== undefined) await writing(() => access(target, constants.W_OK));
  return withDraft(dirname(target), async (draft) => {
    const file = await writing(() => open(draft, 'wx', mode));
    let value: T;
    try {
      value = await produce((piece) => writing(() => writeAll(file, piece)));
      if (durable) await writing(() => file.sync());
    } finally {
      await writing(() => file.close());
    }
    await writing(async () => beforeReplacing?.(draft, target));
    await writing(() => rename(draft, target));
    if (durable) await writing(async () => flushFolder(dirname(target)));
    return value;
  });
}

/** A pipe or device cannot take anything back, so the output waits, in memory or on disk, until it is complete. */
function spool<T>(path: string, fd: number | undefined, produce: Produce<T>): Promise<T> {
  return withDraft(tmpdir(), async (draft) => {
    let held: Uint8Array[] = [];
    let size = 0;
    const value = await produce(async (piece) => {
      held.push(Buffer.from(piece));
      size += piece.length;
      if (size <= MAX_IN_MEMORY) return;
      const pieces = held;
      held = [];
      await withFileErrors('write', draft, () =>
        pipeline(pieces, createWriteStream(draft, { flags: 'a', mode: 0o600 })),
      );
    });
    const whole = size > MAX_IN_MEMORY ? createReadStream(draft, { highWaterMark: 1024 * 1024 }) : held;
    if (path === STANDARD) await pipeline(whole, process.stdout, { end: false });
    else
      await withFileErrors('write', path, () =>
        pipeline(whole, createWriteStream(path, fd === undefined ? {} : { fd, autoClose: false })),
      );
    return value;
  });
}

/**
 * Finds the descriptor behind a path such as `/dev/stdout`, if the shell has opened `file` for us. The output must then
 * go to that descriptor: with `>> log`, replacing the file would lose what it held.
 */
function descriptorOf(path: string, file: Stats): number | undefined {
  const named = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path)?.[1];
  return (named ? [Number(named)] : [1, 2]).find(
    (fd) => fstatSync(fd).ino === file.ino && fstatSync(fd).dev === file.dev,
  );
}

/** Returns null for standard output, and for a path at which there is no file. */
export async function statOutput(path: string): Promise<Stats | null> {
  return path === STANDARD ? null : stat(path).catch(() => null);
}

/** Refuses an `output` that is the input file itself, under any path or link. */
export async function refuseToOverwrite(inputName: string, input: Stats, output: string): Promise<void> {
  const existing = await statOutput(output);
  if (input.isFile() && existing?.dev === input.dev && existing.ino === input.ino) {
    throw new Failure(`${printable(inputName)}: the output would overwrite it. Name another place with -o.`);
  }
}

/** Sends what `produce` writes to `path`. If it throws, nothing is sent and an earlier file stays as it was. */
export async function writeWhole<T>(path: string, produce: Produce<T>, options: Options = {}): Promise<T> {
  const existing = await statOutput(path);
  const fd = existing?.isFile() ? descriptorOf(path, existing) : undefined;
  const isStream = path === STANDARD || fd !== undefined || existing?.isFile() === false;
  return isStream ? spool(path, fd, produce) : replaceFile(path, existing?.mode, produce, options);
}
