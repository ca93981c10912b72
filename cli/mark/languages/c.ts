/**
 * Builds C and C++ with GCC. Code that works in Visual Studio or MinGW on Windows is adapted, so that it builds here
 * too.
 */
import { basename, dirname, extname, join, relative } from 'node:path';
import { quoted } from '../../../core/words.ts';
import {
  asArgument,
  type BuildPlan,
  type Language,
  nearestFirst,
  SHIMS,
  type SourceFile,
  stemOf,
  uniqueBy,
  withoutCommentsOrStrings,
  withoutSlashComments,
} from './language.ts';
import { COMMON_HEADERS, MICROSOFT_FUNCTIONS, USES_MICROSOFT_FUNCTIONS, WINDOWS_HEADERS } from './windows-headers.ts';

const BINARY = '.program';
const INCLUDE = /^([ \t]*#[ \t]*include[ \t]*)(["<])([^">\n]+)[">]/gm;
/** Words such as `noexcept`, `try` and `-> int` may stand between the parameters and the body. */
const MAIN = /\b(main|_tmain)\s*\([^;{}()]*\)[\s\w>-]*\{/;
const EXTENSIONS = ['.c', '.cpp', '.cc', '.cxx', '.c++', '.h', '.hh', '.hpp'];
/**
 * Standard headers that only newer compilers have. Any other missing header without an extension is a typing mistake.
 */
const NEWER_HEADERS = /^(format|print|ranges|span|expected|generator|concepts|numbers|filesystem|mdspan|flat_\w+)$/;

const isHeaderFile = ({ path }: SourceFile): boolean => /\.h(h|pp)?$/i.test(path);
const isC = ({ path }: SourceFile): boolean => extname(path).toLowerCase() === '.c';
const hasMain = (source: SourceFile): boolean => !isHeaderFile(source) && MAIN.test(withoutCommentsOrStrings(source));
const fileNameIn = (include: string): string => basename(include.replaceAll('\\', '/')).toLowerCase();
const includesOf = ({ text }: SourceFile): string[] =>
  [...withoutSlashComments(text).matchAll(INCLUDE)].map(([, , , name = '']) => fileNameIn(name));

/** The student's file that an `#include` means. As on Windows, case is ignored for a name in quotes. */
function findIncluded(name: string, isQuoted: boolean, from: SourceFile, all: SourceFile[]): SourceFile | undefined {
  const nearest = nearestFirst(all, from.path);
  if (!isQuoted) return nearest.find(({ path }) => basename(path) === name);
  const exact = nearest.find(({ path }) => path === join(dirname(from.path), name));
  return exact ?? nearest.find(({ path }) => basename(path).toLowerCase() === fileNameIn(name));
}

/** Windows accepts `<Stdio.h>` and `<bits\stdc++.h>`. A library's path, such as `<GL/gl.h>`, keeps its case. */
function systemHeaderName(name: string): string {
  const isStandard = !name.includes('/') || /^bits/i.test(name);
  return (isStandard ? name.toLowerCase() : name).replaceAll('\\', '/');
}

/** Rewrites each `#include` to name exactly the file that Windows would have found. */
function withIncludesResolved(source: SourceFile, all: SourceFile[]): SourceFile {
  const text = source.text.replace(INCLUDE, (line, directive: string, opener: string, name: string) => {
    const isQuoted = opener === '"';
    const own = findIncluded(name, isQuoted, source, all);
    if (own) return `${directive}"${relative(dirname(source.path), own.path)}"`;
    if (WINDOWS_HEADERS.has(fileNameIn(name))) return `${directive}<${fileNameIn(name)}>`;
    return isQuoted ? line : `${directive}<${systemHeaderName(name)}>`;
  });
  return { ...source, text };
}

/**
 * Visual Studio accepts `_tmain` and `void main`. The first is renamed, and the second is wrapped in a `main` that
 * returns 0.
 */
function withStandardMain(source: SourceFile): SourceFile {
  const text = source.text.replace(/\b_tmain\b/g, 'main');
  const parameters = /\bvoid\s+main\s*\(([^)]*)\)/.exec(withoutCommentsOrStrings({ ...source, text }))?.[1];
  if (parameters === undefined) return { ...source, text };
  const call = parameters.includes(',') ? 'main_(argc, argv)' : 'main_()';
  const renamed = text.replace(/\b(void\s+)main\b/g, '$1main_');
  return { ...source, text: `${renamed}\nint main(int argc, char **argv) { ${call}; return 0; }\n` };
}

/** The files that could be linked with the entry file. */
interface Helpers {
  /** Every file without a `main` of its own. Some may be drafts that are no part of the program. */
  all: SourceFile[];
  /** Those whose header is included, as `board.h` is for `board.c`. */
  withHeader: SourceFile[];
}

function findHelpers(entry: SourceFile, others: SourceFile[]): Helpers {
  const included = [entry, ...others].flatMap(includesOf);
  const units = others.filter(
    (each) => !isHeaderFile(each) && !hasMain(each) && !included.includes(fileNameIn(each.path)),
  );
  // A second file with the same text or the same name is a copy, and would define everything twice.
  const withDistinctText = uniqueBy(units, ({ text }) => text);
  const distinct = uniqueBy(withDistinctText, ({ path }) => fileNameIn(path));
  const withHeader = distinct.filter(({ path }) => included.map(stemOf).includes(stemOf(path).toLowerCase()));
  return { all: distinct, withHeader };
}

/** The sets of files to try linking, largest first. */
function linkSets(entry: SourceFile, { all, withHeader }: Helpers): SourceFile[][] {
  return uniqueBy([[entry, ...all], [entry, ...withHeader], [entry]], ({ length }) => String(length));
}

/** A helper may be a draft if its header is not included. This returns those in which the build found an error. */
function draftsWithErrors({ all, withHeader }: Helpers, output: string): string[] {
  // If there is just one helper, the build has also failed without it (see `linkSets`), so it is no draft.
  if (all.length === 1) return [];
  const errors = output.split('\n').filter((line) => /error:|multiple definition/.test(line));
  // The compiler writes `./src/old.c:3:1: error`, and the linker writes `old.c:(.text+0x0): multiple definition`.
  const namedFiles = new Set(errors.flatMap((line) => line.split(/[/:]/)));
  const drafts = all.filter((helper) => !withHeader.includes(helper));
  return drafts.map(({ path }) => path).filter((path) => namedFiles.has(basename(path)));
}

// Each language has three compiler commands, which are tried in order. The first builds standard code, and is the
// quickest. The second is the most lenient, so its errors are the ones that are shown if all three fail.
const LENIENT = ['-include', `${SHIMS}/common.h`];
const AS_CPP = ['g++', '-x', 'c++', '-fpermissive', '-Wno-narrowing', '-Wno-write-strings'];
const C_COMPILERS = [
  ['gcc', '-x', 'c', '-std=gnu17', '-fcommon', '-Wreturn-type'],
  ['gcc', '-x', 'c', '-std=gnu17', '-fcommon', '-fpermissive', ...LENIENT],
  [...AS_CPP, '-std=gnu++14', ...LENIENT],
];
const CPP_COMPILERS = [
  [...AS_CPP, '-std=gnu++17'],
  [...AS_CPP, '-std=gnu++2a', ...LENIENT],
  // C++14 is Visual Studio's default. Later standards add `std::size` and `std::data`, which clash with a student's
  // variables.
  [...AS_CPP, '-std=gnu++14'],
];

function buildPlan(compilers: string[][], entry: SourceFile, others: SourceFile[]): BuildPlan {
  const all = [entry, ...others];
  const included = all.flatMap(includesOf);
  const shims = [...WINDOWS_HEADERS].filter(([name]) => included.includes(name));
  shims.push(['common.h', COMMON_HEADERS]);
  const flags = ['-fdiagnostics-color=never', '-isystem', SHIMS];
  if (all.some((source) => USES_MICROSOFT_FUNCTIONS.test(withoutCommentsOrStrings(source)))) {
    shims.push(['microsoft.h', MICROSOFT_FUNCTIONS]);
    flags.push('-include', `${SHIMS}/microsoft.h`);
  }

  const helpers = findHelpers(entry, others);
  const folder = dirname(entry.path);
  const command = (compiler: string[], units: SourceFile[]): string[] => [
    ...compiler,
    ...flags,
    '-o',
    asArgument(join(folder, BINARY)),
    ...units.map(({ path }) => asArgument(path)),
    '-lm',
  ];
  return {
    sources: [
      ...[withStandardMain(entry), ...others].map((source) => withIncludesResolved(source, all)),
      ...shims.map(([name, text]) => ({ path: join(SHIMS, name), text })),
    ],
    builds: linkSets(entry, helpers).flatMap((units) => compilers.map((compiler) => command(compiler, units))),
    draftsWithErrors: (output) => draftsWithErrors(helpers, output),
    run: [asArgument(BINARY)],
    folder,
  };
}

/**
 * Whether a name that the compiler does not know may be Microsoft's, or may come from a Windows header that `code`
 * includes.
 */
function mayBeWindowsName(name: string, code: string): boolean {
  if (/^_|_s$|^(itoa|str(lwr|upr|rev))$/.test(name)) return true;
  // The functions and types of windows.h start with a capital. conio.h has `textcolor`, `gotoxy`, `cprintf` and the
  // like.
  if (/<windows\.h>/i.test(code)) return /^[A-Z]/.test(name);
  return /<conio\.h>/i.test(code) && /^(text|goto|where|c(pr|put|scan))/.test(name);
}

const MISSING_HEADER = /fatal error: '?(.+?)'?:? (No such file|file not found|Permission denied)/;
const VISUAL_STUDIO_ONLY = /\busing\s+namespace\s+System\b|\bfor\s+each\s*\(|\b(WinMain|wmain)\b|^\s*import\s+(std|<)/m;
const SYNTAX_ERROR = /error: (expected|missing terminating|unterminated|stray|.else. without)/;
const UNKNOWN_NAME = /not declared|undeclared|not name a type|unknown type|undefined reference/;

/**
 * Compilers and their libraries differ in countless ways. So only three kinds of error are taken to be the student's: a
 * misspelt header such as `<iostrem>`, a syntax error, and an unknown name that Windows does not have either.
 */
function findPortabilityProblem(output: string, code: string): string | null {
  const header = MISSING_HEADER.exec(output)?.[1];
  if (header) {
    const mayExist = /[./]/.test(header) || NEWER_HEADERS.test(header);
    return mayExist ? `It includes ${quoted(header)}, which is neither in the hand-in nor on this machine.` : null;
  }
  if (VISUAL_STUDIO_ONLY.test(code)) return 'It is written in a form of C++ that only Visual Studio builds.';

  const firstError = output.split('\n').find((line) => /error:|undefined reference/.test(line)) ?? '';
  if (SYNTAX_ERROR.test(firstError)) return null;
  if (!UNKNOWN_NAME.test(firstError)) return 'It does not build here, but another compiler may accept it.';
  const name = /[‘'`](\w+)[’']/.exec(firstError)?.[1] ?? '';
  return mayBeWindowsName(name, code)
    ? `It uses ${quoted(name)}, which Windows may have and this machine has not.`
    : null;
}

function cFamily(
  name: string,
  tool: string,
  compilers: string[][],
  isOwn: (source: SourceFile) => boolean,
  emptyPath: string,
): Language {
  return {
    name,
    tools: [tool],
    extensions: EXTENSIONS,
    withoutComments: withoutSlashComments,
    isEntryPoint: (source) => isOwn(source) && hasMain(source),
    uses: (user, { path }) => includesOf(user).includes(fileNameIn(path)),
    buildPlan: (entry, others) => buildPlan(compilers, entry, others),
    findPortabilityProblem,
    versionErrors: [],
    emptyProgram: { path: emptyPath, text: '#include <stdio.h>\nint main(void) { return 0; }\n' },
  };
}

export const C = cFamily('C', 'gcc', C_COMPILERS, isC, 'main.c');
export const CPP = cFamily('C++', 'g++', CPP_COMPILERS, (source) => !isC(source), 'main.cpp');
