/** Resolves and completes the file names that a player types, and writes to those paths. */
import { existsSync, readdirSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { withFileErrors } from '../failure.ts';
import { writeWhole } from '../io/output.ts';

export const SAVES_FOLDER = 'assets';

const SLASH = process.platform === 'win32' ? /[\\/]/ : /\//;

/** A bare name is in `assets/`, as with the Java program. A path goes anywhere. */
export function pathFor(typed: string): string {
  if (/^~[\\/]/.test(typed)) return join(homedir(), typed.slice(1));
  return SLASH.test(typed) ? typed : join(SAVES_FOLDER, typed);
}

/** Like `pathFor`, except that a bare name that is not in `assets/` may name a file in the current folder. */
export function existingPathFor(typed: string): string {
  return existsSync(typed) && !existsSync(pathFor(typed)) ? typed : pathFor(typed);
}

/** `assets/` is made when it is first needed. Any other missing folder is more likely a typing slip. */
export async function makeSavesFolderFor(path: string): Promise<void> {
  if (dirname(path) === SAVES_FOLDER)
    await withFileErrors('write', path, () => mkdir(SAVES_FOLDER, { recursive: true }));
}

export async function writeDurably(path: string, content: string | Uint8Array): Promise<void> {
  await makeSavesFolderFor(path);
  await writeWhole(path, (write) => write(Buffer.from(content)), { durable: true });
}

/** Hidden files are left out, and a folder's name ends in a slash. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith('.'))
      .map((entry) => entry.name + (entry.isDirectory() ? '/' : ''))
      .sort();
  } catch {
    return [];
  }
}

export function completeFileName(typed: string): string[] {
  const start = typed.split(SLASH).at(-1) ?? '';
  const folder = typed.slice(0, typed.length - start.length);
  return namesIn(pathFor(folder))
    .filter((name) => name.startsWith(start) && (folder !== '' || !name.endsWith('/')))
    .map((name) => folder + name);
}
