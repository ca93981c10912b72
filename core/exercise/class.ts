/** Groups the files of a class by student, from their paths alone. Paths are relative, with `/` between folders. */
import { type ParsedPath, PLATFORMS, type Platform } from './platforms.ts';

export interface StudentFile {
  /** The file's path in the download. */
  source: string;
  /** The file's path as the student had it. */
  path: string;
  /** See `ParsedPath.renamedTo`. */
  renamedTo?: string;
}

export interface StudentFiles extends Pick<ParsedPath, 'name' | 'id' | 'late' | 'studentNumber' | 'feedbackPath'> {
  /** The files of the latest attempt. */
  files: StudentFile[];
  /** The path in the download of the platform's receipt for that attempt. */
  receipt: string | null;
  hasTypedText: boolean;
  /** `unordered` means that there are several attempts, and that their dates cannot be read. */
  attempts: 'one' | 'several' | 'unordered';
}

export interface ClassFiles {
  /** Null for a folder with an entry for each student. */
  platform: Platform['name'] | null;
  students: StudentFiles[];
  /** The paths that belong to nobody. */
  strays: string[];
}

/** A file of the download, with what its path says. */
interface ParsedFile extends ParsedPath {
  source: string;
}

/** Files that archivers and file managers leave behind. */
const JUNK = /(^|\/)(__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/i;
/**
 * Programs, archives and results. The platform is recognised from these alone, because another file's name, such as
 * `screenshot_2026_12_01.png`, may fit a platform's pattern by chance.
 */
const STUDENT_WORK = /\.(c|cc|cpp|h|java|py|js|cs|zip)$|result[^/]*\.txt$/i;
/** Unpacking and repacking a download wraps it in extra folders. Up to this many are ignored. */
const MAX_WRAPPING_FOLDERS = 3;

export function countBy<T>(items: T[], keyOf: (item: T) => string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of items.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** For `a/b/c.py` this gives `a/b/c.py`, `b/c.py` and `c.py`. */
function withoutWrappingFolders(path: string): string[] {
  const parts = path.split('/');
  return parts.slice(0, MAX_WRAPPING_FOLDERS + 1).map((_, depth) => parts.slice(depth).join('/'));
}

/** Leaves out the paths that do not fit the platform's pattern. */
function parsePaths(platform: Platform, paths: string[]): ParsedFile[] {
  return [...new Set(paths)].flatMap((source) => {
    const parsed = withoutWrappingFolders(source).map(platform.parsePath).find(Boolean);
    return parsed ? [{ ...parsed, source }] : [];
  });
}

/** If `board.h` and `board-1.h` would both become `board.h`, each keeps the name that the platform gave it. */
function toStudentFiles(files: ParsedFile[]): StudentFile[] {
  const pathCounts = countBy(files, ({ path }) => path);
  return files.map(({ source, path, renamedTo }) => ({
    source,
    path: pathCounts.get(path) === 1 ? path : (renamedTo ?? path),
    renamedTo,
  }));
}

const attemptOf = ({ attempt = 0 }: ParsedFile): number => attempt;

function describeAttempts(files: ParsedFile[]): StudentFiles['attempts'] {
  const attempts = new Set(files.map(attemptOf));
  // Unreadable dates are all NaN, so attempts are told apart by each file's prefix, which holds the date as text.
  const prefixes = new Set(files.map(({ source, path }) => source.slice(0, -path.length)));
  if (attempts.has(Number.NaN) && prefixes.size > 1) return 'unordered';
  return attempts.size > 1 ? 'several' : 'one';
}

function toStudent(files: [ParsedFile, ...ParsedFile[]]): StudentFiles {
  const [{ name, id, late, studentNumber }] = files;
  const lastAttempt = Math.max(...new Set(files.map(attemptOf)));
  // Unlike `===`, `Object.is` finds NaN equal to NaN.
  const latest = files.filter((file) => Object.is(attemptOf(file), lastAttempt));
  return {
    name,
    id,
    late: latest.some((file) => file.late) || late,
    studentNumber,
    feedbackPath: latest.find((file) => file.feedbackPath)?.feedbackPath,
    files: toStudentFiles(latest.filter(({ kind }) => kind === 'file')),
    receipt: latest.find(({ kind }) => kind === 'receipt')?.source ?? null,
    hasTypedText: latest.some(({ kind }) => kind === 'text'),
    attempts: describeAttempts(files),
  };
}

function studentsOf(files: ParsedFile[]): StudentFiles[] {
  const byKey = new Map<string, [ParsedFile, ...ParsedFile[]]>();
  for (const file of files) {
    const group = byKey.get(file.key);
    if (group) group.push(file);
    else byKey.set(file.key, [file]);
  }
  return [...byKey.values()]
    .map(toStudent)
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }) || String(a.id).localeCompare(String(b.id)));
}

