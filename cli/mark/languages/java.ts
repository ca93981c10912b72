/** Java, in any package, whatever its files and folders are called. */
import { basename, dirname, join, relative } from 'node:path';
import { quoted } from '../../../core/words.ts';
import {
  asArgument,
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
/** A test is too short to gain from just-in-time compiling, so a method must run ten times as often before it is compiled. */
const QUICK_RUN = [...QUICK, '-XX:CompileThresholdScaling=10'];
const SOURCES = '.sources';
const CLASSES = '.classes';

const hasMain = (source: SourceFile): boolean => /\bvoid\s+main\s*\(/.test(withoutCommentsOrStrings(source));
const packageOf = (source: SourceFile): string[] =>
  /\bpackage\s+([\p{L}\d_$.]+)\s*;/u.exec(withoutCommentsOrStrings(source))?.[1]?.split('.') ?? [];

/** The class that has `main`, as `java` wants it named: such as `game.Outer$Inner`. */
function mainClassOf(source: SourceFile): string {
  // An entry for each open brace: the name of its class, or null for any other block.
  const blocks: (string | null)[] = [];
  const tokens = /(?<!\.)\b(?:class|interface|enum|record)\s+([\p{L}\d_$]+)[^{;]*\{|[{}]|\bvoid\s+main\s*\(/gu;
  for (const [token, name] of withoutCommentsOrStrings(source).matchAll(tokens)) {
    if (token.endsWith('(')) break;
    if (token === '}') blocks.pop();
    else blocks.push(name ?? null);
  }
  return [...packageOf(source), blocks.filter(Boolean).join('$') || stemOf(source.path)].join('.');
}

/** The name that `javac` wants for a file: that of its public class, or else of its first. Platforms rename files. */
function classNameOf(source: SourceFile): string {
  let depth = 0;
  const topLevel = withoutCommentsOrStrings(source)
    .split(/([{}])/)
    .filter((part) => {
      depth += Number(part === '{') - Number(part === '}');
      return depth === 0;
    });
  const classes = [
    ...topLevel.join(';').matchAll(/(\bpublic\s[\w\s]{0,40}?)?\b(?:class|interface|enum|record)\s+([\p{L}\d_$]+)/gu),
  ];
  return (classes.find(([, isPublic]) => isPublic) ?? classes[0])?.[2] ?? stemOf(source.path);
}

export const JAVA: Language = {
  name: 'Java',
  tools: ['javac', 'java'],
  extensions: ['.java'],
  withoutComments: withoutSlashComments,
  isEntryPoint: hasMain,
  // A class that the program uses may have a `main` of its own, for trying it out.
  uses: (user, source) =>
    classNameOf(user) !== classNameOf(source) &&
    withoutCommentsOrStrings(user)
      .split(/[^\p{L}\d_$]+/u)
      .includes(classNameOf(source)),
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
      // Joining strings the newer way takes a tenth of a short run to set up.
      '-XDstringConcat=inline',
      '-sourcepath',
      SOURCES,
      '-d',
      CLASSES,
    ];
    // By itself `javac` finds only the classes that are used, and only in files of their own name.
    const sets = uniqueBy([[main], sources.filter((source) => source === main || !hasMain(source))], ({ length }) =>
      String(length),
    );
    const folder = dirname(entry.path);
    // A program may load its boards as a resource, from its package or from the top.
    const classPath = [relative(folder, CLASSES), '.', join('.', ...packageOf(entry).map(() => '..'))].join(':');
    return {
      sources,
      builds: sets.map((set) => [...javac, ...set.map(({ path }) => asArgument(path))]),
      run: ['java', ...QUICK_RUN, '-Djava.awt.headless=true', '-Duser.home=.', '-cp', classPath, mainClassOf(entry)],
      folder,
    };
  },
  findPortabilityProblem(output, code) {
    const missing = /error: package (\S+) does not exist/.exec(output)?.[1] ?? '';
    // `system.out` and `java.utils` are typing mistakes, and no library.
    if (code.includes(`import ${missing}.`) || code.includes(`import static ${missing}.`)) {
      if (!missing.startsWith('java.'))
        return `It imports ${quoted(missing)}, which is neither in the hand-in nor on this machine.`;
    }
    const isNewer =
      /preview feature|not supported in -source|symbol: +(variable IO|method (get|remove)(First|Last)\(\))/.test(
        output,
      );
    const hasNoClass = !/\b(class|interface|enum|record)\s[\s\S]*\bvoid\s+main\b/.test(code);
    return isNewer || hasNoClass ? 'It may need a newer Java than this machine has.' : null;
  },
  emptyProgram: { path: 'Main.java', text: 'class Main { public static void main(String[] args) {} }\n' },
};
