/** What the marker needs to know of a language, and helpers for reading source. */
import { basename, dirname, extname, relative } from 'node:path';

export interface SourceFile {
  path: string;
  text: string;
}

export interface BuildPlan {
  /** The source files to build: the student's, perhaps adapted or moved, and any shims. */
  sources: SourceFile[];
  /**
   * Alternative build commands, which are tried in order until one succeeds. A language's commands run in the hand-in's
   * top folder, and the teacher's `--build` runs in `folder`.
   */
  builds: string[][];
  /** Given a failed build's output, returns the files with errors that may be drafts, and no part of the program. */
  draftsWithErrors?(output: string): string[];
  run: string[];
  env?: Record<string, string>;
  /** The program's working folder, relative to the hand-in. */
  folder: string;
}

/** A pattern for an error message, and what the error says about the program, in words that complete "It ...". */
export type KnownError = [pattern: RegExp, description: string];

export function describeError(errors: KnownError[], output: string): string | null {
  return errors.find(([pattern]) => pattern.test(output))?.[1] ?? null;
}

export interface Language {
  name: string;
  /** The commands that must be on `PATH`. */
  tools: string[];
  extensions: string[];
  withoutComments(text: string): string;
  isEntryPoint(source: SourceFile): boolean;
  /** Whether `user` imports or includes `source`. */
  uses(user: SourceFile, source: SourceFile): boolean;
  /** `others` are the hand-in's other sources in this language, the nearest first. */
  buildPlan(entry: SourceFile, others: SourceFile[]): BuildPlan;
  /** Says why code that failed to build here may build on the student's machine. Null if the error is the student's. */
  findPortabilityProblem(output: string, code: string): string | null;
  /** The errors at run time that another version of the language may not give. */
  versionErrors: KnownError[];
  /** A program that does nothing. If even this fails, the fault is the machine's and not a student's. */
  emptyProgram: SourceFile;
}

/** The name of the folder that holds a hand-in's copy. */
export const HAND_IN_FOLDER = 'hand-in';
/** The folder, inside a hand-in's copy, for the shims that imitate headers, modules and commands of Windows. */
export const SHIMS = '.stand-ins';

const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;

/** Strings are matched too, and kept, so that the `//` in "http://" starts no comment. */
function commentRemover(comment: RegExp): (text: string) => string {
  const pattern = new RegExp(`(${STRING.source})|${comment.source}`, 'g');
  return (text) => text.replace(pattern, (_, string: string | undefined) => string ?? ' ');
}

export const withoutSlashComments = commentRemover(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/);
export const withoutHashComments = commentRemover(/#.*/);
export const withoutCommentsOrStrings = ({ text }: SourceFile): string =>
  withoutSlashComments(text).replace(STRING, '""');

export const identifiersIn = (code: string): string[] => code.split(/[^\p{L}\d_$]+/u);

/** The `./` keeps a student's file name from being taken for an option. */
export const asArgument = (path: string): string => `./${path}`;
export const stemOf = (path: string): string => basename(path, extname(path));

/**
 * Sorts by distance from the folder of `path`. In a tie the shorter path comes first, so `a.c` precedes `a - Copy.c`.
 */
export function nearestFirst(sources: SourceFile[], path: string): SourceFile[] {
  const distance = (source: SourceFile): number => relative(dirname(path), source.path).split('/').length;
  return sources.toSorted((a, b) => distance(a) - distance(b) || a.path.length - b.path.length);
}

/** Keeps the first item with each key. */
export function uniqueBy<T>(all: T[], keyOf: (each: T) => string): T[] {
  const keys = all.map(keyOf);
  return all.filter((_, at) => keys.indexOf(keys[at] ?? '') === at);
}

/** Matches the calls by which any of the languages opens a file, but not `open(name, "w")`, which only writes. */
const OPENS_TO_READ =
  /i?fstream|open\w*\s*\((?![^()]*,\s*["'][wa]b?["'])|File(Reader|Input|s\b|\s*\()|Paths?\.(get|of)|Resource|read_?(text|bytes|file|csv)|ReadStream|loadtxt|fileinput|linecache/i;
const READS_KEYBOARD = /stdin|\bcin\b|System\.(in|console)|scan|getc|\bgets|input\s*\(|read|prompt|\bIO\./i;

/**
 * These two only search for keywords, so a match proves nothing. But callers trust a miss: they conclude that the code
 * opens no file (`mayOpenFile`), or reads no input at all (`mayRead`). So the patterns must cover every language.
 */
export const mayOpenFile = (code: string): boolean => OPENS_TO_READ.test(code);
export const mayRead = (code: string): boolean => mayOpenFile(code) || READS_KEYBOARD.test(code);
