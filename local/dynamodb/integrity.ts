/**
 * Checks a database's folder for damage before LevelDB opens it. If a file is missing or damaged, LevelDB itself may
 * start afresh or skip what it cannot read, and it then deletes the files that it did not use.
 */
import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { copyFile, link, mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ClassicLevel } from 'classic-level';
import { errorCode } from '../../core/error-code.ts';
import { OWNER_ONLY } from '../folders.ts';

/**
 * This file lists the name, size and SHA-256 of each table and manifest, because LevelDB does not verify its tables as
 * it reads them.
 */
const CHECKSUMS = 'CHECKSUMS';

/** LevelDB never changes a table file, and only appends to the manifest, which lists the tables. */
const isTable = (name: string): boolean => name.endsWith('.ldb');
const isManifest = (name: string): boolean => name.startsWith('MANIFEST-');
/** The write-ahead log has the writes that are in no table yet. A whole database always has one. */
const isWriteLog = (name: string): boolean => name.endsWith('.log');
const isDatabaseFile = (name: string): boolean =>
  isTable(name) || isManifest(name) || isWriteLog(name) || name === 'CURRENT';

async function hashOfStart(path: string, bytes: number): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path, { end: Math.max(bytes - 1, 0) }), hash);
  return hash.digest('hex');
}

/** Call it only while the database is closed, when no file is half written. */
export async function writeChecksums(folder: string): Promise<void> {
  let lines = '';
  for (const name of (await readdir(folder)).filter((each) => isTable(each) || isManifest(each))) {
    const { size } = await stat(join(folder, name));
    lines += `${name} ${size} ${await hashOfStart(join(folder, name), size)}\n`;
  }
  await writeFile(join(folder, `${CHECKSUMS}.new`), lines);
  await rename(join(folder, `${CHECKSUMS}.new`), join(folder, CHECKSUMS));
}

/**
 * Returns the name of a file that does not match its checksum, or null. A listed file that is missing is passed over,
 * since LevelDB deletes tables as it merges them. If that file is still needed, opening the copy will fail.
 */
async function changedFile(folder: string, names: string[]): Promise<string | null> {
  const lines = names.includes(CHECKSUMS) ? await readFile(join(folder, CHECKSUMS), 'utf8') : '';
  for (const [, name = '', size, hash] of lines.matchAll(/^(\S+) (\d+) ([\da-f]{64})$/gm)) {
    if (names.includes(name) && (await hashOfStart(join(folder, name), Number(size))) !== hash) return name;
  }
  return null;
}

/** Opens a copy of the database, which LevelDB is free to change, and reads all of it. Returns the damage, or null. */
async function damageInCopy(folder: string, names: string[], copy: string): Promise<string | null> {
  await mkdir(copy, OWNER_ONLY);
  for (const name of names.filter(isDatabaseFile)) {
    const [from, to] = [join(folder, name), join(copy, name)];
    // A hard link takes no room, but not every disk has them.
    await (isTable(name) ? link(from, to).catch(() => copyFile(from, to)) : copyFile(from, to));
  }
  const level = new ClassicLevel(copy, { createIfMissing: false, valueEncoding: 'json' });
  try {
    await level.open();
    for await (const _ of level.values());
    // When LevelDB skips damaged writes, it throws no error. It only says so in its diagnostic file, LOG.
    return /dropping \d+ bytes/.test(await readFile(join(copy, 'LOG'), 'utf8')) ? 'its .log file is damaged' : null;
  } catch (error) {
    const { message } = ((error as Error).cause ?? error) as Error;
    const isDamage = errorCode(error) === 'LEVEL_DECODE_ERROR' || /Corruption|No such file|cannot find/i.test(message);
    if (!isDamage) throw error;
    return `LevelDB says "${message.replaceAll(copy, folder)}"`;
  } finally {
    await level.close();
  }
}

/**
 * Says what is wrong with the database in `folder`, without changing it. Returns null if it is whole, or not made yet.
 */
export async function findDamage(folder: string): Promise<string | null> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  if (!names.some((name) => isDatabaseFile(name) || name === CHECKSUMS)) return null;
  if (!names.includes('CURRENT')) return 'its file CURRENT is missing';
  if (!names.some(isWriteLog)) return 'its .log file, which has the latest writes, is missing';
  const changed = await changedFile(folder, names);
  if (changed) return `its file ${changed} has been cut off or changed`;

  const copy = `${folder}.check`;
  const removeCopy = (): Promise<void> => rm(copy, { recursive: true, force: true });
  await removeCopy();
  return damageInCopy(folder, names, copy).finally(removeCopy);
}
