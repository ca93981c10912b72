/** Marks one program: builds it, finds how it takes its boards, runs the tests, and says why any fail. */
import { join } from 'node:path';
import type { TestCase } from '../exercise/kit-folder.ts';
import { build, type RunSettings } from './build.ts';
import { excerptOf, explainBuild, explainRuns, type MarkExplanation } from './cause.ts';
import { hasReceivedBoards } from './evidence.ts';
import { describeInput, type InputDescription } from './input-method.ts';
import { NeedsReview } from './needs-review.ts';
import { listPaths, type Program } from './programs.ts';
import { Runner } from './run.ts';
import { runTests } from './run-tests.ts';
import { isPassed, type RunVerdict, verdictOfRun } from './verdict.ts';

export interface ProgramScore extends MarkExplanation {
  verdict: RunVerdict;
  score: number;
  /** The points that format errors have cost. They are already deducted from `score`. */
  penalty: number;
  /** The verdict of each test that was run, in order. */
  verdicts: RunVerdict[];
  /** How the program takes its boards. Null if the runs do not show that it read them. */
  input: InputDescription | null;
  /** An explanation from the sample tests alone, which a student may see before the marks are published. */
  samplesExplanation: MarkExplanation;
}

export interface MarkingSettings extends RunSettings {
  tests: TestCase[];
  penalty: number;
}

/** A shell's exit codes for a command that it cannot run or find. */
const CANNOT_START = [126, 127];

function scoreFailedBuild(program: Program, output: string, exitCode: number): ProgramScore {
  const { language, code, suitsCommands } = program;
  const explanation = explainBuild(output);
  const drafts = program.draftsWithErrors?.(output) ?? [];
  if (drafts.length > 0) {
    const cause = `It does not build, but may if a draft is removed. The errors are in ${listPaths(drafts)}.`;
    throw new NeedsReview(cause, explanation.details);
  }
  if (language) {
    const problem = language.findPortabilityProblem(output, code);
    if (problem) throw new NeedsReview(problem, explanation.details);
  } else if (!suitsCommands || CANNOT_START.includes(exitCode) || /No such file|not found/.test(output)) {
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

/** Throws `NeedsReview` where a failure may not be the program's own. */
export function markProgram(program: Program, settings: MarkingSettings): Promise<ProgramScore> {
  const { tests, seconds, sandbox } = settings;
  return sandbox.scratch.withFolder(async (folder) => {
    const box = join(folder, 'box');
    const built = await build(program, box, settings);
    if (!built.isBuilt) return scoreFailedBuild(program, built.output, built.exitCode);

    const runner = new Runner(program, box, join(folder, 'runs'), settings);
    const { trial, runs } = await runTests(program, runner, tests);

    const verdicts = runs.map(verdictOfRun);
    const passed = verdicts.filter(isPassed).length;
    const { hasFormatError, ...explanation } = explainRuns(runs, built.output, seconds);
    const samples = runs.filter(({ test }) => test.isSample);
    const penalty = hasFormatError ? Math.min(settings.penalty, passed) : 0;
    return {
      ...explanation,
      verdict: verdicts.find((verdict) => !isPassed(verdict)) ?? (hasFormatError ? 'format' : 'right'),
      score: passed - penalty,
      penalty,
      verdicts,
      input: hasReceivedBoards(program, trial.method, runs) ? describeInput(trial) : null,
      samplesExplanation: explainRuns(samples, built.output, seconds),
    };
  });
}
