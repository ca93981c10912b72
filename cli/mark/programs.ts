/** The programs that a hand-in may hold. Reading the source only puts them in order: running them decides. */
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
  /** Null for one that is run by the teacher's own commands. */
  language: Language | null;
  /** The file where it starts. */
  entry: string | null;
  /** False if it is run by the teacher's commands, and nothing shows that those are meant for it. */
  suitsCommands: boolean;
  /** What is built. */
  files: FileContent[];
  /** Its source without comments, for the names of files that it may open. */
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
/** Commands of Windows that programs call to clear the screen or to show their results. Here they do nothing. */
const WINDOWS_COMMANDS = /["'](cmd|cls|pause|notepad|explorer|start)(\.exe)?(?=["' ])/g;
/** A string that starts a path from the root of the student's own machine, and is not the end of a longer one. */
const ABSOLUTE_PATH = /(?<!(?:\+|<<|include)\s{0,20}r?)(["'`])(?=\/(?!(?:dev|proc|usr|bin)\/)[\p{L}\d_ .-]+\/)/gu;

export function listed(paths: string[]): string {
  const shown = paths.slice(0, MAX_LISTED).map((path) => quoted(path, 60));
  return shown.join(', ') + (paths.length > MAX_LISTED ? ` and ${paths.length - MAX_LISTED} more` : '');
}

/** Turns "/Users/ann/boards.txt" into "./Users/ann/boards.txt", where the boards can be put. */
const withLocalPaths = (source: SourceFile): SourceFile => ({
  ...source,
  text: source.text.replace(ABSOLUTE_PATH, '$1.'),
});
const asFile = ({ path, text }: SourceFile): FileContent => ({ path, bytes: Buffer.from(text) });

export function programOf(
  language: Language,
  entry: SourceFile,
  others: SourceFile[],
  otherFiles: FileContent[] = [],
): Program {
  const { sources, env, ...buildPlan } = language.buildPlan(entry, others);
  const code = [entry, ...others].map(({ text }) => language.withoutComments(text)).join('\n');
  const commands = [...new Set(code.match(WINDOWS_COMMANDS))].map((name) => ({
    ...asFile({ path: join(SHIMS, name.slice(1)), text: '#!/bin/sh\n' }),
    mode: 0o755,
  }));
  return {
    ...buildPlan,
    env: commands.length > 0 ? { ...env, PATH: relative(buildPlan.folder, SHIMS) } : env,
    language,
    entry: entry.path,
    suitsCommands: true,
    files: [...otherFiles, ...sources.map(asFile), ...commands],
    code,
  };
}

export interface ProgramCandidate {
  entry: string | null;
  /**
   * A `part` is a unit test, or is used by another source. A `leftover`, such as a Hello world, reads nothing. A `fallback`
   * is the teacher's commands for a hand-in that has a program of its own. These count only if they read the boards.
   */
  role: 'likely' | 'part' | 'leftover' | 'fallback';
  /** A hand-in may have many candidates, and most are never built. */
  make(): Program;
}

function roleOf(
  language: Language,
  entry: SourceFile,
  entries: SourceFile[],
  sources: SourceFile[],
): ProgramCandidate['role'] {
  const users = entries.filter(({ path }) => !UNIT_TEST.test(path));
  const isUnitTest = users.length > 0 && !users.includes(entry);
  if (isUnitTest || users.some((user) => user !== entry && language.uses(user, entry))) return 'part';
  const standsAlone = !sources.some((source) => source !== entry && language.uses(entry, source));
  return standsAlone && !mayRead(language.withoutComments(entry.text)) ? 'leftover' : 'likely';
}

/** The likeliest first. Of two identical files in one folder, only one is a candidate. */
function builtInCandidates({ sources, otherFiles }: UnpackedHandIn): ProgramCandidate[] {
  const starts = LANGUAGES.flatMap((language) => {
    const own = sources.filter(({ path }) => isWrittenIn(language, path)).map(withLocalPaths);
    const entries = uniqueBy(
      nearestFirst(own.filter(language.isEntryPoint), '.'),
      ({ path, text }) => `${dirname(path)}\n${text}`,
    );
    return entries.map((entry) => {
      const others = (): SourceFile[] =>
        nearestFirst(
          own.filter((each) => each !== entry),
          entry.path,
        );
      const role = roleOf(language, entry, entries, own);
      const rank = (role === 'likely' ? 0 : 2) + (/results?\.txt/i.test(entry.text) ? 0 : 1);
      return { entry: entry.path, role, rank, make: () => programOf(language, entry, others(), otherFiles) };
    });
  });
  // If none is likely, the first stands for the hand-in.
  return starts.sort((a, b) => a.rank - b.rank).map((start, at) => (at === 0 ? { ...start, role: 'likely' } : start));
}

/** The endings of the files that the commands name, such as `.rs` in `rustc *.rs`. */
function endingsNamedBy({ build = '', run }: CustomCommands): string[] {
  return `${build} ${run}`.toLowerCase().match(/(?<=[\w*])\.[a-z][a-z\d+]*(?=$|[\s;&|)'"])/g) ?? [];
}

/** A test's argument is added to the end of `run`. */
function programByCommands(
  { sources, otherFiles }: UnpackedHandIn,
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
    builds: build ? [['/bin/sh', '-c', build]] : [],
    run: ['/bin/sh', '-c', `${run.trim()} "$@"`, 'sh'],
    folder: sharedFolder(files),
  };
}

/** A zip often has one folder round everything, which the teacher's commands know nothing of. */
function sharedFolder(files: FileContent[]): string {
  const [top, ...others] = new Set(files.map(({ path }) => (path.includes('/') ? path.split('/')[0] : '.')));
  return top && others.length === 0 && top !== 'src' ? top : '.';
}

/**
 * The teacher's commands come first for a hand-in that has the kind of file that they name. They come last
 * for any other that has more than documents.
 */
export function findCandidates(project: UnpackedHandIn, commands: CustomCommands | null): ProgramCandidate[] {
  const builtIn = builtInCandidates(project);
  if (!commands) return builtIn;
  const endings = endingsNamedBy(commands);
  const isNamed = project.paths.some((path) => endings.includes(extname(path).toLowerCase()));
  const role = builtIn.length > 0 ? 'fallback' : 'likely';
  const byCommands: ProgramCandidate = { entry: null, role, make: () => programByCommands(project, commands, isNamed) };
  if (isNamed) return [byCommands, ...builtIn];
  return project.paths.some((path) => !DOCUMENT.test(path)) ? [...builtIn, byCommands] : builtIn;
}

/** Why a hand-in has no program that can be run. */
export function describeNoProgram({ sources, paths }: UnpackedHandIn): string {
  const other = describeOtherLanguage(paths);
  if (other) return other;
  if (sources.length > 0) return `No main function was found in ${listed(sources.map(({ path }) => path))}.`;
  if (paths.length === 0) return 'It has no file.';
  const advice = paths.some((path) => /\.(tar|t?gz|7z|rar)$/i.test(path)) ? ' Of archives, only a zip is opened.' : '';
  return `It has no source code in C, C++, Java, Python or JavaScript, only ${listed(paths)}.${advice}`;
}

export function describeOtherLanguage(paths: string[]): string | null {
  const path = paths.find((each) => otherLanguageOf(each) && !each.includes('node_modules/'));
  return path
    ? `It is written in ${otherLanguageOf(path)} (${quoted(path, 60)}), which is marked only with --build and --run.`
    : null;
}
