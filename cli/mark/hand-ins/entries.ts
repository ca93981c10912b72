/** Lists the files of a folder or a zip alike. Nothing is read or unpacked until it is asked for. */
import { isUtf8 } from 'node:buffer';
import { createReadStream, lstatSync, readdirSync, statSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import yauzl from 'yauzl';
import { errorCode } from '../../../core/error-code.ts';
import { Refusal } from '../../../core/errors.ts';
import { grouped, quoted } from '../../../core/words.ts';

export interface FileEntry {
  /** With `/` between folders. */
  path: string;
  size: number;
  mode?: number;
  /** Why a hand-in with this entry is not marked. */
  refusal?: string;
  /** The name that a platform gave it, where that may be the student's own after all. */
  renamedTo?: string;
  open(): Promise<Readable>;
}

/** In a whole download. */
const MAX_ENTRIES = 200_000;
/** Folders that can hold thousands of files, and none of a student's own. */
const NEVER_LISTED = /^(\.git|\.vs|\.venv|site-packages|__pycache__)$/;
/** An empty folder is listed with a file of this name, so that a student who has nothing else is still seen. */
export const PLACEHOLDER = '.empty';

export const isZip = (path: string): boolean => /\.zip$/i.test(path);
export const leavesFolder = (path: string): boolean => /^\/|^[a-z]:|(^|\/)\.\.(\/|$)|\0/i.test(path);

const emptyEntry = (path: string): FileEntry => ({ path, size: 0, open: async () => Readable.from([]) });

function refuseIfTooMany(count: number): void {
  if (count > MAX_ENTRIES) throw new Refusal('unreadable', `it has over ${grouped(MAX_ENTRIES)} files`);
}

export function fileEntry(whole: string, path = basename(whole), stats = statSync(whole)): FileEntry {
  // A link or a device counts as an empty file, so that it leads nowhere.
  if (!stats.isFile()) return emptyEntry(path);
  return { path: path.normalize(), size: stats.size, mode: stats.mode, open: async () => createReadStream(whole) };
}

export function listFolder(folder: string, below = '', entries: FileEntry[] = []): FileEntry[] {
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

const [FILE_TYPE_BITS, LINK_TYPE] = [0o170000, 0o120000];

function refusalOf(entry: yauzl.Entry, path: string): string | undefined {
  const shown = quoted(path, 80);
  if (((entry.externalFileAttributes >>> 16) & FILE_TYPE_BITS) === LINK_TYPE)
    return `Its zip has a link, ${shown}, and is not opened.`;
  if (entry.isEncrypted()) return `Its zip needs a password for ${shown}.`;
  if (!entry.canDecodeFileData()) return `Its zip has packed ${shown} in a way that cannot be unpacked here.`;
  return leavesFolder(path) ? describeEscape(path) : undefined;
}

export const describeEscape = (path: string): string =>
  `It has a path that leaves its folder, ${quoted(path, 120)}, and is not opened.`;

/** Throws a `Refusal` if the file is not a zip. The entries can be read until `close` is called. */
export async function listZip(file: string): Promise<{ entries: FileEntry[]; close(): void }> {
  let zip: yauzl.ZipFile | undefined;
  try {
    // The library would refuse the whole zip for one bad name, so names are decoded and checked here.
    const opened = await yauzl.openPromise(file, { autoClose: false, decodeStrings: false });
    zip = opened;
    refuseIfTooMany(opened.entryCount);
    const entries: FileEntry[] = [];
    const folders = new Set<string>();
    for await (const entry of opened.eachEntry()) {
      const path = nameOf(entry).replace(/^(\.\/)+/, '');
      if (path.endsWith('/')) folders.add(path.slice(0, -1));
      else if (path)
        entries.push({
          path,
          size: entry.uncompressedSize,
          mode: entry.externalFileAttributes >>> 16,
          refusal: refusalOf(entry, path),
          open: () => opened.openReadStreamPromise(entry),
        });
    }
    for (const path of [...folders, ...entries.map((entry) => entry.path)]) {
      for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) folders.delete(path.slice(0, end));
    }
    const emptyFolders = [...folders].map((folder) => emptyEntry(`${folder}/${PLACEHOLDER}`));
    return { entries: [...entries, ...emptyFolders], close: () => opened.close() };
  } catch (error) {
    zip?.close();
    if (errorCode(error) || error instanceof Refusal) throw error;
    throw new Refusal('unreadable', 'it is not a zip, or it is damaged');
  }
}

export async function readEntry(entry: FileEntry): Promise<Buffer> {
  return buffer(await entry.open());
}
