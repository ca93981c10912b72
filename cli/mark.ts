/**
 * The `mark` command. It finds the hand-ins, marks each with `Marker`, and writes the outputs that the options ask for.
 */
import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import pMap from 'p-map';
import { counted, printable, quoted } from '../core/words.ts';
import { makeOutputFolder, writeFileWhole } from './exercise/files.ts';
import { randomSeed, readTests, type TestCase, testsOfSeed } from './exercise/kit-folder.ts';
import { EXIT, exitOnSignals, Failure, say, withFileErrors } from './failure.ts';
import { addLateness, fillGradebook, type GradebookSummary, openGradebook } from './mark/gradebook/gradebook.ts';
import { isZip } from './mark/hand-ins/entries.ts';
import { type FoundHandIns, findHandIns, type HandIn } from './mark/hand-ins/find.ts';
import { LANGUAGES } from './mark/languages/index.ts';
import { type MarkedHandIn, Marker } from './mark/marker.ts';
import { writeFeedback } from './mark/output/feedback.ts';
import { makeGradescopeResults, makeUnmarkedResults } from './mark/output/gradescope.ts';
import { writeReport } from './mark/output/report.ts';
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
  /** A program's memory limit, in MiB. */
  memory: number;
  jobs?: number;
  env?: string;
  allow?: string[];
  trust?: boolean;
}

const CLEAR_LINE = '\r\x1b[K';
/** `--build` or `--run` may start with one of these, which the shell provides and `PATH` does not. */
const SHELL_BUILTINS = /^(cd|set|export|exec|if|for|while|test|echo|true|\.)$/;

function refuseBadUsage(paths: string[], options: Options): void {
  const { build, run, gradescope, gradebook, column, replace, allow = [] } = options;
  if (process.platform === 'win32') throw new Failure('mark needs Linux or macOS. On Windows, use WSL.');
  if (build && !run) throw new Failure('--build needs --run, to say how what it builds is run.', EXIT.usage);
  if (gradescope && paths.length > 1) throw new Failure('--gradescope takes one hand-in.', EXIT.usage);
  if ((column !== undefined || replace) && !gradebook)
    throw new Failure('--column and --replace need --gradebook.', EXIT.usage);
  for (const command of [build, run]) {
    // Only a bare name such as `rustc` is looked for. A path such as `./main` may exist only inside a hand-in.
    const tool = /^\s*([\w.+-]+)(\s|$)/.exec(command ?? '')?.[1];
    if (tool && !SHELL_BUILTINS.test(tool) && !findOnPath(tool)) {
      throw new Failure(
        `${quoted(tool)} is not on PATH, so nothing was marked. For a hand-in's own file, write ./${tool}.`,
      );
    }
  }
  const absent = allow.find((path) => !existsSync(path));
  if (absent) throw new Failure(`Cannot allow ${printable(absent)}: there is no such file or folder.`);
}

/** Two paths to the same file or folder have the same identity, even if one leads through a link. */
function identityOf(path: string): string {
  if (!existsSync(path)) return resolve(path);
  const { dev, ino } = statSync(path);
  return `${dev} ${ino}`;
}

/** Creates the outputs' folders. It fails before any marking if it cannot, or if an output would overwrite an input. */
async function prepareOutputs(paths: string[], { gradebook, feedback, report, gradescope }: Options): Promise<void> {
  const inputs = new Set([...paths, ...(gradebook ? [gradebook] : [])].map(identityOf));
  for (const output of [feedback, report, gradescope].filter((path) => path !== undefined)) {
    if (inputs.has(identityOf(output)))
      throw new Failure(
        `${printable(output)} is read by this command, and would be overwritten. Name another place.`,
        EXIT.usage,
      );
    const isFolder = output === feedback && !isZip(output);
    await makeOutputFolder(isFolder ? output : dirname(output));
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
  // Any word of --build or --run may name a tool, which the sandbox then has to let in.
  const commandWords = `${build ?? ''} ${run ?? ''}`.match(/[\w./+-]+/g) ?? [];
  const toolNames = [...LANGUAGES.flatMap(({ tools }) => tools), ...commandWords];
  const allowed = allow.map((path) => resolve(path));
  const scratch = await withFileErrors('write', 'a temporary folder', () => new Scratch());
  const sandbox = await openSandbox(scratch, {
    tools: findTools(toolNames, allowed),
    secrets: [...paths, options.tests, options.gradebook].filter((path) => path !== undefined),
    variables: options.env?.split(',').map((name) => name.trim()) ?? [],
    isTrusted: options.trust === true,
    isOwnContainer: options.gradescope !== undefined,
  });
  say(`Marking with ${description}, isolated by ${sandbox.isolation.name}.`);
  const settings = {
    sandbox,
    tests,
    seconds: options.timeout,
    memoryBytes: options.memory * 1024 ** 2,
    penalty: options.penalty,
  };
  return new Marker(settings, run ? { build, run } : null);
}

function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + text);
}

