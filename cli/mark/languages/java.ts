/**
 * Builds and runs Java. Each source is moved to the path that its package and class require, whatever it was called.
 */
import { basename, dirname, join, relative } from 'node:path';
import { quoted } from '../../../core/words.ts';
import {
  asArgument,
  identifiersIn,
  type Language,
  type SourceFile,
  stemOf,
  uniqueBy,
  withoutCommentsOrStrings,
  withoutSlashComments,
} from './language.ts';

/** `javac` and a student's program each run for a moment only, so Java is told to leave out its slower optimiser. */
const QUICK = [
  '-XX:+IgnoreUnrecognizedVMOptions',
  '-XX:TieredStopAtLevel=1',
  '-XX:+UseSerialGC',
  '-XX:-UsePerfData',
  '-Xms16m',
  '-Xmx256m',
];
/** A test is too short to gain from just-in-time compiling, so Java's threshold for it is raised tenfold. */
const QUICK_RUN = [...QUICK, '-XX:CompileThresholdScaling=10'];
const SOURCES = '.sources';
const CLASSES = '.classes';

const hasMain = (source: SourceFile): boolean => /\bvoid\s+main\s*\(/.test(withoutCommentsOrStrings(source));
const packageOf = (source: SourceFile): string[] =>
  /\bpackage\s+([\p{L}\d_$.]+)\s*;/u.exec(withoutCommentsOrStrings(source))?.[1]?.split('.') ?? [];

/** The binary name of the class that has `main`, such as `game.Outer$Inner`. */
function mainClassOf(source: SourceFile): string {
  // This stack has an item for each brace that is open: the class's name, or null for a block that is not a class.
  const blocks: (string | null)[] = [];
  const tokens = /(?<!\.)\b(?:class|interface|enum|record)\s+([\p{L}\d_$]+)[^{;]*\{|[{}]|\bvoid\s+main\s*\(/gu;
  for (const [token, name] of withoutCommentsOrStrings(source).matchAll(tokens)) {
    const isMain = token.endsWith('(');
    if (isMain) break;
    if (token === '}') blocks.pop();
    else blocks.push(name ?? null);
  }
  return [...packageOf(source), blocks.filter(Boolean).join('$') || stemOf(source.path)].join('.');
}

const CLASS_DECLARATION = /(\bpublic\s[\w\s]{0,40}?)?\b(?:class|interface|enum|record)\s+([\p{L}\d_$]+)/gu;

function topLevelClassesOf(source: SourceFile): { name: string; isPublic: boolean }[] {
  let depth = 0;
  const topLevel = withoutCommentsOrStrings(source)
    .split(/([{}])/)
    .filter((part) => {
      depth += Number(part === '{') - Number(part === '}');
      return depth === 0;
    });
  const declarations = topLevel.join(';').matchAll(CLASS_DECLARATION);
  return Array.from(declarations, ([, modifiers, name = '']) => ({ name, isPublic: modifiers !== undefined }));
}

/** The name that a file must have for `javac`: that of its public top-level class, or else that of its first class. */
function classNameOf(source: SourceFile): string {
  const classes = topLevelClassesOf(source);
  return (classes.find(({ isPublic }) => isPublic) ?? classes[0])?.name ?? stemOf(source.path);
}

/** Classes in one package need no import, so any mention of a class's name counts as a use of it. */
const namesIn = (source: SourceFile): string[] => identifiersIn(withoutCommentsOrStrings(source));

/** The file `main`, and each of the `helpers` with a class that `main` uses, directly or through another helper. */
function filesUsedBy(main: SourceFile, helpers: SourceFile[]): SourceFile[] {
  const declared = helpers.flatMap((file) => topLevelClassesOf(file).map(({ name }) => ({ name, file })));
  const used = new Set([main]);
  // The loop also visits the files that are added to the set while it runs.
  for (const user of used) {
    const names = new Set(namesIn(user));
    for (const { name, file } of declared) if (names.has(name)) used.add(file);
  }
  return [...used];
}

const NEWER_SYNTAX = /preview feature|not supported in -source|'_' is a keyword|symbol: +variable IO/;
/** Matches javac's error for an unknown method, and captures the type that lacks it. */
const UNKNOWN_METHOD = /symbol: +method .*\n +location: (?:class|interface|variable \S+ of type) ([\p{L}\d_$]+)/u;

/** Each version adds methods to the library, such as `List.getFirst`. The student's own classes get no new ones. */
function callsUnknownLibraryMethod(output: string, code: string): boolean {
  const type = UNKNOWN_METHOD.exec(output)?.[1];
  const ownTypes = Array.from(code.matchAll(CLASS_DECLARATION), ([, , name]) => name);
  return type !== undefined && !ownTypes.includes(type);
}

export const JAVA: Language = {
  name: 'Java',
  tools: ['javac', 'java'],
  extensions: ['.java'],
  withoutComments: withoutSlashComments,
  isEntryPoint: hasMain,
  uses: (user, source) => classNameOf(user) !== classNameOf(source) && namesIn(user).includes(classNameOf(source)),
  buildPlan(entry, others) {
    const inPackage = (source: SourceFile): SourceFile => ({
      ...source,
      path: join(SOURCES, ...packageOf(source), `${classNameOf(source)}.java`),
    });
    const main = inPackage(entry);
    const classes = others.filter(({ path }) => basename(path) !== 'module-info.java');
    const sources = uniqueBy([main, ...classes.map(inPackage)], ({ path }) => path);
    const javac = [
      'javac',
      ...QUICK.map((flag) => `-J${flag}`),
      '-encoding',
      'UTF-8',
      '-nowarn',
      '-proc:none',
      // By default, Java sets up string concatenation at run time, which takes a tenth of a short run.
      '-XDstringConcat=inline',
      '-sourcepath',
      SOURCES,
      '-d',
      CLASSES,
    ];
    // The first build names only the main class, and `javac` finds the rest. That can fail if, say, the class `Cell` is
    // declared in `Board.java`, because `javac` looks for `Cell.java`. So the second build names every file that the
    // program uses. Neither build names an unused file, which may be a broken draft.
    const helpers = sources.filter((source) => !hasMain(source));
    const withHelpers = filesUsedBy(main, helpers);
    const sets = withHelpers.length > 1 ? [[main], withHelpers] : [[main]];
    const folder = dirname(entry.path);
    // A program may load its boards with `getResource`, so its own folder and the root of its packages are on the class
    // path.
    const packageRoot = join('.', ...packageOf(entry).map(() => '..'));
    const classPath = [relative(folder, CLASSES), '.', packageRoot].join(':');
    return {
      sources,
      builds: sets.map((set) => [...javac, ...set.map(({ path }) => asArgument(path))]),
      run: ['java', ...QUICK_RUN, '-Djava.awt.headless=true', '-Duser.home=.', '-cp', classPath, mainClassOf(entry)],
      folder,
    };
  },
  findPortabilityProblem(output, code) {
    const missing = /error: package (\S+) does not exist/.exec(output)?.[1] ?? '';
    // A package that is not imported (`system.out`), or that claims to be Java's own (`java.utils`), is a typing
    // mistake.
    const isImported = code.includes(`import ${missing}.`) || code.includes(`import static ${missing}.`);
    if (isImported && !missing.startsWith('java.')) {
      return `It imports ${quoted(missing)}, which is neither in the hand-in nor on this machine.`;
    }
    const isNewer = NEWER_SYNTAX.test(output) || callsUnknownLibraryMethod(output, code);
    // Newer versions of Java allow a `main` outside any class.
    const hasNoClass = !/\b(class|interface|enum|record)\s[\s\S]*\bvoid\s+main\b/.test(code);
    return isNewer || hasNoClass ? 'It may need a newer Java than this machine has.' : null;
  },
  versionErrors: [[/Main method (not found|is not static)/, 'has a main method that only a newer Java starts']],
  emptyProgram: { path: 'Main.java', text: 'class Main { public static void main(String[] args) {} }\n' },
};
