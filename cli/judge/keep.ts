/**
 * Before the command replaces a `results.txt` that it did not write, it keeps a copy. To recognise its own files, it
 * stores a fingerprint of each in the user's cache folder. Without that cache, the only harm is a needless copy.
 */
import { createHash } from 'node:crypto';
import { constants, copyFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type FileStore, keepCopy } from '../../core/files/results-names.ts';

/**
 * Above this size, a fingerprint is made from the file's size and date, as hashing would take as long as judging did.
 */
const MAX_HASHED_BYTES = 8 * 1024 * 1024;

const hashOf = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

function fingerprintOf(path: string): string {
  const { size, mtimeMs } = statSync(path);
  return hashOf(size > MAX_HASHED_BYTES ? `${size} ${mtimeMs}` : readFileSync(path));
}

/** Stores the fingerprint of what the command is writing to `target`, and returns the one stored last time, if any. */
function swapFingerprint(target: string, fingerprint: string): string | undefined {
  let previous: string | undefined;
  try {
    const cache = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), '.cache');
    const folder = join(cache, 'game-suite');
    const entry = join(folder, hashOf(resolve(target)));
    if (existsSync(entry)) previous = readFileSync(entry, 'utf8');
    mkdirSync(folder, { recursive: true });
    writeFileSync(entry, fingerprint);
  } catch {
    // Judging must work without a cache folder.
  }
  return previous;
}

/**
 * Call this just before the file `draft` replaces `target`. It returns the path of the copy, or null if it made none.
 */
export async function keepOthersResults(draft: string, target: string): Promise<string | null> {
  const incoming = fingerprintOf(draft);
  const existing = existsSync(target) ? fingerprintOf(target) : null;
  // The content stays the same, so no copy is needed. No fingerprint is stored either, as the file may be a student's.
  if (existing === incoming) return null;
  const lastWritten = swapFingerprint(target, incoming);
  if (existing === null || existing === lastWritten) return null;

  const disk: FileStore = {
    hashOf: async (path) => (existsSync(path) ? fingerprintOf(path) : null),
    copy: async (from, to) => copyFileSync(from, to, constants.COPYFILE_EXCL),
  };
  return keepCopy(disk, target, existing);
}
