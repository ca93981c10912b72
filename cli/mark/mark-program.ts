/** Marks one program: builds it, finds how it takes its boards, runs the tests, and says why any fail. */
import { join } from 'node:path';
import type { TestCase } from '../exercise/kit-folder.ts';
import { build, type RunSettings } from './build.ts';
import { excerptOf, explainBuild, explainRuns, type MarkExplanation } from './cause.ts';
import { hasReceivedBoards, requireEvidence, requireFairRun } from './evidence.ts';
import { guessedNames, likelyNames } from './file-names.ts';
import { describeInput, findInputMethod, type InputDescription } from './input-method.ts';
import { NeedsReview } from './needs-review.ts';
import type { Program } from './programs.ts';
import { Runner, type TestRun } from './run.ts';
import { isPassed, type RunVerdict, verdictOfRun } from './verdict.ts';

export interface ProgramScore extends MarkExplanation {
  verdict: RunVerdict;
  score: number;
  /** The points that slips of form have cost. */
  penalty: number;
  /** For each test that was run, in order. */
  verdicts: RunVerdict[];
  /** Null if the runs do not show that it read the boards. */
  input: InputDescription | null;
  /** What the samples alone show, which a student may see before the marks are out. */
  samplesExplanation: MarkExplanation;
}

export interface MarkingSettings extends RunSettings {
  tests: TestCase[];
  penalty: number;
}

/** After this many timeouts in a row, a program's other tests are not run, and count as failed. */
export const MAX_TIMEOUTS = 3;
/** A shell's exit codes for a command that it cannot run or find. */
const CANNOT_START = [126, 127];

function scoreFailedBuild({ language, code, suitsCommands }: Program, output: string, exitCode: number): ProgramScore {
  const explanation = explainBuild(output);
  const findPortabilityProblem = language?.findPortabilityProblem(output, code);
  if (findPortabilityProblem) throw new NeedsReview(findPortabilityProblem, explanation.details);
  if (!language && (!suitsCommands || CANNOT_START.includes(exitCode) || /No such file|not found/.test(output))) {
    throw new NeedsReview('The --build command fails on it, and may not suit it.', excerptOf(output, 'start'));
  }
  return {
    ...explanation,
    verdict: 'no-build',
    score: 0,
    penalty: 0,
    verdicts: [],
    input: null,
    samplesExplanation: explanation,
  };
}

async function runRest(
  first: TestRun,
  tests: TestCase[],
  run: (test: TestCase) => Promise<TestRun>,
): Promise<TestRun[]> {
  const runs = [first];
  for (const test of tests.slice(1)) {
    if (runs.slice(-MAX_TIMEOUTS).filter((each) => verdictOfRun(each) === 'timeout').length === MAX_TIMEOUTS) break;
    const next = await run(test);
    requireFairRun(next);
    runs.push(next);
  }
  return runs;
}

/** Throws `NeedsReview` where a failure may not be the program's own. */
export function markProgram(program: Program, boardFiles: string[], rules: MarkingSettings): Promise<ProgramScore> {
  const { tests, seconds, sandbox } = rules;
  return sandbox.scratch.withFolder(async (folder) => {
    const box = join(folder, 'box');
    const built = await build(program, box, rules);
    if (!built.isBuilt) return scoreFailedBuild(program, built.output, built.exitCode);

    const runner = new Runner(program, box, join(folder, 'runs'), rules);
    const [firstTest] = tests as [TestCase];
    const trial = await findInputMethod(
      (way) => runner.run(firstTest, way),
      likelyNames(program, boardFiles),
      guessedNames(program),
    );
    requireFairRun(trial.run);
    // With no result at all from any way, more runs would take time and show nothing new.
    if (trial.run.location.kind === 'nowhere') requireEvidence(program, trial.way, [trial.run]);
    const runs = await runRest(trial.run, tests, (test) => runner.run(test, trial.way));
    requireEvidence(program, trial.way, runs);

    const verdicts = runs.map(verdictOfRun);
    const passed = verdicts.filter(isPassed).length;
    const { hasFormatError, ...explanation } = explainRuns(runs, built.output, seconds);
    const penalty = hasFormatError ? Math.min(rules.penalty, passed) : 0;
    return {
      ...explanation,
      verdict: verdicts.find((verdict) => !isPassed(verdict)) ?? (hasFormatError ? 'format' : 'right'),
      score: passed - penalty,
      penalty,
      verdicts,
      input: hasReceivedBoards(program, trial.way, runs) ? describeInput(trial) : null,
      samplesExplanation: explainRuns(
        runs.filter(({ test }) => test.isSample),
        built.output,
        seconds,
      ),
    };
  });
}