/** The folders that every path starts with, such as `7b/week 3/`. */
function commonFolder(paths: string[]): string {
  let common = paths[0]?.replace(/[^/]*$/, '') ?? '';
  for (const path of paths) while (!path.startsWith(common)) common = common.replace(/[^/]*\/$/, '');
  return common;
}

const countDistinct = <T>(items: T[]): number => new Set(items).size;

/**
 * Whether `files` are a real download, and not ordinary files that fit a loose pattern, as `test_1_1_a.py` fits
 * Canvas's with the student name "test". In a real download, the names outnumber the entries that do not fit, such as
 * `main.py`.
 */
function isMoreThanChance(files: ParsedFile[], paths: string[]): boolean {
  const fitting = new Set(files.map(({ source }) => source));
  const start = commonFolder(paths).length;
  // A whole folder counts as one entry, because it may be a student's zip that the teacher has unpacked there.
  const otherEntries = paths.filter((path) => !fitting.has(path)).map((path) => path.slice(start).split('/')[0]);
  const names = countDistinct(files.map(({ name }) => name));
  if (names <= countDistinct(otherEntries)) return false;
  if (names > 1) return true;

  // A real download with only one name has one student id, and a different file id for each file.
  const hasOneId = countDistinct(files.map(({ id }) => id)) === 1;
  return hasOneId && countDistinct(files.map(({ fileId }) => fileId)) === files.length;
}

/** Paths come from a platform if its pattern finds several students in them, or fits at least half of them. */
function comeFrom(platform: Platform, paths: string[]): boolean {
  const files = parsePaths(platform, paths);
  if (platform.hasLoosePattern && !isMoreThanChance(files, paths)) return false;
  const hasSeveralStudents = countDistinct(files.map(({ key }) => key)) > 1;
  return hasSeveralStudents || (files.length > 0 && files.length >= paths.length / 2);
}

/** The class in a platform's download, or null if the paths are not those of a download. */
export function findDownload(all: string[]): ClassFiles | null {
  const paths = all.filter((path) => !JUNK.test(path));
  const work = paths.filter((path) => STUDENT_WORK.test(path));
  const platform = PLATFORMS.find((each) => comeFrom(each, work.length > 0 ? work : paths));
  if (!platform) return null;

  const files = parsePaths(platform, paths);
  const owned = new Set(files.map(({ source }) => source));
  const isIndexPage = (path: string): boolean =>
    withoutWrappingFolders(path).some((each) => platform.indexPage?.test(each));
  const strays = paths.filter((path) => !owned.has(path) && !isIndexPage(path));
  return { platform: platform.name, students: studentsOf(files), strays };
}

/** A Canvas download of one student may really be a class, with files like `lab_3_71_ann.py` and `lab_3_72_bo.py`. */
export function mayMatchByChance({ platform, students }: ClassFiles): boolean {
  return platform === 'Canvas' && students.length === 1;
}

/**
 * Groups paths that are known to be those of a class. If they are not a platform's download, each file or folder in the
 * folder `top` is one student's. By default, `top` is the deepest folder that holds every path.
 */
export function groupByStudent(all: string[], top?: string): ClassFiles {
  const download = findDownload(all);
  if (download && !mayMatchByChance(download)) return download;
  const paths = [...new Set(all)].filter((path) => !JUNK.test(path));
  const start = (top ?? commonFolder(paths)).length;
  const files: ParsedFile[] = [];
  for (const source of paths) {
    const [name = '', ...below] = source.slice(start).split('/');
    const isHidden = name.startsWith('.') && name !== '..';
    if (isHidden) continue;
    files.push({ source, key: name, name, id: null, late: null, kind: 'file', path: below.join('/') || name });
  }
  return { platform: null, students: studentsOf(files), strays: [] };
}
