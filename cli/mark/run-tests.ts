/**
 * Runs a built program on all the tests, with the input method that suits it best.
 *
 * The method is searched for on the first test. That test may be too simple to show that the method is unsuitable: a
 * program may ask "Go on?" only after twenty boards. So the search is repeated on the first test that then fails.
 */
import type { TestCase } from '../exercise/kit-folder.ts';
import { requireEvidence, requireFairRun } from './evidence.ts';
import { guessedNames, likelyNames } from './file-names.ts';
import { findInputMethod, firstMethod, type SearchResult } from './input-method.ts';
import { NeedsReview } from './needs-review.ts';
import type { Program } from './programs.ts';
import type { Runner, TestRun } from './run.ts';
import { hasReadFile, isCutShort, type Trial } from './trial.ts';
import { isPassed, verdictOfRun } from './verdict.ts';

/** After this many timeouts in a row, a program's other tests are not run, and count as failed. */
export const MAX_TIMEOUTS = 3;

export interface TestRuns {
  /** The input method of all the runs, with the run by which the search chose it. */
  trial: Trial;
  /** One run for each test, in order, until `MAX_TIMEOUTS` end them. */
  runs: TestRun[];
}

const fails = (run: TestRun): boolean => !isPassed(verdictOfRun(run));
const countPasses = ({ runs }: TestRuns): number => runs.filter((run) => !fails(run)).length;

async function runEach(tests: TestCase[], trial: Trial, runner: Runner): Promise<TestRuns> {
  const runs: TestRun[] = [];
  for (const test of tests) {
    const recentTimeouts = runs.slice(-MAX_TIMEOUTS).filter((each) => verdictOfRun(each) === 'timeout');
    if (recentTimeouts.length === MAX_TIMEOUTS) break;
    const run = test === trial.run.test ? trial.run : await runner.run(test, trial.method);
    requireFairRun(run);
    runs.push(run);
  }
  return { trial, runs };
}

/** Throws `NeedsReview` where a failure may not be the program's own. */
export async function runTests(program: Program, runner: Runner, tests: TestCase[]): Promise<TestRuns> {
  const searchFrom = (start: Trial): Promise<SearchResult> =>
    findInputMethod(start, (method) => runner.run(start.run.test, method), guessedNames(program));

  const [firstTest] = tests as [TestCase];
  const method = firstMethod(likelyNames(program));
  const first = await searchFrom({ method, run: await runner.run(firstTest, method) });
  requireFairRun(first.best.run);
  // The program wrote no results with any input method. If that calls for a review, the other tests are skipped.
  if (first.best.run.location.kind === 'nowhere') requireEvidence(program, first.best.method, [first.best.run]);

  let best = await runEach(tests, first.best, runner);
  let { isLimitedByAnswers } = first;
  const failed = best.runs.find(fails);
  if (failed && failed.test !== firstTest && hasReadFile(failed) && !failed.stopReason) {
    const second = await searchFrom({ method: first.best.method, run: failed });
    isLimitedByAnswers ||= second.isLimitedByAnswers;
    const other = second.best.run === failed ? best : await runEach(tests, second.best, runner);
    if (countPasses(other) >= countPasses(best)) best = other;
  }

  if (isLimitedByAnswers && best.runs.some(isCutShort)) {
    throw new NeedsReview('How many boards it judges depends on what is typed, and no answers made it judge them all.');
  }
  requireEvidence(program, best.trial.method, best.runs);
  return best;
}
