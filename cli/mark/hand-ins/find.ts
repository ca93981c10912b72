/**
 * Turns the paths on the command line into hand-ins. A path may be one hand-in, a whole class, or one file or folder of
 * a "download": a class's work as exported by a learning platform such as Moodle.
 */
import { existsSync, statSync } from 'node:fs';
import { basename, join, normalize, resolve } from 'node:path';
import {
  type ClassFiles,
  countBy,
  findDownload,
  groupByStudent,
  mayMatchByChance,
  type StudentFiles,
} from '../../../core/exercise/class.ts';
import { type Platform, readReceipt } from '../../../core/exercise/platforms.ts';
import { decodeText } from '../../../core/text/decode.ts';
import { printable } from '../../../core/words.ts';
import { Failure, withFileErrors } from '../../failure.ts';
import { fileEntry, isZip, type ListedFile, listFolder, listZip, PLACEHOLDER, readEntry } from './entries.ts';

export interface Student {
  name: string;
  id: string | null;
  /** Null where the platform does not say. */
  late: boolean | null;
}

export interface HandIn {
  /** The student's name, or the path's base name if the hand-in is not part of a class. */
  name: string;
  /** The name as it is shown. If two hand-ins share a name, the label adds an id or a path. */
  label: string;
  /** The path on the command line that this hand-in came from. */
  path: string;
  entries: ListedFile[];
  /** Why the hand-in cannot be marked, if that is known before it is unpacked. */
  problem: string | null;
  /** Null unless the hand-in is part of a class. */
  student: Student | null;
  platform: Platform['name'] | null;
  studentNumber?: string;
  feedbackPath?: string;
}

export interface FoundHandIns {
  handIns: HandIn[];
  classes: { platform: Platform['name'] | null; students: number }[];
  /** The entries of a download that belong to nobody. */
  strays: string[];
}

/** The files at one path of the command line. */
interface Listing {
  path: string;
  isFolder: boolean;
  /** The files in the folder or zip. For any other file, this holds just that file. */
  entries: ListedFile[];
  problem: string | null;
}

const MAX_RECEIPT_BYTES = 1024 ** 2;

const baseNameOf = (path: string): string => basename(resolve(path));
const pathsOf = (entries: ListedFile[]): string[] => entries.map(({ path }) => path);

/** Whether this is a folder of tests from `exercise kit`. If it also has a program, it is a hand-in with tests. */
function isKit(path: string, entries: ListedFile[]): boolean {
  return (
    existsSync(join(path, 'data', 'secret')) && entries.every((entry) => /^data\/|\.(md|pdf|txt)$/i.test(entry.path))
  );
}

async function filesAt(path: string, isFolder: boolean): Promise<ListedFile[]> {
  if (isFolder) return listFolder(path);
  return isZip(path) ? (await listZip(path)).entries : [fileEntry(path)];
}

async function list(path: string): Promise<Listing> {
  try {
    return await withFileErrors('read', path, async () => {
      const isFolder = statSync(path).isDirectory();
      const entries = await filesAt(path, isFolder);
      if (isFolder && isKit(path, entries)) {
        throw new Failure(`${printable(path)} is a kit, not a hand-in. To mark with its tests, put --tests before it.`);
      }
      return { path, isFolder, entries, problem: null };
    });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { path, isFolder: false, entries: [], problem: error.message };
  }
}

/** Puts the folder's name before each file's path, because a platform may have put the student's name in it. */
function withOwnName({ path, isFolder, entries }: Listing): ListedFile[] {
  return isFolder
    ? entries.map((entry) => ({ ...entry, path: `${baseNameOf(path)}/${entry.path}` }))
    : [fileEntry(path)];
}

function problemOf({ attempts, files, hasTypedText }: StudentFiles): string | null {
  if (attempts === 'unordered')
    return 'There are several attempts, and their dates cannot be read, so the latest is not known.';
  if (files.length > 0) return null;
  if (hasTypedText) return 'It is only text that was typed into the platform, with no file.';
  return attempts === 'several' ? 'The latest attempt has no file. An earlier one may have.' : 'It has no file.';
}

/**
 * A receipt is Blackboard's record of an attempt, and gives the student's full name and username. If it cannot be read,
 * the name and username are taken from the file names.
 */
