/** Decides whether a program's failures are evidence against it, or may be the marker's own. */
import { excerptOf } from './cause.ts';
import { mayOpenFile, mayRead } from './languages/language.ts';
import { MachineOverloaded, NeedsReview } from './needs-review.ts';
import type { Program } from './programs.ts';
import { countResults, type InputMethod, type TestRun } from './run.ts';
import { findMissingFeature, hasRightWinners, isPassed, verdictOfRun } from './verdict.ts';

/** Errors that a missing file or a wrong answer at a prompt does not cause. */
const OWN_ERROR =
  /\b(StackOverflow|Recursion|Name|UnboundLocal|ZeroDivision|Syntax|Indentation|Tab|Reference|Range|Memory|OutOfMemory)Error\b|ArithmeticException/;

/** Whether the runs show that the boards reached the program. */
export function hasReceivedBoards({ language, code }: Program, way: InputMethod, runs: TestRun[]): boolean {
  if (runs.some((run) => run.namesRead.length > 0)) return true;
  // A program that writes the same for every test, and not always rightly, may have read nothing.
  const outputs = new Set(runs.map(({ comparison }) => comparison.got.join()));
  if (outputs.size > 1 || runs.every(hasRightWinners))
    return runs.some(({ comparison }) => countResults(comparison) > 0);
  const hasOnlyKeyboard = language !== null && !mayOpenFile(code);
  return hasOnlyKeyboard && way.stdin.kind === 'boards' && runs.some((run) => run.hasReadStdin);
}

/** What a program prints in a secret test could be that test, so it is never passed on. */
const detailsOf = ({ test, stderr, stdout }: TestRun): string | null =>
  test.isSample ? excerptOf(stderr || stdout, 'end') : null;

/** Throws `NeedsReview` if this one run has failed for a reason that may be the marker's. */
export function requireFairRun(run: TestRun): void {
  if (isPassed(verdictOfRun(run))) return;
  if (run.stopReason === 'clock') throw new MachineOverloaded('The machine was too busy to give it its time.');
  if (run.stopReason === 'waiting')
    throw new NeedsReview('It waits for something, without using the processor, and was stopped.', detailsOf(run));
  if (run.namesRead.length > 1 && run.comparison.count > run.test.file.boards.length) {
    throw new NeedsReview('It judges the boards of several files, and a test has only one.');
  }
  const lack = findMissingFeature(run);
  if (lack) throw new NeedsReview(`It ${lack}.`, detailsOf(run));
}

/** Throws `NeedsReview` unless the program has had a fair chance to judge the boards. */
export function requireEvidence(program: Program, way: InputMethod, runs: TestRun[]): void {
  const [first] = runs;
  if (!first || runs.some(({ stderr, exitCode }) => exitCode !== 0 && OWN_ERROR.test(stderr))) return;
  if (hasReceivedBoards(program, way, runs)) {
    const isSilent = (run: TestRun): boolean =>
      run.location.kind === 'nowhere' && !run.hasResultsFile && run.exitCode === 0;
    // At a question that it asks again and again, a program spins, or fills the screen.
    const isStuck = (run: TestRun): boolean =>
      isSilent(run) || (verdictOfRun(run) === 'timeout' && (hasRightWinners(run) || run.hasRunOutOfInput));
    if (first.hasReadStdin && first.namesRead.length > 0 && runs.every(isStuck)) {
      throw new NeedsReview(
        'It read the boards, but then asked questions at the keyboard that could not be answered.',
        detailsOf(first),
      );
    }
    return;
  }
  const canRead = program.language === null || mayRead(program.code);
  if (canRead) throw new NeedsReview('No way was found to give it the boards.', detailsOf(first));
}
