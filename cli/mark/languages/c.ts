/** C and C++, with what Visual Studio, MinGW and a disk that ignores case let a student write. */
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
const MAIN = /\b(main|_tmain)\s*\([^;{}()]*\)\s*(try\s*)?\{/;
const EXTENSIONS = ['.c', '.cpp', '.cc', '.cxx', '.c++', '.h', '.hh', '.hpp'];
/** Standard headers that only newer compilers have. Any other missing header without an ending is a typing mistake. */
const NEWER_HEADERS = /^(format|print|ranges|span|expected|generator|concepts|numbers|filesystem|mdspan|flat_\w+)$/;

const isHeader = ({ path }: SourceFile): boolean => /\.h(h|pp)?$/i.test(path);
const isC = ({ path }: SourceFile): boolean => extname(path).toLowerCase() === '.c';
const hasMain = (source: SourceFile): boolean => !isHeader(source) && MAIN.test(withoutCommentsOrStrings(source));
const fileNameIn = (include: string): string => basename(include.replaceAll('\\', '/')).toLowerCase();
const includesOf = ({ text }: SourceFile): string[] =>
  [...withoutSlashComments(text).matchAll(INCLUDE)].map(([, , , name = '']) => fileNameIn(name));

/** Points each `#include` at the file that Windows would have found. */
function withIncludesResolved(source: SourceFile, all: SourceFile[]): SourceFile {
  const nearest = nearestFirst(all, source.path);
  const text = source.text.replace(INCLUDE, (line, start: string, bracket: string, written: string) => {
    const name = fileNameIn(written);
    const isOwn = ({ path }: SourceFile): boolean =>
      bracket === '"' ? basename(path).toLowerCase() === name : basename(path) === written;
    const own =
      nearest.find(({ path }) => path === join(dirname(source.path), written) && bracket === '"') ??
      nearest.find(isOwn);
    if (own) return `${start}"${relative(dirname(source.path), own.path)}"`;
    if (WINDOWS_HEADERS.has(name)) return `${start}<${name}>`;
    return bracket === '<'
      ? `${start}<${written.replace(/^[^/]+$|^bits.*/i, (plain) => plain.toLowerCase()).replaceAll('\\', '/')}>`
      : line;
  });
  return { ...source, text };
}

/** Visual Studio lets `main` be `_tmain`, and lets it return nothing, which counts as success. */
function withStandardMain(source: SourceFile): SourceFile {
  const text = source.text.replace(/\b_tmain\b/g, 'main');
  const parameters = /\bvoid\s+main\s*\(([^)]*)\)/.exec(withoutCommentsOrStrings({ ...source, text }))?.[1];
  if (parameters === undefined) return { ...source, text };
  const call = parameters.includes(',') ? 'main_(argc, argv)' : 'main_()';
  const renamed = text.replace(/\b(void\s+)main\b/g, '$1main_');
  return { ...source, text: `${renamed}\nint main(int argc, char **argv) { ${call}; return 0; }\n` };
}

/** The sets of files to link. A hand-in may also have drafts and copies that are no part of the program. */
function linkSets(entry: SourceFile, others: SourceFile[]): SourceFile[][] {
  const included = [entry, ...others].flatMap(includesOf);
  const units = others.filter((each) => !isHeader(each) && !hasMain(each) && !included.includes(fileNameIn(each.path)));
  const distinct = uniqueBy(
    uniqueBy(units, ({ text }) => text),
    ({ path }) => fileNameIn(path),
  );
  const withHeader = distinct.filter(({ path }) => included.map(stemOf).includes(stemOf(path).toLowerCase()));
  return uniqueBy([[entry, ...distinct], [entry, ...withHeader], [entry]], ({ length }) => String(length));
}

/** The first is for code that is standard, and is the quickest. The second forgives most, so its errors are real ones. */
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
  // Visual Studio's default. Later standards take names such as `size` and `data` from a program that uses namespace std.
  [...AS_CPP, '-std=gnu++14'],
];

function buildPlan(compilers: string[][], entry: SourceFile, others: SourceFile[]): BuildPlan {
  const all = [entry, ...others];
  const included = all.flatMap(includesOf);
  const standIns = [...WINDOWS_HEADERS].filter(([name]) => included.includes(name));
  standIns.push(['common.h', COMMON_HEADERS]);
  const flags = ['-fdiagnostics-color=never', '-isystem', SHIMS];
  if (all.some((source) => USES_MICROSOFT_FUNCTIONS.test(withoutCommentsOrStrings(source)))) {
    standIns.push(['microsoft.h', MICROSOFT_FUNCTIONS]);
    flags.push('-include', `${SHIMS}/microsoft.h`);
  }

  const folder = dirname(entry.path);
  const command = (compiler: string[], units: SourceFile[]): string[] => [
    ...[...compiler, ...flags, '-o', asArgument(join(folder, BINARY))],
    ...[...units.map(({ path }) => asArgument(path)), '-lm'],
  ];
  const [whole = [], ...smaller] = linkSets(entry, others);
  return {
    sources: [
      ...[withStandardMain(entry), ...others].map((source) => withIncludesResolved(source, all)),
      ...standIns.map(([name, text]) => ({ path: join(SHIMS, name), text })),
    ],
    builds: [
      ...compilers.map((compiler) => command(compiler, whole)),
      ...smaller.flatMap((units) => compilers.slice(0, 2).map((compiler) => command(compiler, units))),
    ],
    run: [asArgument(BINARY)],
    folder,
  };
}

function findPortabilityProblem(output: string, code: string): string | null {
  const header = /fatal error: '?(.+?)'?:? (No such file|file not found|Permission denied)/.exec(output)?.[1];
  if (header) {
    return /[./]/.test(header) || NEWER_HEADERS.test(header)
      ? `It includes ${quoted(header)}, which is neither in the hand-in nor on this machine.`
      : null;
  }
  if (/\busing\s+namespace\s+System\b|\bfor\s+each\s*\(|\b(WinMain|wmain)\b|^\s*import\s+(std|<)/m.test(code)) {
    return 'It is written in a form of C++ that only Visual Studio builds.';
  }
  const firstError = output.split('\n').find((line) => /error:|undefined reference/.test(line)) ?? '';
  if (
    !/not declared|undeclared|not name a type|unknown type|undefined reference|not a member of .std.$/.test(firstError)
  )
    return null;
  const name = /[‘'`](\w+)[’']/.exec(firstError)?.[1] ?? '';
  const isMicrosoftName = /^_|_s$|^(itoa|str(lwr|upr|rev))$/.test(name);
  const mayBeInHeader = /<windows\.h>/i.test(code)
    ? /^[A-Z]/.test(name)
    : /<conio\.h>/i.test(code) && /^(text|goto|where|c(pr|put|scan))/.test(name);
  return isMicrosoftName || mayBeInHeader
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
    emptyProgram: { path: emptyPath, text: '#include <stdio.h>\nint main(void) { return 0; }\n' },
  };
}

export const C = cFamily('C', 'gcc', C_COMPILERS, isC, 'main.c');
export const CPP = cFamily('C++', 'g++', CPP_COMPILERS, (source) => !isC(source), 'main.cpp');
