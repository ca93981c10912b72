/** Python and JavaScript, where a program can start in any file. */
import { basename, dirname, join, relative } from 'node:path';
import {
  asArgument,
  describeError,
  HAND_IN_FOLDER,
  type KnownError,
  type Language,
  SHIMS,
  type SourceFile,
  stemOf,
  withoutHashComments,
  withoutSlashComments,
} from './language.ts';

/** Makes a `Language.uses` in which a file uses `board.py` if one of its `imports` has the word `board`. */
function usesByImport(imports: RegExp): Language['uses'] {
  return (user, { path }) => {
    const name = /^(index|__init__)$/.test(stemOf(path)) ? basename(dirname(path)) : stemOf(path);
    return (user.text.match(imports) ?? []).some((statement) => statement.split(/[^\p{L}\d_-]+/u).includes(name));
  };
}

/**
 * Python runs this as `sitecustomize.py` before the student's program. It imitates what only Windows has, and ignores a
 * `chdir` to a folder that does not exist here. It also skips short sleeps, which only slow the output for a human
 * reader. After 5,000 calls it really sleeps, so that an endless loop of sleeps is stopped as `waiting` and gets a
 * review.
 */
const PYTHON_START = `
import builtins, itertools, os, sys, time
os.startfile = lambda *arguments: None
builtins.raw_input = input
skipped = []
def sleep(seconds, really_sleep=time.sleep):
    skipped.append(seconds)
    if seconds > 5 or len(skipped) > 5000:
        really_sleep(seconds)
time.sleep = sleep
def chdir(folder, really_chdir=os.chdir):
    if os.path.isdir(folder):
        really_chdir(folder)
os.chdir = chdir
keys = itertools.cycle("n\\rq\\033 N0")
class StandIn:
    getch = getche = staticmethod(lambda: next(keys).encode())
    getwch = getwche = staticmethod(lambda: next(keys))
    kbhit = staticmethod(lambda: True)
    Beep = MessageBeep = staticmethod(lambda *arguments: None)
sys.modules["msvcrt_"] = sys.modules["winsound"] = StandIn
`;

/**
 * Python's library assumes Windows if it can import `msvcrt`. So the shim is called `msvcrt_`, and the source is
 * changed to match.
 */
const withShimModules = (source: SourceFile): SourceFile => ({
  ...source,
  text: source.text.replace(/\bmsvcrt\b/g, 'msvcrt_'),
});

const PYTHON_SYNTAX_CHECK = `
import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")
`;

const NEEDS_NEWER_PYTHON = 'may need a newer Python than this machine has';

/** Even a syntax error can come from a run, because the build checks only the entry file. */
const PYTHON_VERSION_ERRORS: KnownError[] = [
  [/Missing parentheses in call to 'print'|NameError: name 'xrange'/, 'is written in Python 2'],
  // Since 3.12, the braces of an f-string may hold its own kind of quote, and backslashes.
  [/SyntaxError: f-string(: unmatched|: expecting '}'| expression part)/, NEEDS_NEWER_PYTHON],
  [/\bf["'].*\n.*\nSyntaxError: unexpected character after line continuation/, NEEDS_NEWER_PYTHON],
  // 3.12 also added `type Board = ...` and `def first[T](...)`. Python prints the line, a caret and then the error.
  [/^ *(type \w+ *[=[]|(def|class) \w+\[).*\n.*\nSyntaxError/m, NEEDS_NEWER_PYTHON],
  // Each version adds functions to the library, such as `itertools.batched`.
  [/(?<!initialized )module '[\w.]+' has no attribute|cannot import name '\w+' from '/, NEEDS_NEWER_PYTHON],
];

export const PYTHON: Language = {
  name: 'Python',
  tools: ['python3'],
  extensions: ['.py', '.pyw'],
  withoutComments: withoutHashComments,
  isEntryPoint: ({ path }) => !/^(__init__|setup|conftest)$/.test(stemOf(path)),
  uses: usesByImport(/^[ \t]*(import|from)\s.*/gm),
  buildPlan(entry, others) {
    const folder = dirname(entry.path);
    // As an IDE may, allow imports from the folders above the entry file, and from any other folder with sources.
    const above = folder.split('/').map((_, depth) => join('.', '../'.repeat(depth + 1)));
    const beside = others.map(({ path }) => relative(folder, dirname(path)) || '.').filter((path) => path !== '.');
    const PYTHONPATH = [...new Set([relative(folder, SHIMS), ...above, ...beside])].join(':');
    // A file with a relative import, such as `from .board import Board`, can only be run as a module of its package.
    const isInPackage = /^\s*from\s+\./m.test(entry.text);
    const module = `${folder === '.' ? HAND_IN_FOLDER : basename(folder)}.${stemOf(entry.path)}`;
    return {
      sources: [
        ...[entry, ...others].map(withShimModules),
        { path: join(SHIMS, 'sitecustomize.py'), text: PYTHON_START },
      ],
      // Without -I, a student's own `random.py` or `token.py` would be run in place of Python's.
      builds: [['python3', '-I', '-S', '-c', PYTHON_SYNTAX_CHECK, entry.path]],
      run: ['python3', '-B', ...(isInPackage ? ['-m', module] : [asArgument(basename(entry.path))])],
      env: { PYTHONPATH },
      folder,
    };
  },
  findPortabilityProblem(output) {
    const description = describeError(PYTHON_VERSION_ERRORS, output);
    return description ? `It ${description}.` : null;
  },
  versionErrors: PYTHON_VERSION_ERRORS,
  emptyProgram: { path: 'main.py', text: '0\n' },
};

export const JAVASCRIPT: Language = {
  name: 'JavaScript',
  tools: [],
  extensions: ['.js', '.mjs', '.cjs'],
  withoutComments: withoutSlashComments,
  isEntryPoint: () => true,
  uses: usesByImport(/\b(from|import|require)[\s(]*['"]\..*?['"]/g),
  buildPlan: (entry, others) => ({
    sources: [entry, ...others],
    builds: [[process.execPath, '--check', asArgument(entry.path)]],
    run: [process.execPath, asArgument(basename(entry.path))],
    folder: dirname(entry.path),
  }),
  findPortabilityProblem: () => null,
  // Each version of Node adds methods, such as `Object.groupBy`.
  versionErrors: [
    [/\.\w+ is not a function|does not provide an export named/, 'may need a newer Node than this machine has'],
  ],
  emptyProgram: { path: 'main.js', text: '0\n' },
};
