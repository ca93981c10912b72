/**
 * Decides whether a failure is surely the program's own. If it may be the marker's, the hand-in goes to manual review.
 */
import { excerptOf } from './cause.ts';
import { identifiersIn, mayOpenFile, mayRead } from './languages/language.ts';
import { MachineOverloaded, NeedsReview } from './needs-review.ts';
import type { Program } from './programs.ts';
import type { InputMethod, TestRun } from './run.ts';
import { hasReadFile } from './trial.ts';
import { countResults, findMissingFeature, hasRightWinners, passes, verdictOfRun } from './verdict.ts';

const SYNTAX_ERROR = /\b(Syntax|Indentation|Tab)Error\b/;
const STACK_OVERFLOW = /StackOverflowError|RecursionError|Maximum call stack size/;
/** Python's and JavaScript's error for a name that does not exist. It captures the name. */
const UNDEFINED_NAME = /\b(?:NameError: name|ReferenceError:) '?([\p{L}\d_$]+)'? is not defined/u;

/** Whether the runs show that the boards reached the program. */
export function hasReceivedBoards({ language, code }: Program, method: InputMethod, runs: TestRun[]): boolean {
  if (runs.some(hasReadFile)) return true;
  // Results that are always right, or that differ from test to test, must come from the boards.
  const distinctOutputs = new Set(runs.map(({ comparison }) => comparison.got.join()));
  if (distinctOutputs.size > 1 || runs.every(hasRightWinners)) {
    return runs.some(({ comparison }) => countResults(comparison) > 0);
  }
  // A program that could open a file may have read standard input only to get that file's name.
  const readsOnlyStdin = language !== null && !mayOpenFile(code);
  return readsOnlyStdin && method.stdin.kind === 'boards' && runs.some((run) => run.hasReadStdin);
}

/** A program could print the secret test that it was given, so only its output for a sample is shown. */
const detailsOf = ({ test, stderr, stdout }: TestRun): string | null =>
  test.isSample ? excerptOf(stderr || stdout, 'end') : null;

/** Throws `NeedsReview` if this run has failed for a reason that may be the marker's. */
export function requireFairRun(run: TestRun): void {
  if (passes(run)) return;
  if (run.stopReason === 'clock') throw new MachineOverloaded('The machine was too busy to give it its time.');
  if (run.stopReason === 'waiting') {
    throw new NeedsReview('It waits for something, without using the processor, and was stopped.', detailsOf(run));
  }
  if (run.namesRead.length > 1 && run.comparison.count > run.test.file.boards.length) {
    throw new NeedsReview('It judges the boards of several files, and a test has only one.');
  }
  const missingFeature = findMissingFeature(run);
  if (missingFeature) throw new NeedsReview(`It ${missingFeature}.`, detailsOf(run));
}

/**
 * Whether a run crashed from a syntax error, a misspelt name or endless recursion. No other crash proves a bug in a
 * program that has not got its boards. It may, for example, divide by the number of boards, or use a variable that it
 * sets only when the file exists.
 */
function crashesFromOwnBug({ code }: Program, { exitCode, stderr, stdout }: TestRun): boolean {
  if (exitCode === 0) return false;
  if (SYNTAX_ERROR.test(stderr)) return true;
  // If it printed something first, such as "No such file", it may have crashed while handling a missing file. That code
  // would not run if it had the boards.
  if (stdout !== '') return false;
  const name = UNDEFINED_NAME.exec(stderr)?.[1];
  const isMisspelt = identifiersIn(code).filter((word) => word === name).length === 1;
  return isMisspelt || STACK_OVERFLOW.test(stderr);
}

/** If a program rejects all our typed answers, it either quits without results or asks again until it is stopped. */
function mayBeStuckAtPrompt(run: TestRun): boolean {
  const quitsQuietly = run.exitCode === 0 && run.location.kind === 'nowhere' && !run.hasResultsFile;
  const asksForever = verdictOfRun(run) === 'timeout' && (hasRightWinners(run) || run.hasRunOutOfInput);
  return quitsQuietly || asksForever;
}

/** Throws `NeedsReview` unless the runs show that the program had a fair chance to judge the boards. */
export function requireEvidence(program: Program, method: InputMethod, runs: TestRun[]): void {
  const [first] = runs;
  if (!first || runs.some((run) => crashesFromOwnBug(program, run))) return;

  if (!hasReceivedBoards(program, method, runs)) {
    // If the source has no call that reads input, no input method could help, so the failure is the program's own.
    const readsNothing = program.language !== null && !mayRead(program.code);
    if (readsNothing) return;
    throw new NeedsReview('No way was found to give it the boards.', detailsOf(first));
  }
  if (first.hasReadStdin && hasReadFile(first) && runs.every(mayBeStuckAtPrompt)) {
    throw new NeedsReview(
      'It read the boards, but then asked questions at the keyboard that could not be answered.',
      detailsOf(first),
    );
  }
}
