/** The rules for results files that the command and the bucket share: their names, and what a refused file gets. */
import type { BoardFileRefusal } from '../judge/problems.ts';

export const RESULTS_NAME = 'results.txt';
/** Where several board files share a folder, `boards.txt` gets its own results in `boards.txt.results.txt`. */
export const RESULTS_SUFFIX = `.${RESULTS_NAME}`;
/**
 * In the bucket, `boards.txt.read-as.txt` says how the file was read. This suffix must be no longer than
 * `RESULTS_SUFFIX`, so that a key which has room for the one has room for the other.
 */
export const READING_SUFFIX = '.read-as.txt';

/** The names of files that programs put in a folder for their own use. */
const SYSTEM_FILE_NAMES = [
  /^\./, // hidden files
  /^~\$|~$/, // the lock files and backups of editors
  /^(thumbs\.db|ehthumbs\.db|desktop\.ini|icon\r)$/i, // the folder settings of Windows and macOS
  /\.crdownload$/i, // unfinished downloads
  /^$|_\$folder\$$/i, // the objects that stand for folders in S3
];

/**
 * Whether a file holds results, whoever wrote them. Case is ignored, since on many disks `Results.txt` is that file.
 */
export function isResultsName(name: string): boolean {
  return /(^|\.)results(\.kept-[\da-f]{8})?\.txt$/i.test(name);
}

/** Whether a file that is found in a folder should be judged. */
export function isBoardFileName(name: string): boolean {
  const isReadingNote = /\.read-as(\.kept-[\da-f]{8})?\.txt$/i.test(name);
  const isSystemFile = SYSTEM_FILE_NAMES.some((pattern) => pattern.test(name));
  return !(isResultsName(name) || isReadingNote || isSystemFile);
}

/** Names the copy that `keepCopy` makes, such as `results.kept-1a2b3c4d.txt`. `hash` is in hex. */
export function keptName(name: string, hash: string): string {
  return name.replace(/(\.\w+)?$/, (extension) => `.kept-${hash.slice(0, 8)}${extension.toLowerCase()}`);
}

/** The operations that `keepCopy` needs from a disk or a bucket. */
export interface FileStore {
  /** Returns the hash of a file's content in hex, or null if there is no such file. */
  hashOf(name: string): Promise<string | null>;
  /** Fails if there is already a file at `to`. */
  copy(from: string, to: string): Promise<void>;
}

/**
 * A `results.txt` that the judge did not write may be someone's homework, so it is copied aside before it is replaced.
 * Returns the copy's name. The same content gets the same name, so a retry makes no second copy.
 */
export async function keepCopy(store: FileStore, name: string, hash: string): Promise<string> {
  // If the name is taken by other content, such as an earlier copy that someone has edited, the next number is tried.
  for (let number = Number.parseInt(hash.slice(0, 8), 16); ; number = (number + 1) % 2 ** 32) {
    const kept = keptName(name, number.toString(16).padStart(8, '0'));
    const earlier = await store.hashOf(kept);
    if (earlier === null) await store.copy(name, kept);
    if (earlier === null || earlier === hash) return kept;
  }
}

const ERROR_PREFIX = 'Error';

/**
 * The results file of a refused upload. It replaces any earlier results, so that nobody takes those for the new ones.
 */
export function errorResults(refusal: BoardFileRefusal, file: string): string {
  const lines = refusal.lines(file).map((line) => `${ERROR_PREFIX}: ${line}\n`);
  return lines.join('');
}

/** Whether a results file that begins with `start` came from `errorResults`. */
export function isErrorResults(start: string): boolean {
  return start.startsWith(ERROR_PREFIX);
}
