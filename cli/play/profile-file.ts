/** Reads a profile's file, and adds games to it. */
import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { makeProfile, parseProfile, profileNotice } from '../../core/files/profile.ts';
import { editProfile } from '../../core/files/profile-edit.ts';
import { decodeFile } from '../../core/files/text-file.ts';
import { addGames, emptyProfile, oneGame, type Profile, type Winner } from '../../core/profile.ts';
import type { Level } from '../../core/solver/types.ts';
import { printable } from '../../core/words.ts';
import { Failure } from '../failure.ts';
import { loadSmallFile } from '../io/input.ts';
import { existingPathFor } from './paths.ts';
import { readIfThere, updateFile } from './shared-file.ts';

export interface FinishedGame {
  winner: Winner;
  computer: Level | null;
}

/** `stored` is what the file held when this console last read it. */
export interface ProfileFile {
  path: string;
  stored: Profile;
}

export function withGames(profile: Profile, games: readonly FinishedGame[]): Profile {
  return games.reduce((sum, { winner, computer }) => addGames(sum, oneGame(winner), computer), profile);
}

/** A missing file counts as a profile with no games. */
export async function loadProfile(name: string): Promise<ProfileFile> {
  const path = existingPathFor(name);
  return { path, stored: existsSync(path) ? await loadSmallFile(path, parseProfile) : emptyProfile() };
}

/** Adds games to what the file holds now, which another console may have changed. */
export async function addGamesTo({ path }: ProfileFile, games: readonly FinishedGame[]): Promise<ProfileFile> {
  const content = await updateFile(path, (old) =>
    withGamesInPlace(old ?? Buffer.from(makeProfile(emptyProfile())), games),
  );
  return { path, stored: parseProfile(decodeFile(content)) };
}

/** Writes the totals of `source`, plus `games`, to `path` in the Java program's format. */
export async function saveProfileAs(
  path: string,
  source: ProfileFile | null,
  games: readonly FinishedGame[],
): Promise<ProfileFile> {
  let stored = source?.stored ?? emptyProfile();
  let bytes: Buffer | null = null;
  try {
    const newest = source && (await readIfThere(source.path));
    if (newest) [stored, bytes] = [parseProfile(decodeFile(newest)), newest];
  } catch {
    // The source file has been damaged, so use the totals that were last read from it.
  }
  stored = withGames(stored, games);

  // A name in an unknown encoding was decoded with replacement characters. To keep it, copy the source's own bytes.
  const isGarbled = profileNotice(stored) !== null;
  await updateFile(path, (old) => {
    if (isGarbled && bytes) return withGamesInPlace(bytes, games);
    if (isGarbled && old) throw new Failure(`Cannot replace ${printable(path)}, as a name would be damaged.`);
    return Buffer.from(makeProfile(stored));
  });
  return { path, stored };
}

/**
 * Changes only the counts, and keeps every other byte. A file that is not Unicode is handled as Latin-1, which maps
 * each byte to a character and back, whatever the real encoding is. Node decodes only little-endian UTF-16, so the
 * bytes of a big-endian file are swapped before and after.
 */
function withGamesInPlace(bytes: Buffer, games: readonly FinishedGame[]): Buffer {
  const byteOrderMark = bytes.toString('hex', 0, 2);
  const encoding = byteOrderMark === 'fffe' || byteOrderMark === 'feff' ? 'utf16le' : isUtf8(bytes) ? 'utf8' : 'latin1';
  const swapIfBigEndian = (given: Buffer): Buffer =>
    byteOrderMark === 'feff' ? Buffer.from(given.subarray(0, given.length - (given.length % 2))).swap16() : given;
  const edited = editProfile(
    decodeFile(bytes),
    (old) => withGames(old, games),
    swapIfBigEndian(bytes).toString(encoding),
  );
  return swapIfBigEndian(Buffer.from(edited, encoding));
}
