/** The exercise names no input file, so the boards are offered under every name that a program may open. */
import { basename, dirname, join, relative } from 'node:path';
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import type { Program } from './programs.ts';
import { BOX } from './sandbox/root.ts';

const MAX_NAMES = 40;
const MAX_GUESSED_NAMES = 150;

/** A name with an extension that students give to a file of boards. */
export const DATA_FILE = /[^\s./\\]\.(txt|in|dat|data|csv|text|inp|input|ttt)$/i;
/** The errors of Python, Java and Node for a file that does not exist. Each captures the file's name. */
const MISSING_FILE = [
  /No such file or directory: (['"])(?<name>.+)\1$/m,
  /(?:^|: )(?<name>(?:(?!: ).){1,300}) \(No such file or directory\)/m,
  /NoSuchFileException: (?<name>.+)/,
  /ENOENT: no such file or directory, \w+ '(?<name>.+)'/,
];

/** Whether a path ends in `results.txt`, ignoring case, and with either kind of slash. */
export const isResultsPath = (path: string): boolean => /(^|[\\/])results\.txt$/i.test(path);

/** The string literals in the code. A literal may be raw, so "a\\b" gives both `a\b` and `a\\b`. */
function stringsIn(code: string): string[] {
  const literals = [...code.matchAll(/(["'`])((?:\\.|(?!\1)[^\\\n]){0,200})\1/g)].map(([, , text = '']) => text);
  return [...new Set(literals.flatMap((text) => [text.replaceAll('\\\\', '\\'), text]))].filter(Boolean);
}

/** Whether `name` is a file of the hand-in, other than one of the student's board files. */
const isProgramFile = ({ folder, files }: Program, name: string): boolean =>
  files.some(({ path }) => path === join(folder, name));

/**
 * The file names in the source, and the names of the student's own board files. The list may also have paths of results
 * files, such as `out/results.txt`, so that their folders are created.
 */
export function likelyNames(program: Program): string[] {
  const strings = stringsIn(program.code);
  const withoutLeadingSlash = (path: string): string => path.replace(/^\//, '');
  // The message "Cannot open boards.txt" also ends like a file name, so strings with fewer words come first.
  const wordCount = (text: string): number => text.split(' ').length;
  const fileNames = strings.filter((text) => DATA_FILE.test(text)).sort((a, b) => wordCount(a) - wordCount(b));
  const folders = strings.filter((text) => /\w\/$/.test(text));
  const names = new Set([
    ...fileNames.map(withoutLeadingSlash),
    ...folders.map((folder) => withoutLeadingSlash(folder) + RESULTS_NAME),
    ...program.boardFiles.flatMap(({ path }) => [relative(program.folder, path), path]),
  ]);
  const isPlainResults = (name: string): boolean => isResultsPath(name) && dirname(name) === '.';
  // Leave out files that were handed in, such as `settings.txt`, since the program probably needs their content.
  // `guessedNames` tries them as a last resort.
  return [...names].filter((name) => !isProgramFile(program, name) && !isPlainResults(name)).slice(0, MAX_NAMES);
}

/** More names to try, in case a file's name has an unusual extension or is built from several strings. */
export function guessedNames(program: Program): string[] {
  const strings = stringsIn(program.code);
  const fileNames = strings.filter((text) => DATA_FILE.test(text));
  const words = strings.filter((text) => /^[\p{L}\d_./\\:-]{2,120}$/u.test(text) && !/^[XO]+$/.test(text));
  // A string with a slash may be a folder, unless it ends in an escape, as the message "Done\n" does.
  const folders = strings.filter((text) => /[\\/]/.test(text) && !/\\[nt]$/.test(text) && !DATA_FILE.test(text));
  const inFolders = folders.flatMap((folder) =>
    fileNames.flatMap((name) => [folder + name, `${folder}/${name}`, `${folder}\\${name}`]),
  );
  // A plain word may be a folder too, as in `os.path.join("data", "boards.txt")`.
  const plainWords = words.filter((word) => /^\w+$/.test(word));
  const belowWords = plainWords.flatMap((word) => fileNames.map((name) => `${word}/${name}`));
  const names = new Set([
    'input.txt',
    'boards.txt',
    ...fileNames,
    ...inFolders,
    ...belowWords,
    ...words.map((word) => `${word}.txt`),
    ...words,
  ]);
  const isCode = (name: string): boolean => !DATA_FILE.test(name) && isProgramFile(program, name);
  return [...names].filter((name) => !isCode(name) && !isResultsPath(name)).slice(0, MAX_GUESSED_NAMES);
}

/** The file that a program's output says it could not open, or null if there is none. */
export function missingName(output: string): string | null {
  const escaped = MISSING_FILE.map((pattern) => pattern.exec(output)?.groups?.name).find(Boolean);
  if (!escaped) return null;
  const name = escaped.replaceAll('\\\\', '\\');
  // A program that asks for a name while the boards are on standard input tries to open their first row, such as "XOX".
  const isRow = /[XO.]{3}/.test(basename(name));
  return isRow ? null : name;
}

/** Where in the box `name` leads when it is opened from `folder`. Null if it is outside, or is no valid file name. */
export function pathInBox(name: string, folder: string): string | null {
  const path = name.startsWith('/') ? relative(BOX, name) : join(folder, name);
  return path === '' || path.startsWith('..') || /\p{Cc}|\/$/u.test(path) ? null : path;
}
