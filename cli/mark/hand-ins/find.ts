/** From the paths that the teacher has named to one hand-in for each student. */
import { existsSync, statSync } from 'node:fs';
import { basename, join, normalize, resolve } from 'node:path';
import { type ClassFiles, findDownload, groupByStudent, type StudentFiles } from '../../../core/exercise/class.ts';
import { type Platform, readReceipt } from '../../../core/exercise/platforms.ts';
import { decodeText } from '../../../core/text/decode.ts';
import { printable } from '../../../core/words.ts';
import { Failure, withFileErrors } from '../../failure.ts';
import { type FileEntry, fileEntry, isZip, listFolder, listZip, PLACEHOLDER, readEntry } from './entries.ts';

export interface Student {
  name: string;
  id: string | null;
  /** Null where the platform does not say. */
  late: boolean | null;
}

export interface HandIn {
  /** The student's, or the base name of the path. */
  name: string;
  /** The name, with more where two hand-ins share one. */
  label: string;
  /** As the teacher named it. */
  path: string;
  entries: FileEntry[];
  /** Why it cannot be marked, where that is known before it is opened. */
  problem: string | null;
  /** Null unless it is from a class. */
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

interface Listing {
  path: string;
  isFolder: boolean;
  /** A plain file is its own one entry. */
  entries: FileEntry[];
  problem: string | null;
}

const MAX_RECEIPT_BYTES = 1024 ** 2;

const baseNameOf = (path: string): string => basename(resolve(path));
const pathsOf = (entries: FileEntry[]): string[] => entries.map(({ path }) => path);

/** Whether it has secret tests, and nothing beside them but documents. A student may hand in tests with a program. */
function isKit(path: string, entries: FileEntry[]): boolean {
  return (
    existsSync(join(path, 'data', 'secret')) && entries.every((entry) => /^data\/|\.(md|pdf|txt)$/i.test(entry.path))
  );
}

async function list(path: string): Promise<Listing> {
  try {
    return await withFileErrors('read', path, async () => {
      const isFolder = statSync(path).isDirectory();
      const entries = isFolder ? listFolder(path) : isZip(path) ? (await listZip(path)).entries : [fileEntry(path)];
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

/** The entries as they are seen from the folder above, where the name of a folder or a zip may be a platform's. */
function seenFromAbove({ path, isFolder, entries }: Listing): FileEntry[] {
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

async function addClass(
  found: FoundHandIns,
  path: string,
  entries: FileEntry[],
  { platform, students, strays }: ClassFiles,
): Promise<void> {
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  for (const each of students) {
    const receipt = byPath.get(each.receipt ?? '');
    const isReadable = receipt && !receipt.refusal && receipt.size <= MAX_RECEIPT_BYTES;
    const receiptText = isReadable ? await readEntry(receipt).then(decodeText, () => '') : '';
    const { name, id } = readReceipt(receiptText) ?? each;
    found.handIns.push({
      name,
      label: name,
      path,
      entries: each.files.flatMap(({ source, ...own }) => {
        const entry = byPath.get(source);
        return entry ? [{ ...entry, ...own }] : [];
      }),
      problem: problemOf(each),
      student: { name, id, late: each.late },
      platform,
      studentNumber: each.studentNumber,
      feedbackPath: each.feedbackPath,
    });
  }
  found.classes.push({ platform, students: students.length });
  found.strays.push(...strays.filter((stray) => basename(stray) !== PLACEHOLDER));
}

/** Two with one name are told apart by their ids or their paths, as `ann/main.cpp` and `bob/main.cpp` are. */
function withLabels(handIns: HandIn[]): HandIn[] {
  const counts = new Map<string, number>();
  for (const { name } of handIns) counts.set(name, (counts.get(name) ?? 0) + 1);
  return handIns.map((handIn) => {
    const { name, path, student } = handIn;
    if (counts.get(name) === 1) return handIn;
    return { ...handIn, label: student ? `${name} (${student.id ?? baseNameOf(path)})` : normalize(path) };
  });
}

/** The class in one folder or zip, with the entries whose paths it speaks of. */
function classIn(listing: Listing, isClass: boolean): { entries: FileEntry[]; files: ClassFiles } | null {
  const { path, isFolder, entries, problem } = listing;
  if (problem || !(isFolder || isZip(path))) return null;
  const download = findDownload(pathsOf(entries));
  if (download) return { entries, files: download };
  const above = isFolder ? seenFromAbove(listing) : [];
  const clones = findDownload(pathsOf(above));
  if (clones?.platform === 'GitHub Classroom') return { entries: above, files: clones };
  return isClass ? { entries, files: groupByStudent(pathsOf(entries), isFolder ? '' : undefined) } : null;
}

/** `isClass` says that each folder or zip has an entry for each student, even if no platform has named them. */
export async function findHandIns(paths: string[], isClass: boolean): Promise<FoundHandIns> {
  const found: FoundHandIns = { handIns: [], classes: [], strays: [] };
  const listings: Listing[] = [];
  for (const path of paths) listings.push(await list(path));
  const classes = listings.map((listing) => classIn(listing, isClass));

  // The paths may be the entries of one download, as the shell gives them for `download/*`.
  const areLoose = listings.every(({ problem }, at) => !problem && !classes[at]);
  const together = areLoose ? listings.flatMap(seenFromAbove) : [];
  const download = findDownload(pathsOf(together));
  // Names such as `lab_3_71_ann.py` and `lab_3_72_bo.py` look like two files of one student on Canvas.
  const isPlausible = download?.platform !== 'Canvas' || download.students.length > 1;
  if (download && isPlausible && download.strays.length <= together.length / 2) {
    await addClass(found, join(paths[0] ?? '', '..'), together, download);
    return { ...found, handIns: withLabels(found.handIns) };
  }

  for (const [at, { path, entries, problem }] of listings.entries()) {
    const inside = classes[at];
    const name = baseNameOf(path);
    if (inside) await addClass(found, path, inside.entries, inside.files);
    else found.handIns.push({ name, label: name, path, entries, problem, student: null, platform: null });
  }
  return { ...found, handIns: withLabels(found.handIns) };
}
