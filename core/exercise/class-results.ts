/** Finds each student's results file in a folder, for `check` and the Judge page. */
import { countBy, groupByStudent, type StudentFiles } from './class.ts';

export interface ResultsEntry {
  /** The student's name, or the name of the file or folder if no platform gives one. */
  name: string;
  /** One of the paths that were given. Null for a student who has no results file. */
  path: string | null;
}

export interface ClassResults {
  entries: ResultsEntry[];
  /** The files that are not results and are in no student's folder. */
  strays: string[];
}

/** The likeliest names come first. Windows hides file extensions, so `results.txt.txt` is common. */
const RESULTS_NAMES = [/^results\.txt$/i, /result.*\.txt$|^results?$/i, /^out(put)?\.txt$/i];
const TEXT = /\.(txt|out|ans)$/i;
const NOT_RESULTS =
  /^(in|input|boards?|practice.*|readme|notes?|requirements|cmakelists|licen[cs]e)\.txt$|\.(py|c|cpp|java|js)\.txt$/i;

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
const depthOf = (path: string): number => path.split('/').length;

function findResults({ files }: StudentFiles): string | null {
  const nearestFirst = files.toSorted((a, b) => depthOf(a.path) - depthOf(b.path));
  for (const name of RESULTS_NAMES) {
    const found = nearestFirst.find(({ path }) => name.test(baseName(path)));
    if (found) return found.source;
  }
  return null;
}

/** A loose file lies at the top of the class's folder. `groupByStudent` takes it for a student named after the file. */
function looseFileOf({ name, files }: StudentFiles): string | undefined {
  // `ann/ann` is not loose, although its path within the student's folder also equals the student's name.
  return files.find(({ source, path }) => path === name && !source.endsWith(`${name}/${name}`))?.source;
}

/**
 * Gives an entry for each student in a platform's download, a folder of students' folders, or a folder of results
 * files. One student's own project, with `results.txt` beside the program, gives a single entry.
 */
export function groupResultsFiles(paths: string[]): ClassResults {
  const { platform, students, strays } = groupByStudent(paths);
  const nameCounts = countBy(students, ({ name }) => name);
  const entries: ResultsEntry[] = [];
  const looseEntries: ResultsEntry[] = [];

  for (const student of students) {
    const { name, id } = student;
    const looseFile = platform ? undefined : looseFileOf(student);
    if (!looseFile) {
      entries.push({ name: nameCounts.get(name) === 1 ? name : `${name} (${id})`, path: findResults(student) });
    } else if (findResults(student) || (TEXT.test(name) && !NOT_RESULTS.test(name))) {
      const entry = { name, path: looseFile };
      entries.push(entry);
      looseEntries.push(entry);
    } else {
      strays.push(looseFile);
    }
  }

  // If the only results lie at the top, the folders beside them are parts of one project, such as `src/`.
  const [first, ...others] = entries.filter(({ path }) => path !== null);
  const isOneProject = first && others.length === 0 && looseEntries.includes(first);
  return isOneProject ? { entries: [first], strays: [] } : { entries, strays };
}
