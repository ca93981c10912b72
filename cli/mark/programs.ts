/**
 * Finds the programs in a hand-in, which may also hold drafts, unit tests and other exercises. The source suggests
 * each program's role, and the order in which to try them. `marker.ts` runs them to find out which is the solution.
 */
import { dirname, extname, join, relative } from 'node:path';
import { decodeText } from '../../core/text/decode.ts';
import { quoted } from '../../core/words.ts';
import type { UnpackedHandIn } from './hand-ins/unpack.ts';
import { isWrittenIn, LANGUAGES, otherLanguageOf } from './languages/index.ts';
import {
  type BuildPlan,
  type Language,
  mayRead,
  nearestFirst,
  SHIMS,
  type SourceFile,
  uniqueBy,
} from './languages/language.ts';
import type { FileContent } from './sandbox/files.ts';

export interface Program extends Omit<BuildPlan, 'sources'> {
  /** Null for a program that is built and run by the teacher's `--build` and `--run`. */
  language: Language | null;
  /** The file with the program's entry point. Null with `--run`. */
  entry: string | null;
  /**
   * Whether the hand-in has a type of file that `--build` or `--run` names, such as a `.rs` file for `rustc *.rs`.
   * Always true for a program in a known language.
   */
  suitsCommands: boolean;
  /** The files that are copied into the sandbox for the build. */
  files: FileContent[];
  /** The student's own board files, which are not among `files`. */
  boardFiles: FileContent[];
  /** The source text, which is searched for file names. Comments are removed if the language is known. */
  code: string;
}

/** The teacher's `--build` and `--run`. */
export interface CustomCommands {
  build?: string;
  run: string;
}

const MAX_LISTED = 4;
const UNIT_TEST = /(^|\/)(tests?\/|test_[^/]*$)|([._]test|[a-z]Tests?)\.\w+$/;
const DOCUMENT = /\.(pdf|docx?|odt|rtf|pages|pptx?|xlsx?|txt|md|html?|png|jpe?g|heic|gif|mp4|mov|rar|7z|tar|t?gz)$/i;
/**
 * Windows commands that a program may call, as in `system("pause")`. Each is replaced by a script that does nothing.
 */
