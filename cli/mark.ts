import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import pMap from 'p-map';
import { counted, printable, quoted } from '../core/words.ts';
import { makeFolder, writeFileWhole } from './exercise/files.ts';
import { randomSeed, readTests, type TestCase, testsOfSeed } from './exercise/kit-folder.ts';
import { EXIT, exitOnSignals, Failure, say, withFileErrors } from './failure.ts';
import { addLateness, fillGradebook, type GradebookSummary, openGradebook } from './mark/gradebook/gradebook.ts';
import { isZip } from './mark/hand-ins/entries.ts';
import { type FoundHandIns, findHandIns, type HandIn } from './mark/hand-ins/find.ts';
import { LANGUAGES } from './mark/languages/index.ts';
import { type MarkedHandIn, Marker } from './mark/marker.ts';
import { writeFeedback } from './mark/output/feedback.ts';
import { makeGradescopeResults, makeUnmarkedResults } from './mark/output/gradescope.ts';
import { makeReport } from './mark/output/report.ts';
import { describeChoice, describeClass, makeMarksCsv, makeTable, needsReview } from './mark/output/table.ts';
import { openSandbox } from './mark/sandbox/probe.ts';
import { Scratch } from './mark/sandbox/scratch.ts';
import { findOnPath, findTools } from './mark/sandbox/tools.ts';

interface Options {
  tests?: string;
  class?: boolean;
  json?: boolean;
  csv?: boolean;
  gradebook?: string;
  column?: string;
  replace?: boolean;
  feedback?: string;
  report?: string;
  gradescope?: string;
  penalty: number;
  build?: string;
  run?: string;
  timeout: number;
  /** In MiB. */
  memory: number;
  jobs?: number;
  env?: string;
  allow?: string[];
  trust?: boolean;
}

const CLEAR_LINE = '\r\x1b[K';
const SHELL_WORDS = /^(cd|set|export|exec|if|for|while|test|echo|true|\.)$/;

function refuseBadUsage(paths: string[], options: Options): void {
  const { build, run, gradescope, gradebook, column, replace, allow = [] } = options;
  if (process.platform === 'win32') throw new Failure('mark needs Linux or macOS. On Windows, use WSL.');
  if (build && !run) throw new Failure('--build needs --run, to say how what it builds is run.', EXIT.usage);
  if (gradescope && paths.length > 1) throw new Failure('--gradescope takes one hand-in.', EXIT.usage);
  if ((column !== undefined || replace) && !gradebook)
    throw new Failure('--column and --replace need --gradebook.', EXIT.usage);
  for (const command of [build, run]) {
    // A command with a slash in it may be something that the hand-in has or builds.
    const tool = /^\s*([\w.+-]+)(\s|$)/.exec(command ?? '')?.[1];
    if (tool && !SHELL_WORDS.test(tool) && !findOnPath(tool)) {
      throw new Failure(
        `${quoted(tool)} is not on PATH, so nothing was marked. For a hand-in's own file, write ./${tool}.`,
      );
    }
  }
  const absent = allow.find((path) => !existsSync(path));
  if (absent) throw new Failure(`Cannot allow ${printable(absent)}: there is no such file or folder.`);
}

/** Fails before any marking if an output would take the place of an input, or has no folder to go in. */
async function prepareOutputs(paths: string[], { gradebook, feedback, report, gradescope }: Options): Promise<void> {
  const identityOf = (path: string): string =>
    existsSync(path) ? `${statSync(path).dev} ${statSync(path).ino}` : resolve(path);
  const inputs = new Set([...paths, ...(gradebook ? [gradebook] : [])].map(identityOf));
  for (const output of [feedback, report, gradescope].filter((path) => path !== undefined)) {
    if (inputs.has(identityOf(output)))
      throw new Failure(
        `${printable(output)} is read by this command, and would be overwritten. Name another place.`,
        EXIT.usage,
      );
    await makeFolder(output === feedback && !isZip(output) ? output : dirname(output));
  }
}

async function loadTests(folder: string | undefined): Promise<{ tests: TestCase[]; description: string }> {
  if (folder) {
    const tests = await readTests(folder);
    return { tests, description: `${counted(tests.length, 'test')} from ${printable(folder)}` };
  }
  const seed = randomSeed();
  const tests = await testsOfSeed(seed);
  return {
    tests,
    description: `${tests.length} new tests (those of "exercise --seed ${seed}"; name a kit with --tests)`,
  };
}

async function openMarker(paths: string[], options: Options): Promise<Marker> {
  const { build, run, allow = [] } = options;
  const { tests, description } = await loadTests(options.tests);
  const commandWords = `${build ?? ''} ${run ?? ''}`.match(/[\w./+-]+/g) ?? [];
  const sandbox = await openSandbox(await withFileErrors('write', 'a temporary folder', () => new Scratch()), {
    tools: findTools(
      [...LANGUAGES.flatMap(({ tools }) => tools), ...commandWords],
      allow.map((path) => resolve(path)),
    ),
    secrets: [...paths, options.tests, options.gradebook].filter((path) => path !== undefined),
    variables: options.env?.split(',').map((name) => name.trim()) ?? [],
    isTrusted: options.trust === true,
    isOwnContainer: options.gradescope !== undefined,
  });
  say(`Marking with ${description}, isolated by ${sandbox.isolation.name}.`);
  const rules = {
    sandbox,
    tests,
    seconds: options.timeout,
    memoryBytes: options.memory * 1024 ** 2,
    penalty: options.penalty,
  };
  return new Marker(rules, run ? { build, run } : null);
}

