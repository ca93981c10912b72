/** Reading and writing the files of the exercise's commands. */
import { mkdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { type BoardFile, readBoardFile, refuseIfTooLargeToCheck } from '../../core/exercise/board-file.ts';
import { printable } from '../../core/words.ts';
import { say, withFileErrors } from '../failure.ts';
import { readChunks, withBoardFileErrors } from '../io/input.ts';
import { writeWhole } from '../io/output.ts';
import { keepOthersResults } from '../judge/keep.ts';

export const CHUNK_BYTES = 64 * 1024;

/** Reads a whole file or pipe. It stops and throws as soon as the content exceeds the size limit. */
export function readWhole(path: string): Promise<Buffer> {
  return withFileErrors('read', path, async () => {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of readChunks(path, CHUNK_BYTES)) {
      size += chunk.length;
      refuseIfTooLargeToCheck(size);
      chunks.push(Buffer.from(chunk));
    }
    return Buffer.concat(chunks);
  });
}

export async function loadBoardFile(path: string): Promise<{ bytes: Buffer; file: BoardFile }> {
  const bytes = await readWhole(path);
  return { bytes, file: await withBoardFileErrors(path, () => readBoardFile(bytes)) };
}

export async function makeOutputFolder(path: string): Promise<void> {
  await withFileErrors('write', path, () => mkdir(path, { recursive: true }));
}

/** Creates the file's folder if necessary. */
export async function writeFileWhole(path: string, content: string | Uint8Array): Promise<void> {
  await makeOutputFolder(dirname(path));
  await writeWhole(path, (write) => write(Buffer.from(content)));
}

/**
 * Writes a file that a teacher may go on to edit, such as feedback. If the file at `path` is not as this command last
 * left it, that file is first copied aside, and a message says where.
 */
export async function writeKeepingEdits(path: string, content: string | Uint8Array): Promise<void> {
  async function beforeReplacing(draft: string, target: string): Promise<void> {
    const kept = await keepOthersResults(draft, target);
    if (kept)
      say(`${printable(path)}: edited, or not written by this command, so it is kept as ${printable(basename(kept))}`);
  }
  await makeOutputFolder(dirname(path));
  await writeWhole(path, (write) => write(Buffer.from(content)), { beforeReplacing });
}
