import { groupResultsFiles } from '../../core/exercise/class-results.ts';
import type { ResultsFile } from './check-files.ts';
import type { PickedFile } from './drops.ts';

/** The results files to check, and the files of a folder that belong to no student. */
export interface Chosen {
  files: ResultsFile[];
  strays: string[];
}

export const NOTHING_CHOSEN: Chosen = { files: [], strays: [] };

/**
 * Every file that was picked singly is checked. A folder also holds source code and boards, so its results files are
 * picked out and grouped by student.
 */
export function resultsAmong(picked: PickedFile[]): Chosen {
  const paths = picked.map(({ path }) => path);
  const byName = (a: ResultsFile, b: ResultsFile): number => a.name.localeCompare(b.name, undefined, { numeric: true });
  if (!paths.some((path) => path.includes('/'))) {
    return { files: picked.map(({ path, file }) => ({ name: path, content: file })).sort(byName), strays: [] };
  }
  const contents = new Map(picked.map(({ path, file }) => [path, file]));
  const { entries, strays } = groupResultsFiles(paths);
  const files = entries.map(({ name, path }) => ({ name, content: contents.get(path ?? '') ?? null }));
  return { files: files.sort(byName), strays };
}