/** Side by side. A hand-in during which the machine ran short is marked again afterwards, alone. */
async function markAll(handIns: HandIn[], marker: Marker, jobs: number): Promise<MarkedHandIn[]> {
  const showProgress = (text: string): unknown => process.stderr.isTTY && process.stderr.write(CLEAR_LINE + text);
  let done = 0;
  async function markOne(handIn: HandIn): Promise<MarkedHandIn> {
    showProgress(`Marked ${done} of ${handIns.length}`);
    const marked = await marker.mark(handIn);
    done++;
    return marked;
  }
  const first = await pMap(handIns, markOne, { concurrency: jobs });
  const wasShared = jobs > 1 && handIns.length > 1;
  const all = await pMap(first, (each) => (each.isWorthRetrying && wasShared ? marker.mark(each.handIn) : each), {
    concurrency: 1,
  });
  showProgress('');
  return all;
}

function sayWhatWasFound({ classes, handIns }: FoundHandIns): void {
  for (const { platform, students } of classes)
    say(`Found ${platform ? `a ${platform} download` : 'a class'} with ${counted(students, 'student')}.`);
  if (handIns.length === 0) throw new Failure('There is no hand-in to mark.');
}

function saySummary(
  all: MarkedHandIn[],
  { strays }: FoundHandIns,
  filled: GradebookSummary | null,
  { json, csv }: Options,
): void {
  if (!json) say(`\n${describeClass(all)}`);
  // The table has these at its top.
  for (const { handIn, mark } of json || csv ? all.filter(needsReview) : [])
    say(`${printable(handIn.label)} needs a look: ${mark.cause}`);
  for (const path of strays) say(`${quoted(path, 200)} belongs to nobody, and was not marked.`);
  for (const { handIn, mark } of all) {
    const choice = describeChoice(mark);
    if (choice) say(`${printable(handIn.label)}: ${choice}`);
  }
  const [only, ...others] = all;
  if (only && others.length === 0 && !only.handIn.student && only.mark.otherPrograms.length > 0) {
    say(`If ${printable(only.handIn.path)} is a whole class, with an entry for each student, add --class.`);
  }
  if (!filled) return;
  say(filled.summary);
  if (filled.unmarked.length > 0) say(`  Left as they were, as they need a look: ${filled.unmarked.join('; ')}.`);
  if (filled.missing.length > 0)
    say(`  Left as they were, as they handed in nothing: ${printable(filled.missing.join('; '))}.`);
  for (const note of filled.notes) say(`  ${note}`);
}

async function markAndWrite(paths: string[], options: Options): Promise<void> {
  const { json, csv, feedback, report, gradescope, jobs = availableParallelism() } = options;
  const found = await findHandIns(paths, options.class === true);
  sayWhatWasFound(found);
  if (gradescope && found.handIns.length > 1) throw new Failure('--gradescope takes one hand-in.', EXIT.usage);
  const gradebook = options.gradebook ? await openGradebook(options.gradebook, options.column, found.handIns) : null;
  if (gradebook) addLateness(gradebook);
  const all = await markAll(found.handIns, await openMarker(paths, options), jobs);

  if (csv) process.stdout.write(makeMarksCsv(all));
  else console.log(json ? all.map(({ mark }) => JSON.stringify(mark)).join('\n') : makeTable(all));
  const filled = gradebook && (await fillGradebook(gradebook, all, options.replace === true));
  saySummary(all, found, filled, options);

  const [first] = all;
  if (gradescope && first) await writeFileWhole(gradescope, makeGradescopeResults(first));
  if (feedback && (await writeFeedback(feedback, all)) > 0) say(`Feedback is in ${printable(feedback)}.`);
  if (report) {
    const title = basename(resolve(paths[0] ?? '', paths.length > 1 ? '..' : ''));
    const facts = {
      title,
      all,
      strays: found.strays,
      missing: filled?.missing ?? null,
      gradebookNotes: filled?.notes ?? [],
    };
    await writeFileWhole(report, await makeReport(facts));
    say(`The report is in ${printable(report)}.`);
  }
  if (all.some(needsReview)) process.exitCode = EXIT.failed;
}

export async function run(paths: string[], options: Options): Promise<void> {
  await prepareOutputs(paths, options);
  // Whatever stops the marking, the student is to see more than that the autograder failed.
  if (options.gradescope)
    await writeFileWhole(options.gradescope, makeUnmarkedResults('The marking could not be finished.'));
  refuseBadUsage(paths, options);
  exitOnSignals();
  await markAndWrite(paths, options);
}
