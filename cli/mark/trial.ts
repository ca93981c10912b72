/** Measures how far a program got with an input method, so that `input-method.ts` can tell which method is better. */
import { missingName } from './file-names.ts';
import type { InputMethod, TestRun } from './run.ts';
import { countResults, hasRightWinners } from './verdict.ts';

/** An input method, and what the program did with it. */
export interface Trial {
  method: InputMethod;
  run: TestRun;
}

export const hasReadFile = (run: TestRun): boolean => run.namesRead.length > 0;
const endsWell = (run: TestRun): boolean =>
  run.exitCode === 0 && !run.stopReason && run.location.kind === 'results-file';
export const hasAllResults = ({ comparison, test }: TestRun): boolean => comparison.count === test.file.boards.length;

/** Whether the program ran to its end and wrote a result for every board, right or wrong. */
export const isComplete = (run: TestRun): boolean => endsWell(run) && hasAllResults(run);

/** Whether the results are right as far as they go, but stop before the last board. */
export function isCutShort({ comparison: { count, firstWrong }, test }: TestRun): boolean {
  return count > 0 && count < test.file.boards.length && firstWrong?.board === count + 1;
}

/** Measures of how far a program got, in order of importance. A greater number is better. */
function progressOf({ method, run }: Trial): number[] {
  // A program may mistake the typed answers for boards and judge them. Such results are no progress.
  const couldSeeBoards = method.stdin.kind === 'boards' || hasReadFile(run);
  const hasResults = couldSeeBoards && countResults(run.comparison) > 0;
  return [
    hasRightWinners(run),
    hasResults,
    hasReadFile(run),
    hasResults && hasAllResults(run),
    hasResults && endsWell(run),
    hasResults ? -run.comparison.wrongBoards : 0,
    hasReadFile(run) && run.hasResultsFile,
    hasReadFile(run) && run.hasRunOutOfInput,
    run.hasReadStdin,
  ].map(Number);
}

/** The first measure in which the two trials differ decides. */
export function isFurther(trial: Trial, other: Trial): boolean {
  const others = progressOf(other);
  for (const [at, measure] of progressOf(trial).entries()) {
    const difference = measure - (others[at] ?? 0);
    if (difference !== 0) return difference > 0;
  }
  return false;
}

/** Whether no other input method could do better, so that any remaining failure is the program's own. */
export function cannotImprove({ run }: Trial): boolean {
  if (endsWell(run) && hasRightWinners(run)) return true;
  if (!hasReadFile(run)) return false;
  if (isComplete(run)) return true;
  // The boards were read, so other input helps only if the program wants an answer, an output name or another file.
  return !run.hasReadStdin && run.location.kind !== 'other-file' && !missingName(run.stderr + run.stdout);
}
