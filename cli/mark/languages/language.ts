/** What the marker needs to know of a language, and helpers for reading source. */
import { basename, dirname, extname, relative } from 'node:path';

export interface SourceFile {
  path: string;
  text: string;
}

export interface BuildPlan {
  /** Files that are added to the hand-in's, or take their place. */
  sources: SourceFile[];
  /** Commands that are tried in turn, at the top of the hand-in, until one succeeds. */
  builds: string[][];
  run: string[];
  env?: Record<string, string>;
  /** Where in the hand-in it is run. */
  folder: string;
}

export interface Language {
  name: string;
  /** The commands that must be on `PATH`. */
  tools: string[];
  extensions: string[];
  withoutComments(text: string): string;
  /** Whether a program can start in this source. */
  isEntryPoint(source: SourceFile): boolean;
  /** Whether `user` loads `source`, which is then a part of a program more than a program. */
  uses(user: SourceFile, source: SourceFile): boolean;
  /** `others` are the hand-in's other sources in this language, the nearest first. */
  buildPlan(entry: SourceFile, others: SourceFile[]): BuildPlan;
  /** Why code that fails to build with this output may still build on the student's machine. Null if it builds nowhere. */
  findPortabilityProblem(output: string, code: string): string | null;
  /** A program that does nothing. If even this fails, the fault is the machine's and not a student's. */
  emptyProgram: SourceFile;
}

/** The name of the folder that holds a hand-in's copy. */
export const HAND_IN_FOLDER = 'hand-in';
/** The folder in a hand-in's copy for what stands in for parts of Windows. */
export const SHIMS = '.stand-ins';

const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;

/** Strings are matched too, and kept, so that the `//` in "http://" starts no comment. */
function commentRemover(comment: RegExp): (text: string) => string {
  const pattern = new RegExp(`(${STRING.source})|${comment.source}`, 'g');
  return (text) => text.replace(pattern, (_, string: string | undefined) => string ?? ' ');
}

export const withoutSlashComments = commentRemover(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/);
export const withoutHashComments = commentRemover(/#.*/);
/** Without comments, and with every string empty. */
export const withoutCommentsOrStrings = ({ text }: SourceFile): string =>
  withoutSlashComments(text).replace(STRING, '""');

/** The `./` keeps a student's file name from being taken for an option. */
export const asArgument = (path: string): string => `./${path}`;
export const stemOf = (path: string): string => basename(path, extname(path));

/** Those in the same folder as `path` come first, and of those the shortest name, which is not that of a copy. */
export function nearestFirst(sources: SourceFile[], path: string): SourceFile[] {
  const distance = (source: SourceFile): number => relative(dirname(path), source.path).split('/').length;
  return sources.toSorted((a, b) => distance(a) - distance(b) || a.path.length - b.path.length);
}

export function uniqueBy<T>(all: T[], keyOf: (each: T) => string): T[] {
  const keys = all.map(keyOf);
  return all.filter((_, at) => keys.indexOf(keys[at] ?? '') === at);
}

/** Every way to open a file for reading has one of these in it. */
const OPENS_TO_READ =
  /i?fstream|open\w*\s*\((?![^()]*,\s*["'][wa]b?["'])|File(Reader|Input|s\b|\s*\()|Resource|read_?(text|bytes|file|csv)|ReadStream|loadtxt|fileinput|linecache/i;
const READS_KEYBOARD = /stdin|\bcin\b|System\.(in|console)|scanf|getc|\bgets|input\s*\(|read|prompt|\bIO\./i;

/** These are true of much code that reads nothing. Only a false answer is evidence. */
export const mayOpenFile = (code: string): boolean => OPENS_TO_READ.test(code);
export const mayRead = (code: string): boolean => mayOpenFile(code) || READS_KEYBOARD.test(code);
