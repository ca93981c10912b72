/**
 * Runs a built program on all the tests, with the input method that suits it best.
 *
 * The method is searched for on the first test. That test may be too simple to show that the method is unsuitable: a
 * program may ask "Go on?" only after twenty boards. So if a later test is the first to fail, and other input may help,
 * the search is repeated on that test.
 *
 * Tests run in order, samples first, and an earlier test is never run again. So a program has seen no secret test when
 * it runs a sample. It cannot leak one there, even if the sandbox lets it keep files between runs.
 */
import type { TestCase } from '../exercise/kit-folder.ts';
import { requireEvidence, requireFairRun } from './evidence.ts';
import { guessedNames, likelyNames } from './file-names.ts';
import { findInputMethod, firstMethod, type SearchResult } from './input-method.ts';
import { NeedsReview } from './needs-review.ts';
import type { Program } from './programs.ts';
import type { Runner, TestRun } from './run.ts';
import { hasReadFile, isCutShort, type Trial } from './trial.ts';
import { passes, verdictOfRun } from './verdict.ts';

/** After this many timeouts in a row, a program's other tests are not run, and count as failed. */
export const MAX_TIMEOUTS = 3;

export interface TestRuns {
  /** The trial that won the latest search. */
  trial: Trial;
  /** One run for each test, in order, until `MAX_TIMEOUTS` end them. */
  runs: TestRun[];
}

function keepsTimingOut(runs: TestRun[]): boolean {
  return runs.slice(-MAX_TIMEOUTS).filter((run) => verdictOfRun(run) === 'timeout').length === MAX_TIMEOUTS;
}

/** Whether a failing program read a board file and ended by itself. It may then have wanted other answers or files. */
const mayNeedOtherInput = (run: TestRun): boolean => !passes(run) && hasReadFile(run) && !run.stopReason;

/** The exercise does not say how lines end, so a program that passes only with Windows's line ends is given those. */
async function withSuitableLineEnds(trial: Trial, runner: Runner): Promise<Trial> {
  if (passes(trial.run) || trial.run.stopReason) return trial;
  const method = { ...trial.method, hasCrlf: true };
  const run = await runner.run(trial.run.test, method);
  return passes(run) ? { method, run } : trial;
}

/** Throws `NeedsReview` where a failure may not be the program's own. */
export async function runTests(program: Program, runner: Runner, tests: TestCase[]): Promise<TestRuns> {
  const searchFrom = (start: Trial): Promise<SearchResult> =>
    findInputMethod(start, (method) => runner.run(start.run.test, method), guessedNames(program));

  const [firstTest, ...laterTests] = tests as [TestCase, ...TestCase[]];
  const offered = firstMethod(likelyNames(program));
  const first = await searchFrom({ method: offered, run: await runner.run(firstTest, offered) });
  first.best = await withSuitableLineEnds(first.best, runner);
  const { method, run: firstRun } = first.best;
  requireFairRun(firstRun);
  // The program wrote no results with any input method. If that calls for a review, the other tests are skipped.
  if (firstRun.location.kind === 'nowhere') requireEvidence(program, method, [firstRun]);

  const runs = [firstRun];
  let latest = first;
  for (const test of laterTests) {
    if (keepsTimingOut(runs)) break;
    let run = await runner.run(test, latest.best.method);
    if (latest === first && runs.every(passes) && mayNeedOtherInput(run)) {
      latest = await searchFrom({ method, run });
      run = latest.best.run;
    } else if (!passes(run) && latest.best.method !== method) {
      // Changing the method must not cost a test that the first method would have passed.
      const withFirstMethod = await runner.run(test, method);
      if (passes(withFirstMethod)) run = withFirstMethod;
    }
    requireFairRun(run);
    runs.push(run);
  }

  if ((first.isLimitedByAnswers || latest.isLimitedByAnswers) && runs.some(isCutShort)) {
    throw new NeedsReview('How many boards it judges depends on what is typed, and no answers made it judge them all.');
  }
  requireEvidence(program, latest.best.method, runs);
  return { trial: latest.best, runs };
}
