/** Reads what matters of a hand-in: its sources, and the small files that a program may need beside them. */
import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { basename, extname, join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { errorCode } from '../../../core/error-code.ts';
import { Refusal } from '../../../core/errors.ts';
import { readBoardFile } from '../../../core/exercise/board-file.ts';
import { isResultsName } from '../../../core/files/results-names.ts';
import { BoardFileRefusal } from '../../../core/judge/problems.ts';
import { decodeText } from '../../../core/text/decode.ts';
import { grouped, quoted } from '../../../core/words.ts';
import { isSource, otherLanguageOf } from '../languages/index.ts';
import { type SourceFile, stemOf } from '../languages/language.ts';
import { NeedsReview } from '../needs-review.ts';
import type { FileContent } from '../sandbox/files.ts';
import { describeEscape, type FileEntry, isZip, leavesFolder, listZip, readEntry } from './entries.ts';

export interface UnpackedHandIn {
  /** In the languages that `mark` knows. Each is decoded, as Windows editors save in forms on which compilers differ. */
  sources: SourceFile[];
  otherFiles: FileContent[];
  /** The paths of the student's own board files, which are left out. A program may open one of them by name. */
  boardFiles: string[];
  /** Of everything that was handed in, but for clutter. */
  paths: string[];
  /** The same for two hand-ins whose source files have the same text, whatever their names. Null if it has none. */
  fingerprint: string | null;
}

const MiB = 1024 ** 2;
/** For a whole hand-in, with its zips unpacked. */
const MAX_FILES = 10_000;
const MAX_UNPACKED_BYTES = 512 * MiB;
const MAX_ZIP_DEPTH = 3;
const MAX_SOURCE_BYTES = MiB / 4;
const MAX_SOURCES = { files: 300, bytes: 4 * MiB };
/** Of the other files, the smallest are copied until one of these is reached. */
const MAX_OTHER_FILES = { files: 300, bytes: 2 * MiB };
const MAX_OTHER_FILES_FOR_COMMANDS = { files: 1000, bytes: 16 * MiB };

/** What editors, archivers and build tools leave in a project's folder. */
const CLUTTER = /(^|\/)(\.[^/]*|__MACOSX|__pycache__|v?env|site-packages|CMakeFiles|cmake-build-[^/]*)(\/|$)/;
const LIBRARY = /(^|\/)node_modules\//;
/** What compilers make. Only a teacher's own commands could use it. */
const BUILT = /\.(o|obj|exe|dll|class|jar|pdb|ilk|idb|i?pch|tlog|sdf|db|pyc)$/i;
const DATA = /(^|\/)[^./]+$|\.(txt|in|dat|data|csv|text|inp|input|ttt)$/i;

/** Puts the entries of each zip in its place. `use` may read them, and the zips are closed afterwards. */
async function withZipsOpened<T>(
  entries: FileEntry[],
  folder: string,
  use: (entries: FileEntry[]) => Promise<T>,
): Promise<T> {
  const closers: (() => void)[] = [];
  const files: FileEntry[] = [];
  let [count, bytes] = [0, 0];

  async function add(all: FileEntry[], prefix: string, depth: number): Promise<void> {
    const escaping = all.find(({ path }) => leavesFolder(path));
    if (escaping) throw new NeedsReview(describeEscape(escaping.path));
    const kept = all.filter(({ path }) => !CLUTTER.test(path) && !/node_modules\/\.bin\//.test(path));
    for (const entry of kept) {
      if (entry.refusal) throw new NeedsReview(entry.refusal);
      bytes += entry.size;
      if (++count > MAX_FILES || bytes > MAX_UNPACKED_BYTES) {
        throw new NeedsReview(
          `It unpacks to more than ${grouped(MAX_FILES)} files or ${MAX_UNPACKED_BYTES / MiB} MiB, and is not opened.`,
        );
      }
    }
    for (const entry of kept) {
      const path = posix.join(prefix, entry.path);
      if (!isZip(path)) files.push({ ...entry, path });
      else if (depth === MAX_ZIP_DEPTH)
        throw new NeedsReview(`It has zips more than ${MAX_ZIP_DEPTH} deep, and is not opened.`);
      else {
        const copy = join(folder, `${closers.length}.zip`);
        await withDamageNamed(entry, async () =>
          pipeline(await entry.open(), createWriteStream(copy, { mode: 0o600 })),
        );
        const zip = await withDamageNamed(entry, () => listZip(copy));
        closers.push(zip.close);
        await add(zip.entries, kept.length === 1 ? prefix : path.slice(0, -'.zip'.length), depth + 1);
      }
    }
  }

  try {
    await add(entries, '', 0);
    return await use(files);
  } finally {
    for (const close of closers) close();
  }
}

async function withDamageNamed<T>({ path }: FileEntry, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    // The system's own errors, such as a full disk, have a code that starts with E. Those of a damaged zip have not.
    if (errorCode(error).startsWith('E')) throw error;
    throw new NeedsReview(
      `${quoted(path, 80)} cannot be read: ${error instanceof Refusal ? error.message : 'its zip is damaged'}.`,
    );
  }
}

/** Notepad adds `.txt` to a name, and Windows hides that. */
function withoutHiddenEnding(entry: FileEntry, paths: Set<string>): FileEntry {
  const path = entry.path.replace(/\.txt$/i, '');
  return isSource(path) && !paths.has(path) ? { ...entry, path } : entry;
}

function smallest(entries: FileEntry[], limit: { files: number; bytes: number }): FileEntry[] {
  let bytes = 0;
  const byWorth = entries.toSorted(
    (a, b) => Number(BUILT.test(a.path)) - Number(BUILT.test(b.path)) || a.size - b.size,
  );
  return byWorth.slice(0, limit.files).filter(({ size }) => {
    bytes += size;
    return bytes <= limit.bytes;
  });
}

async function hasBoards(bytes: Uint8Array): Promise<boolean> {
  try {
    return (await readBoardFile(bytes)).boards.length > 0;
  } catch (error) {
    if (error instanceof BoardFileRefusal || error instanceof Refusal) return false;
    throw error;
  }
}

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex');

async function read(all: FileEntry[], hasCommands: boolean): Promise<UnpackedHandIn> {
  const paths = new Set(all.map(({ path }) => path));
  const entries = all.map((entry) => withoutHiddenEnding(entry, paths));
  const isOwnSource = ({ path, size }: FileEntry): boolean =>
    isSource(path) && !LIBRARY.test(path) && size <= MAX_SOURCE_BYTES;
  const sourceEntries = entries.filter(isOwnSource);
  if (smallest(sourceEntries, MAX_SOURCES).length < sourceEntries.length) {
    throw new NeedsReview(
      `It has over ${MAX_SOURCES.files} source files, or ${MAX_SOURCES.bytes / MiB} MiB of source.`,
    );
  }
  const readWhole = (entry: FileEntry): Promise<Buffer> => withDamageNamed(entry, () => readEntry(entry));
  const texts: [FileEntry, string][] = [];
  for (const entry of sourceEntries) texts.push([entry, decodeText(await readWhole(entry))]);
  // A name such as `board-2.h` is the student's own, and not the platform's, if the code uses it.
  const nameOf = ({ path, renamedTo }: FileEntry): string =>
    renamedTo && stemOf(renamedTo) !== stemOf(path) && texts.some(([, text]) => text.includes(basename(renamedTo)))
      ? renamedTo
      : path;
  const sources = texts
    .map(([entry, text]) => ({ path: nameOf(entry), text }))
    .filter(({ text }) => text.trim() !== '');

  const project: UnpackedHandIn = {
    sources,
    otherFiles: [],
    boardFiles: [],
    paths: entries.map(({ path }) => path),
    fingerprint: null,
  };
  const hashes = sources.map(({ text }) => hashOf(text));
  // The results of the student's own runs must not pass for those of a test.
  const others = entries.filter(({ path }) => !isResultsName(basename(path)) && (hasCommands || !BUILT.test(path)));
  const sourcePaths = new Set(sources.map(({ path }) => path));
  const rest = others.filter((entry) => !sourcePaths.has(nameOf(entry)));
  for (const entry of smallest(rest, hasCommands ? MAX_OTHER_FILES_FOR_COMMANDS : MAX_OTHER_FILES)) {
    const [path, bytes] = [nameOf(entry), await readWhole(entry)];
    if (otherLanguageOf(path)) hashes.push(hashOf(decodeText(bytes)));
    if (DATA.test(path) && (await hasBoards(bytes))) project.boardFiles.push(path);
    else if (extname(path) !== '.txt' || !/^([XO] wins|Draw)\s/i.test(decodeText(bytes.subarray(0, 32)))) {
      project.otherFiles.push({ path, bytes, mode: ((entry.mode ?? 0) & 0o111) | 0o644 });
    }
  }
  return { ...project, fingerprint: hashes.length > 0 ? hashOf([...new Set(hashes)].sort().join()) : null };
}

/** `folder` is for copies of the zips inside. `hasCommands` says that the teacher's own commands may need any file. */
export function unpack(entries: FileEntry[], folder: string, hasCommands: boolean): Promise<UnpackedHandIn> {
  return withZipsOpened(entries, folder, (files) => read(files, hasCommands));
}
