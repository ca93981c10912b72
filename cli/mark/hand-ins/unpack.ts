/** Reads a hand-in into memory: its source files, and the small files that a program may need beside them. */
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
import { DATA_FILE } from '../file-names.ts';
import { isSource, otherLanguageOf } from '../languages/index.ts';
import { type SourceFile, stemOf } from '../languages/language.ts';
import { NeedsReview } from '../needs-review.ts';
import type { FileContent } from '../sandbox/files.ts';
import { describeEscape, isZip, type ListedFile, leavesFolder, listZip, readEntry } from './entries.ts';

export interface UnpackedHandIn {
  /**
   * The source files in the languages that the marker knows. They are decoded, as Windows editors may save in UTF-16.
   */
  sources: SourceFile[];
  otherFiles: FileContent[];
  /** The student's own board files. In a run, a test's boards are normally put in their place. */
  boardFiles: FileContent[];
  /** The path of every file that was handed in, except for `CLUTTER`. */
  paths: string[];
  /**
   * A hash of the source code, in any language. Identical hand-ins share it, whatever their files are called. It is
   * null if there is no source code.
   */
  fingerprint: string | null;
}

const MiB = 1024 ** 2;
/** These two limits apply to a whole hand-in, with its zips unpacked. */
const MAX_FILES = 10_000;
const MAX_UNPACKED_BYTES = 512 * MiB;
const MAX_ZIP_DEPTH = 3;
const MAX_SOURCE_BYTES = MiB / 4;
const MAX_SOURCES = { files: 300, bytes: 4 * MiB };
/** The other files are copied, smallest first, up to these limits. They are higher with `--build` and `--run`. */
const MAX_OTHER_FILES = { files: 300, bytes: 2 * MiB };
const MAX_OTHER_FILES_FOR_COMMANDS = { files: 1000, bytes: 16 * MiB };

/** What editors, archivers and build tools leave in a project's folder. */
const CLUTTER = /(^|\/)(\.[^/]*|__MACOSX|__pycache__|v?env|site-packages|CMakeFiles|cmake-build-[^/]*)(\/|$)/;
const LIBRARY = /(^|\/)node_modules\//;
/** Files that compilers produce. The marker builds from source, so only `--run` could have a use for them. */
const BUILD_OUTPUT = /\.(o|obj|exe|dll|class|jar|pdb|ilk|idb|i?pch|tlog|sdf|db|pyc)$/i;
const mayHoldBoards = (path: string): boolean => DATA_FILE.test(path) || extname(path) === '';

/** Calls `use` with each zip replaced by its files, and then closes the zips. `folder` is for temporary files. */
async function withZipsOpened<T>(
  entries: ListedFile[],
  folder: string,
  use: (entries: ListedFile[]) => Promise<T>,
): Promise<T> {
  const closers: (() => void)[] = [];
  const files: ListedFile[] = [];
  let count = 0;
  let bytes = 0;

  async function add(all: ListedFile[], prefix: string, depth: number): Promise<void> {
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
      if (isZip(path)) {
        // `a.zip` is unpacked into a folder `a`, unless it is the only file, which needs no folder of its own.
        await addZip(entry, kept.length === 1 ? prefix : path.slice(0, -'.zip'.length), depth);
      } else {
        files.push({ ...entry, path });
      }
    }
  }

  async function addZip(entry: ListedFile, prefix: string, depth: number): Promise<void> {
    if (depth === MAX_ZIP_DEPTH)
      throw new NeedsReview(`It has zips more than ${MAX_ZIP_DEPTH} deep, and is not opened.`);
    // Reading a zip needs random access, which a stream out of another zip does not give.
    const copy = join(folder, `${closers.length}.zip`);
    await withZipErrors(entry, async () => pipeline(await entry.open(), createWriteStream(copy, { mode: 0o600 })));
    const zip = await withZipErrors(entry, () => listZip(copy));
    closers.push(zip.close);
    await add(zip.entries, prefix, depth + 1);
  }

  try {
    await add(entries, '', 0);
    return await use(files);
  } finally {
    for (const close of closers) close();
  }
}

/** Turns the error from a damaged zip into a `NeedsReview` that names the file. */
async function withZipErrors<T>({ path }: ListedFile, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    // The system's own errors, such as a full disk, have a code that starts with E. A damaged zip's errors do not.
    if (errorCode(error).startsWith('E')) throw error;
    throw new NeedsReview(
      `${quoted(path, 80)} cannot be read: ${error instanceof Refusal ? error.message : 'its zip is damaged'}.`,
    );
  }
}