async function textOfReceipt(receipt: ListedFile | undefined): Promise<string> {
  if (!receipt || receipt.refusal || receipt.size > MAX_RECEIPT_BYTES) return '';
  return readEntry(receipt).then(decodeText, () => '');
}

/** A class's files, grouped by student. Each `source` in `grouped` is the `path` of one of the `entries`. */
interface ListedClass {
  grouped: ClassFiles;
  entries: ListedFile[];
}

async function addClass(found: FoundHandIns, path: string, { grouped, entries }: ListedClass): Promise<void> {
  const { platform, students, strays } = grouped;
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  for (const student of students) {
    const { name, id } = readReceipt(await textOfReceipt(byPath.get(student.receipt ?? ''))) ?? student;
    found.handIns.push({
      name,
      label: name,
      path,
      entries: student.files.flatMap(({ source, ...ownNames }) => {
        const entry = byPath.get(source);
        return entry ? [{ ...entry, ...ownNames }] : [];
      }),
      problem: problemOf(student),
      student: { name, id, late: student.late },
      platform,
      studentNumber: student.studentNumber,
      feedbackPath: student.feedbackPath,
    });
  }
  found.classes.push({ platform, students: students.length });
  found.strays.push(...strays.filter((stray) => basename(stray) !== PLACEHOLDER));
}

/** Hand-ins that share a name are told apart by their ids or their paths, as `ann/main.cpp` and `bob/main.cpp` are. */
function withLabels(handIns: HandIn[]): HandIn[] {
  const counts = countBy(handIns, ({ name }) => name);
  return handIns.map((handIn) => {
    const { name, path, student } = handIn;
    if (counts.get(name) === 1) return handIn;
    return { ...handIn, label: student ? `${name} (${student.id ?? baseNameOf(path)})` : normalize(path) };
  });
}

/** The class in one folder or zip, or null if the path is a single hand-in. */
function classIn(listing: Listing, isClass: boolean): ListedClass | null {
  const { path, isFolder, entries, problem } = listing;
  if (problem || !(isFolder || isZip(path))) return null;
  const download = findDownload(pathsOf(entries));
  if (download && !(isClass && mayMatchByChance(download))) return { grouped: download, entries };

  // GitHub Classroom is recognised by the name of the folder itself, such as `lab-3-submissions`.
  const named = isFolder ? withOwnName(listing) : [];
  const clones = findDownload(pathsOf(named));
  if (clones?.platform === 'GitHub Classroom') return { grouped: clones, entries: named };

  if (!isClass) return null;
  // If the path is a folder, the students are directly inside it. If it is a zip, they may all be one level down, and
  // `groupByStudent` looks for them.
  return { grouped: groupByStudent(pathsOf(entries), isFolder ? '' : undefined), entries };
}

/** Reassembles a download that the shell has split, as in `game-suite mark download/*`. Null for any other paths. */
function downloadMadeOf(listings: Listing[]): ListedClass | null {
  const entries = listings.flatMap(withOwnName);
  const download = findDownload(pathsOf(entries));
  if (!download || mayMatchByChance(download) || download.strays.length > entries.length / 2) return null;
  return { grouped: download, entries };
}

/** With `isClass` (`--class`), each folder or zip is taken for a class, even if it is not a platform's download. */
export async function findHandIns(paths: string[], isClass: boolean): Promise<FoundHandIns> {
  const found: FoundHandIns = { handIns: [], classes: [], strays: [] };
  const listings: Listing[] = [];
  for (const path of paths) listings.push(await list(path));
  const classes = listings.map((listing) => classIn(listing, isClass));

  const mayBeOneDownload = listings.every(({ problem }, at) => !problem && !classes[at]);
  const download = mayBeOneDownload ? downloadMadeOf(listings) : null;
  if (download) {
    await addClass(found, join(paths[0] ?? '', '..'), download);
  } else {
    for (const [at, { path, entries, problem }] of listings.entries()) {
      const listedClass = classes[at];
      const name = baseNameOf(path);
      if (listedClass) await addClass(found, path, listedClass);
      else found.handIns.push({ name, label: name, path, entries, problem, student: null, platform: null });
    }
  }
  return { ...found, handIns: withLabels(found.handIns) };
}