/** Marks `jobs` hand-ins at a time. Any that met an overloaded machine are then marked again, one at a time. */
async function markAll(handIns: HandIn[], marker: Marker, jobs: number): Promise<MarkedHandIn[]> {
  let done = 0;
  async function markOne(handIn: HandIn): Promise<MarkedHandIn> {
    showProgress(`Marked ${done} of ${handIns.length}`);
    const marked = await marker.mark(handIn);
    done++;
    return marked;
  }
  const all = await pMap(handIns, markOne, { concurrency: jobs });
  const wasParallel = jobs > 1 && handIns.length > 1;
  for (const [at, { handIn, isWorthRetrying }] of all.entries()) {
    if (wasParallel && isWorthRetrying) all[at] = await marker.mark(handIn);
  }
  showProgress('');
  return all;
}

function sayWhatWasFound({ classes, handIns }: FoundHandIns): void {
  for (const { platform, students } of classes)
    say(`Found ${platform ? `a ${platform} download` : 'a class'} with ${counted(students, 'student')}.`);
  if (handIns.length === 0) throw new Failure('There is no hand-in to mark.');
}

function printMarks(all: MarkedHandIn[], { json, csv }: Options): void {
  if (csv) process.stdout.write(makeMarksCsv(all));
  else if (json) console.log(all.map(({ mark }) => JSON.stringify(mark)).join('\n'));
  else console.log(makeTable(all));
}

function saySummary(all: MarkedHandIn[], { strays }: FoundHandIns, { json, csv }: Options): void {
  if (!json) say(`\n${describeClass(all)}`);
  // The table puts these hand-ins at its top. In JSON or CSV they are easy to miss, so they are named here.
  if (json || csv) {
    for (const { handIn, mark } of all.filter(needsReview))
      say(`${printable(handIn.label)} needs a look: ${mark.cause}`);
  }
  for (const path of strays) say(`${quoted(path, 200)} belongs to nobody, and was not marked.`);
  for (const { handIn, mark } of all) {
    const choice = describeChoice(mark);
    if (choice) say(`${printable(handIn.label)}: ${choice}`);
  }
  const [only, ...others] = all;
  // A class with files like `lab_3_71_ann.py` and `lab_3_72_bo.py` is mistaken for one student's Canvas files.
  const mayBeClass = only && others.length === 0 && (!only.handIn.student || only.handIn.platform === 'Canvas');
  if (mayBeClass && only.mark.otherPrograms.length > 0) {
    say(`If ${printable(only.handIn.path)} is a whole class, with an entry for each student, add --class.`);
  }
}

function sayGradebookSummary({ summary, unmarked, missing, notes }: GradebookSummary): void {
  say(summary);
  if (unmarked.length > 0) say(`  Left as they were, as they need a look: ${unmarked.join('; ')}.`);
  if (missing.length > 0)
    say(`  Left as they were, as no hand-in was found for them: ${printable(missing.join('; '))}.`);
  for (const note of notes) say(`  ${note}`);
}

async function markAndWrite(paths: string[], options: Options): Promise<void> {
  const { feedback, report, gradescope, jobs = availableParallelism() } = options;
  const found = await findHandIns(paths, options.class === true);
  sayWhatWasFound(found);
  if (gradescope && found.handIns.length > 1) throw new Failure('--gradescope takes one hand-in.', EXIT.usage);
  const gradebook = options.gradebook ? await openGradebook(options.gradebook, options.column, found.handIns) : null;
  if (gradebook) addLateness(gradebook);
  const all = await markAll(found.handIns, await openMarker(paths, options), jobs);

  printMarks(all, options);
  const filled = gradebook && (await fillGradebook(gradebook, all, options.replace === true));
  saySummary(all, found, options);
  if (filled) sayGradebookSummary(filled);

  const [first] = all;
  if (gradescope && first) await writeFileWhole(gradescope, makeGradescopeResults(first));
  if (feedback && (await writeFeedback(feedback, all)) > 0) say(`Feedback is in ${printable(feedback)}.`);
  if (report) {
    // The report is named after the one path that was given, or after the folder that holds the first of several.
    const title = basename(resolve(paths[0] ?? '', paths.length > 1 ? '..' : ''));
    const facts = {
      title,
      all,
      strays: found.strays,
      missing: filled?.missing ?? null,
      gradebookNotes: filled?.notes ?? [],
    };
    await writeReport(report, facts);
    say(`The report is in ${printable(report)}.`);
  }
  if (all.some(needsReview)) process.exitCode = EXIT.failed;
}

export async function run(paths: string[], options: Options): Promise<void> {
  await prepareOutputs(paths, options);
  // Write a "not marked" notice first, so that Gradescope has something to show if the marking never finishes.
  if (options.gradescope)
    await writeFileWhole(options.gradescope, makeUnmarkedResults('The marking could not be finished.'));
  refuseBadUsage(paths, options);
  exitOnSignals();
  await markAndWrite(paths, options);
}