const WINDOWS_COMMANDS = /["'](cmd|cls|pause|notepad|explorer|start)(\.exe)?(?=["' ])/g;
/**
 * Matches a string literal. The group `lead` captures a `+`, `+=`, `<<` or `include` before it. `withLocalPaths` skips
 * such strings, because they end a longer path, as in `folder + "/data/boards.txt"`, or name a header.
 */
const STRING_LITERAL = /(?<lead>(?:\+=?|<<|include)\s{0,20}r?)?(?<quote>["'`])(?:\\.|(?!\k<quote>)[^\\\n])*\k<quote>/g;
/** A quoted absolute path, such as "/Users/ann/boards.txt", but not a system path, such as "/dev/stdin". */
const ABSOLUTE_PATH = /^(["'`])(?=\/(?!(?:dev|proc|usr|bin)\/)[\p{L}\d_ .-]+\/)/u;

/** Such as `"a.py", "b.py", "c.py", "d.py" and 2 more`. */
export function listPaths(paths: string[]): string {
  const shown = paths.slice(0, MAX_LISTED).map((path) => quoted(path, 60));
  return shown.join(', ') + (paths.length > MAX_LISTED ? ` and ${paths.length - MAX_LISTED} more` : '');
}

/** Turns "/Users/ann/boards.txt" into "./Users/ann/boards.txt", so that the boards can be put at that path. */
const withLocalPaths = (source: SourceFile): SourceFile => ({
  ...source,
  text: source.text.replace(STRING_LITERAL, (string, lead) => (lead ? string : string.replace(ABSOLUTE_PATH, '$1.'))),
});
const asFile = ({ path, text }: SourceFile): FileContent => ({ path, bytes: Buffer.from(text) });

export function programOf(
  language: Language,
  entry: SourceFile,
  others: SourceFile[],
  { otherFiles = [], boardFiles = [] }: Partial<UnpackedHandIn> = {},
): Program {
  const { sources, env, ...buildPlan } = language.buildPlan(entry, others);
  const code = [entry, ...others].map(({ text }) => language.withoutComments(text)).join('\n');
  const commandNames = new Set([...code.matchAll(WINDOWS_COMMANDS)].map(([, name = '']) => name));
  const commands = [...commandNames].map((name) => ({
    path: join(SHIMS, name),
    bytes: Buffer.from('#!/bin/sh\n'),
    mode: 0o755,
  }));
  return {
    ...buildPlan,
    env: commands.length > 0 ? { ...env, PATH: relative(buildPlan.folder, SHIMS) } : env,
    language,
    entry: entry.path,
    suitsCommands: true,
    files: [...otherFiles, ...sources.map(asFile), ...commands],
    boardFiles,
    code,
  };
}

export interface ProgramCandidate {
  entry: string | null;
  /**
   * - `likely`: it may well be the solution.
   * - `module`: it is a unit test, or another program imports it.
   * - `unrelated`: it reads no input, as "Hello world" does.
   * - `fallback`: it is run by `--build` and `--run`, but the hand-in also has a program in a known language.
   *
   * A candidate that is not `likely` counts only if it is seen to read the boards.
   */
  role: 'likely' | 'module' | 'unrelated' | 'fallback';
  /** The program is made on demand, because a hand-in may have many candidates and most are never tried. */
  makeProgram(): Program;
}

function roleOf(
  language: Language,
  entry: SourceFile,
  entries: SourceFile[],
  sources: SourceFile[],
): ProgramCandidate['role'] {
  const programs = entries.filter(({ path }) => !UNIT_TEST.test(path));
  // If every entry point is named like a unit test, as `TicTacToeTest.java` may be, the name means nothing.
  const isUnitTest = programs.length > 0 && !programs.includes(entry);
  const isImported = programs.some((program) => program !== entry && language.uses(program, entry));
  if (isUnitTest || isImported) return 'module';
  const standsAlone = !sources.some((source) => source !== entry && language.uses(entry, source));
  return standsAlone && !mayRead(language.withoutComments(entry.text)) ? 'unrelated' : 'likely';
}

type RankedCandidate = ProgramCandidate & { mentionsResults: boolean };

function candidatesIn(language: Language, handIn: UnpackedHandIn): RankedCandidate[] {
  const own = handIn.sources.filter(({ path }) => isWrittenIn(language, path)).map(withLocalPaths);
  const entryPoints = nearestFirst(own.filter(language.isEntryPoint), '.');
  // `main - Copy.py` is no second program if it lies beside `main.py` and has the same text.
  const entries = uniqueBy(entryPoints, ({ path, text }) => `${dirname(path)}\n${text}`);
  return entries.map((entry) => ({
    entry: entry.path,
    role: roleOf(language, entry, entries, own),
    mentionsResults: /results?\.txt/i.test(entry.text),
    makeProgram() {
      const others = own.filter((source) => source !== entry);
      return programOf(language, entry, nearestFirst(others, entry.path), handIn);
    },
  }));
}

/** The programs in the languages that the marker knows, with the likeliest solution first. */
function builtInCandidates(handIn: UnpackedHandIn): ProgramCandidate[] {
  const [first, ...others] = LANGUAGES.flatMap((language) => candidatesIn(language, handIn)).sort(
    (a, b) =>
      Number(b.role === 'likely') - Number(a.role === 'likely') ||
      Number(b.mentionsResults) - Number(a.mentionsResults),
  );
  // The first always counts as likely, so that a hand-in with nothing but "Hello world" is still scored.
  return first ? [{ ...first, role: 'likely' }, ...others] : [];
}

/** The extensions of the files that the commands name, such as `.rs` in `rustc *.rs`. */
function extensionsNamedBy({ build = '', run }: CustomCommands): string[] {
  return `${build} ${run}`.toLowerCase().match(/(?<=[\w*])\.[a-z][a-z\d+]*(?=$|[\s;&|)'"])/g) ?? [];
}

/**
 * The whole hand-in as one program for `--build` and `--run`. `"$@"` passes the board file's name on to the run
 * command.
 */
function programByCommands(
  { sources, otherFiles, boardFiles }: UnpackedHandIn,
  { build, run }: CustomCommands,
  suitsCommands: boolean,
): Program {
  const files = [...otherFiles, ...sources.map(asFile)];
  const texts = files.filter(({ path, bytes }) => !bytes.includes(0) && !DOCUMENT.test(path));
  return {
    language: null,
    entry: null,
    suitsCommands,
    code: texts.map(({ bytes }) => decodeText(bytes)).join('\n'),
    files,
    boardFiles,
    builds: build ? [['/bin/sh', '-c', build]] : [],
    run: ['/bin/sh', '-c', `${run.trim()} "$@"`, 'sh'],
    folder: sharedFolder(files),
  };
}

/**
 * The folder in which the teacher's commands run. A zip often wraps everything in one folder, which is then entered.
 * `src` is not entered, because the commands may name it themselves.
 */
function sharedFolder(files: FileContent[]): string {
  const [top, ...others] = new Set(files.map(({ path }) => (path.includes('/') ? path.split('/')[0] : '.')));
  return top && others.length === 0 && top !== 'src' ? top : '.';
}

/**
 * The programs to try, in order. `--build` and `--run` are tried first if the hand-in has a type of file that they
 * mention, such as `.rs`. Otherwise they are tried last, and not at all on a hand-in that has only documents.
 */
export function findCandidates(handIn: UnpackedHandIn, commands: CustomCommands | null): ProgramCandidate[] {
  const builtIn = builtInCandidates(handIn);
  if (!commands) return builtIn;
  const extensions = extensionsNamedBy(commands);
  const isNamed = handIn.paths.some((path) => extensions.includes(extname(path).toLowerCase()));
  const role = builtIn.length > 0 ? 'fallback' : 'likely';
  const byCommands: ProgramCandidate = {
    entry: null,
    role,
    makeProgram: () => programByCommands(handIn, commands, isNamed),
  };
  if (isNamed) return [byCommands, ...builtIn];
  return handIn.paths.some((path) => !DOCUMENT.test(path)) ? [...builtIn, byCommands] : builtIn;
}

/** Why a hand-in has no program that can be run. */
export function describeNoProgram({ sources, paths }: UnpackedHandIn): string {
  const other = describeOtherLanguage(paths);
  if (other) return other;
  if (sources.length > 0) return `No main function was found in ${listPaths(sources.map(({ path }) => path))}.`;
  if (paths.length === 0) return 'It has no file.';
  const advice = paths.some((path) => /\.(tar|t?gz|7z|rar)$/i.test(path)) ? ' Of archives, only a zip is opened.' : '';
  const known = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(LANGUAGES.map(({ name }) => name));
  return `It has no source code in ${known}, only ${listPaths(paths)}.${advice}`;
}

export function describeOtherLanguage(paths: string[]): string | null {
  const path = paths.find((each) => otherLanguageOf(each) && !each.includes('node_modules/'));
  return path
    ? `It is written in ${otherLanguageOf(path)} (${quoted(path, 60)}), which is marked only with --build and --run.`
    : null;
}
