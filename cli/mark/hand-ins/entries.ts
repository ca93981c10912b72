/** Lists the files of a folder or a zip, in one form for both. A file's content is read only when it is opened. */
import { isUtf8 } from 'node:buffer';
import { constants, createReadStream, lstatSync, readdirSync, statSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import yauzl from 'yauzl';
import { errorCode } from '../../../core/error-code.ts';
import { Refusal } from '../../../core/errors.ts';
import { grouped, quoted } from '../../../core/words.ts';

export interface ListedFile {
  /** The path within the folder or zip, with `/` between folders. */
  path: string;
  size: number;
  mode?: number;
  /** Set if the file is unsafe or unreadable. It says why, and the hand-in that has the file is not marked. */
  refusal?: string;
  /** See `ParsedPath.renamedTo`. */
  renamedTo?: string;
  open(): Promise<Readable>;
}

/** The most files that a whole download may have. */
const MAX_ENTRIES = 200_000;
/** These folders can hold thousands of files, none of which a student wrote. */
const NEVER_LISTED = /^(\.git|\.vs|\.venv|site-packages|__pycache__)$/;
/**
 * An empty folder is listed as if it held a file of this name, so that a student with an empty folder still gets a row.
 */
export const PLACEHOLDER = '.empty';

export const isZip = (path: string): boolean => /\.zip$/i.test(path);
export const leavesFolder = (path: string): boolean => /^\/|^[a-z]:|(^|\/)\.\.(\/|$)|\0/i.test(path);

const emptyEntry = (path: string): ListedFile => ({ path, size: 0, open: async () => Readable.from([]) });

function refuseIfTooMany(count: number): void {
  if (count > MAX_ENTRIES) throw new Refusal('unreadable', `it has over ${grouped(MAX_ENTRIES)} files`);
}

export function fileEntry(whole: string, path = basename(whole), stats = statSync(whole)): ListedFile {
  // A link or a device is listed as an empty file, so that a hand-in cannot make the marker read anything outside it.
  if (!stats.isFile()) return emptyEntry(path);
  return { path: path.normalize(), size: stats.size, mode: stats.mode, open: async () => createReadStream(whole) };
}

export function listFolder(folder: string, below = '', entries: ListedFile[] = []): ListedFile[] {
  const names = readdirSync(join(folder, below)).filter((name) => !NEVER_LISTED.test(name));
  if (names.length === 0) entries.push(emptyEntry(posix.join(below, PLACEHOLDER)));
  for (const name of names.sort()) {
    const path = posix.join(below, name);
    try {
      const stats = lstatSync(join(folder, path));
      if (stats.isDirectory()) listFolder(folder, path, entries);
      else entries.push(fileEntry(join(folder, path), path, stats));
    } catch (error) {
      if (!errorCode(error)) throw error;
      entries.push({ ...emptyEntry(path), refusal: `${quoted(path, 80)} cannot be read (${errorCode(error)}).` });
    }
    refuseIfTooMany(entries.length);
  }
  return entries;
}

/** macOS and Linux write names in UTF-8 without setting the flag that says so. */
function nameOf({ generalPurposeBitFlag: flags, fileNameRaw, extraFields }: yauzl.Entry): string {
  const UTF8_FLAG = 0x800;
  return yauzl
    .getFileNameLowLevel(isUtf8(fileNameRaw) ? flags | UTF8_FLAG : flags, fileNameRaw, extraFields, false)
    .normalize();
}

/** A zip keeps a file's Unix mode in the upper 16 bits of its attributes. */
const modeOf = (entry: yauzl.Entry): number => entry.externalFileAttributes >>> 16;
const isLink = (entry: yauzl.Entry): boolean => (modeOf(entry) & constants.S_IFMT) === constants.S_IFLNK;

function refusalOf(entry: yauzl.Entry, path: string): string | undefined {
  const shown = quoted(path, 80);
  if (isLink(entry)) return `Its zip has a link, ${shown}, and is not opened.`;
  if (entry.isEncrypted()) return `Its zip needs a password for ${shown}.`;
  if (!entry.canDecodeFileData()) return `Its zip has packed ${shown} in a way that cannot be unpacked here.`;
  return leavesFolder(path) ? describeEscape(path) : undefined;
}

export const describeEscape = (path: string): string =>
  `It has a path that leaves its folder, ${quoted(path, 120)}, and is not opened.`;

/** The `folders` that hold neither a file nor another folder. */
function emptyFoldersOf(folders: string[], files: ListedFile[]): string[] {
  const empty = new Set(folders);
  for (const path of [...folders, ...files.map((file) => file.path)]) {
    for (const slash of path.matchAll(/\//g)) empty.delete(path.slice(0, slash.index));
  }
  return [...empty];
}

/** Throws a `Refusal` if the file is not a zip. The entries can be read until `close` is called. */
export async function listZip(file: string): Promise<{ entries: ListedFile[]; close(): void }> {
  let zip: yauzl.ZipFile | undefined;
  try {
    // The library would refuse the whole zip for one bad name, so names are decoded and checked here.
    const opened = await yauzl.openPromise(file, { autoClose: false, decodeStrings: false });
    zip = opened;
    refuseIfTooMany(opened.entryCount);
    const entries: ListedFile[] = [];
    const folders: string[] = [];
    for await (const entry of opened.eachEntry()) {
      const path = nameOf(entry).replace(/^(\.\/)+/, '');
      if (path.endsWith('/')) folders.push(path.slice(0, -1));
      else if (path)
        entries.push({
          path,
          size: entry.uncompressedSize,
          mode: modeOf(entry),
          refusal: refusalOf(entry, path),
          open: () => opened.openReadStreamPromise(entry),
        });
    }
    const placeholders = emptyFoldersOf(folders, entries).map((folder) => emptyEntry(`${folder}/${PLACEHOLDER}`));
    return { entries: [...entries, ...placeholders], close: () => opened.close() };
  } catch (error) {
    zip?.close();
    if (errorCode(error) || error instanceof Refusal) throw error;
    throw new Refusal('unreadable', 'it is not a zip, or it is damaged');
  }
}

export async function readEntry(entry: ListedFile): Promise<Buffer> {
  return buffer(await entry.open());
}
