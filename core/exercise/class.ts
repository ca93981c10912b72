/** Groups the files of a class by student, from their paths alone. Paths are relative, with `/` between folders. */
import { type ParsedPath, PLATFORMS, type Platform } from './platforms.ts';

export interface StudentFile {
  /** The path in the list that was grouped. */
  source: string;
  path: string;
  renamedTo?: string;
}

export interface StudentFiles extends Pick<ParsedPath, 'name' | 'id' | 'late' | 'studentNumber' | 'feedbackPath'> {
  /** Those of the latest attempt. */
  files: StudentFile[];
  /** The source of the platform's note of that attempt. */
  receipt: string | null;
  hasTypedText: boolean;
  /** `unordered` when there are several whose dates cannot be read. */
  attempts: 'one' | 'several' | 'unordered';
}

export interface ClassFiles {
  /** Null for a folder with an entry for each student. */
  platform: Platform['name'] | null;
  students: StudentFiles[];
  /** The paths that belong to nobody. */
  strays: string[];
}

/** What archivers and file managers leave, which is nobody's work. */
const LITTER = /(^|\/)(__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/i;
/** A program, an archive or results. Other files, such as `screenshot_2026_12_01.png`, may look like a platform's by chance. */
const WORK = /\.(c|cc|cpp|h|java|py|js|cs|zip)$|result[^/]*\.txt$/i;
/** A download that was unpacked, and perhaps packed again, lies this many folders down at most. */
const MAX_WRAPPING_FOLDERS = 3;

/** The path, and what is left of it without each of its first folders in turn. */
function unwrapped(path: string): string[] {
  const parts = path.split('/');
  return parts.slice(0, MAX_WRAPPING_FOLDERS + 1).map((_, depth) => parts.slice(depth).join('/'));
}

function claimsOf(platform: Platform, paths: string[]): Map<string, ParsedPath> {
  const claims = new Map<string, ParsedPath>();
  for (const path of paths) {
    const parsePath = unwrapped(path).map(platform.parsePath).find(Boolean);
    if (parsePath) claims.set(path, parsePath);
  }
  return claims;
}

/** A file keeps the platform's name where its own would be that of another. */
function filesOf(claims: [string, ParsedPath][]): StudentFile[] {
  const counts = new Map<string, number>();
  for (const [, { path }] of claims) counts.set(path, (counts.get(path) ?? 0) + 1);
  return claims.map(([source, { path, renamedTo }]) => ({
    source,
    path: counts.get(path) === 1 ? path : (renamedTo ?? path),
    renamedTo,
  }));
}

function toStudent(all: [string, ParsedPath][], first: ParsedPath): StudentFiles {
  const attempts = [...new Set(all.map(([, { attempt = 0 }]) => attempt))];
  const latest = all.filter(([, { attempt = 0 }]) => Object.is(attempt, Math.max(...attempts)));
  const ofKind = (kind: ParsedPath['kind']): [string, ParsedPath][] =>
    latest.filter(([, parsePath]) => parsePath.kind === kind);
  const dates = new Set(all.map(([source, { path }]) => source.slice(0, -path.length)));
  const isUnordered = attempts.some(Number.isNaN) && dates.size > 1;
  return {
    name: first.name,
    id: first.id,
    late: latest.some(([, { late }]) => late) || first.late,
    studentNumber: first.studentNumber,
    feedbackPath: latest.map(([, { feedbackPath }]) => feedbackPath).find(Boolean),
    files: filesOf(ofKind('file')),
    receipt: ofKind('receipt')[0]?.[0] ?? null,
    hasTypedText: ofKind('text').length > 0,
    attempts: isUnordered ? 'unordered' : attempts.length > 1 ? 'several' : 'one',
  };
}

function studentsOf(claims: Map<string, ParsedPath>): StudentFiles[] {
  const byKey = new Map<string, { first: ParsedPath; all: [string, ParsedPath][] }>();
  for (const [source, parsePath] of claims) {
    const student = byKey.get(parsePath.key) ?? { first: parsePath, all: [] };
    student.all.push([source, parsePath]);
    byKey.set(parsePath.key, student);
  }
  return [...byKey.values()]
    .map(({ all, first }) => toStudent(all, first))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }) || String(a.id).localeCompare(String(b.id)));
}

/** The class in a platform's download, or null if the paths are not those of one. */
export function findDownload(all: string[]): ClassFiles | null {
  const paths = all.filter((path) => !LITTER.test(path));
  const work = paths.filter((path) => WORK.test(path));
  const evidence = work.length > 0 ? work : paths;
  const platform = PLATFORMS.find((each) => {
    const claims = [...claimsOf(each, evidence).values()];
    const hasSeveralStudents = new Set(claims.map(({ key }) => key)).size > 1;
    return hasSeveralStudents || (claims.length > 0 && claims.length >= evidence.length / 2);
  });
  if (!platform) return null;

  const claims = claimsOf(platform, paths);
  const isIndexPage = (path: string): boolean => unwrapped(path).some((each) => platform.indexPage?.test(each));
  const strays = paths.filter((path) => !claims.has(path) && !isIndexPage(path));
  return { platform: platform.name, students: studentsOf(claims), strays };
}

/** The folders that every path starts with, such as `7b/week 3/`. */
function commonFolder(paths: string[]): string {
  let common = paths[0]?.replace(/[^/]*$/, '') ?? '';
  for (const path of paths) while (!path.startsWith(common)) common = common.replace(/[^/]*\/$/, '');
  return common;
}

/**
 * A platform's download, or else a folder with a file or a folder for each student. `top` is where those entries are; by
 * default it is the deepest folder that holds every path.
 */
export function groupByStudent(all: string[], top?: string): ClassFiles {
  const download = findDownload(all);
  if (download) return download;
  const paths = all.filter((path) => !LITTER.test(path));
  const start = (top ?? commonFolder(paths)).length;
  const claims = new Map<string, ParsedPath>();
  for (const source of paths) {
    const [name = '', ...below] = source.slice(start).split('/');
    if (name.startsWith('.') && name !== '..') continue;
    claims.set(source, { key: name, name, id: null, late: null, kind: 'file', path: below.join('/') || name });
  }
  return { platform: null, students: studentsOf(claims), strays: [] };
}