/** Notepad saves `main.py` as `main.py.txt`, and Windows hides the `.txt`, so the student never sees it. */
function withoutHiddenExtension(entry: ListedFile, paths: Set<string>): ListedFile {
  const path = entry.path.replace(/\.txt$/i, '');
  return isSource(path) && !paths.has(path) ? { ...entry, path } : entry;
}

/** The smallest files that together stay within the limit. Build output is taken last, whatever its size. */
function smallestWithin(entries: ListedFile[], limit: { files: number; bytes: number }): ListedFile[] {
  let bytes = 0;
  const sorted = entries.toSorted(
    (a, b) => Number(BUILD_OUTPUT.test(a.path)) - Number(BUILD_OUTPUT.test(b.path)) || a.size - b.size,
  );
  return sorted.slice(0, limit.files).filter(({ size }) => {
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

const readContent = (entry: ListedFile): Promise<Buffer> => withZipErrors(entry, () => readEntry(entry));

/** Whether a file holds results from one of the student's own runs, under a name such as `output.txt`. */
function holdsOldResults(path: string, bytes: Uint8Array): boolean {
  return extname(path) === '.txt' && /^([XO] wins|Draw)\s/i.test(decodeText(bytes.subarray(0, 32)));
}

async function readSourceTexts(entries: ListedFile[]): Promise<Map<ListedFile, string>> {
  const sources = entries.filter(({ path, size }) => isSource(path) && !LIBRARY.test(path) && size <= MAX_SOURCE_BYTES);
  if (smallestWithin(sources, MAX_SOURCES).length < sources.length) {
    throw new NeedsReview(
      `It has over ${MAX_SOURCES.files} source files, or ${MAX_SOURCES.bytes / MiB} MiB of source.`,
    );
  }
  const texts = new Map<ListedFile, string>();
  for (const entry of sources) texts.set(entry, decodeText(await readContent(entry)));
  return texts;
}

/** Undoes Canvas's renaming of `board.h` to `board-2.h`, unless the code itself mentions `board-2.h`. */
function originalPath({ path, renamedTo }: ListedFile, code: string[]): string {
  if (!renamedTo || stemOf(renamedTo) === stemOf(path)) return path;
  return code.some((text) => text.includes(basename(renamedTo))) ? renamedTo : path;
}

function fingerprintOf(texts: string[]): string | null {
  if (texts.length === 0) return null;
  return hashOf([...new Set(texts.map(hashOf))].sort().join());
}

async function readFiles(all: ListedFile[], hasCommands: boolean): Promise<UnpackedHandIn> {
  const paths = new Set(all.map(({ path }) => path));
  const entries = all.map((entry) => withoutHiddenExtension(entry, paths));
  const sourceTexts = await readSourceTexts(entries);
  const code = [...sourceTexts.values()];
  const sources = [...sourceTexts]
    .map(([entry, text]) => ({ path: originalPath(entry, code), text }))
    .filter(({ text }) => text.trim() !== '');

  const sourcePaths = new Set(sources.map(({ path }) => path));
  const others = entries.filter((entry) => {
    // The results of the student's own runs are left out, so that they cannot pass for the results of a test.
    if (sourcePaths.has(originalPath(entry, code)) || isResultsName(basename(entry.path))) return false;
    return hasCommands || !BUILD_OUTPUT.test(entry.path);
  });
  const otherFiles: FileContent[] = [];
  const boardFiles: FileContent[] = [];
  const fingerprinted = sources.map(({ text }) => text);
  for (const entry of smallestWithin(others, hasCommands ? MAX_OTHER_FILES_FOR_COMMANDS : MAX_OTHER_FILES)) {
    const path = originalPath(entry, code);
    const bytes = await readContent(entry);
    const executableBits = (entry.mode ?? 0) & 0o111;
    if (otherLanguageOf(path)) fingerprinted.push(decodeText(bytes));
    if (mayHoldBoards(path) && (await hasBoards(bytes))) boardFiles.push({ path, bytes });
    else if (!holdsOldResults(path, bytes)) otherFiles.push({ path, bytes, mode: 0o644 | executableBits });
  }
  const fingerprint = fingerprintOf(fingerprinted);
  return { sources, otherFiles, boardFiles, paths: entries.map(({ path }) => path), fingerprint };
}

/**
 * `folder` is for temporary files. `hasCommands` says that `--run` was given, which may need any file of the hand-in.
 */
export function unpack(entries: ListedFile[], folder: string, hasCommands: boolean): Promise<UnpackedHandIn> {
  return withZipsOpened(entries, folder, (files) => readFiles(files, hasCommands));
}
