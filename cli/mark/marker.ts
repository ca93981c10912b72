/**
 * Marks one hand-in. It tries each program in the hand-in, and gives the best score or sends the hand-in to manual
 * review.
 */
import { errorCode, isDiskFull } from '../../core/error-code.ts';
import { quoted } from '../../core/words.ts';
import type { TestCase } from '../exercise/kit-folder.ts';
import type { MarkExplanation } from './cause.ts';
import type { HandIn, Student } from './hand-ins/find.ts';
import { unpack } from './hand-ins/unpack.ts';
import type { InputDescription } from './input-method.ts';
import { type MarkingSettings, markProgram, type ProgramScore } from './mark-program.ts';
import { DiskFull, MachineOverloaded, NeedsReview } from './needs-review.ts';
import {
  type CustomCommands,
  describeNoProgram,
  describeOtherLanguage,
  findCandidates,
  type Program,
  type ProgramCandidate,
} from './programs.ts';
import { findOnPath } from './sandbox/tools.ts';
import { ToolchainCheck } from './toolchain-check.ts';
import { isPassed, type RunVerdict } from './verdict.ts';

/** A line of `mark --json`. docs/marking.md describes each field. */
export interface HandInMark extends MarkExplanation {
  name: string;
  /** The verdict and the score are null if the hand-in needs a review. */
  verdict: RunVerdict | null;
  score: number | null;
  maxScore: number;
  penalty: number;
  /** A test's verdict is null if it was not run. */
  tests: { name: string; verdict: RunVerdict | null }[];
  path: string;
  /** Present only for a hand-in that is part of a class. */
  student?: Student;
  language: string | null;
  /** The entry file of the program that was marked. Null if there is no program, or if it was run by `--run`. */
  program: string | null;
  /** The entry files of the hand-in's other programs. */
  otherPrograms: string[];
  input: InputDescription | null;
}

export interface MarkedHandIn {
  handIn: HandIn;
  mark: HandInMark;
  samplesExplanation: MarkExplanation;
  fingerprint: string | null;
  /** The machine was overloaded, so marking this hand-in again on its own may succeed. */
  isWorthRetrying: boolean;
}

type Outcome = ProgramScore | NeedsReview;

/** One program of a hand-in that has been tried. */
interface Attempt {
  program: Program;
  role: ProgramCandidate['role'];
  outcome: Outcome;
}

/** The outcome for a whole hand-in, with whatever was learnt about the hand-in on the way. */
interface Assessment {
  outcome: Outcome;
  program?: Program;
  otherPrograms?: string[];
  fingerprint?: string | null;
  /** An earlier program of the hand-in could have left a secret test in `/tmp` for this one to print. */
  mayKnowSecretTests?: boolean;
}

const MAX_CANDIDATES = 8;

const isScore = (outcome: Outcome): outcome is ProgramScore => !(outcome instanceof NeedsReview);
const isRight = (outcome: Outcome): boolean => isScore(outcome) && outcome.verdict === 'right';
const hasReadBoards = (outcome: Outcome): boolean => isScore(outcome) && outcome.input !== null;

/**
 * Sorts the higher score first. In a tie, a program that read the boards comes first, and then one that did not build,
 * because either is more likely to be the student's solution than a "Hello world" that runs and reads nothing.
 */
function bestFirst({ outcome: a }: Attempt, { outcome: b }: Attempt): number {
  if (!isScore(a) || !isScore(b)) return Number(isScore(b)) - Number(isScore(a));
  return (
    b.score - a.score ||
    Number(hasReadBoards(b)) - Number(hasReadBoards(a)) ||
    Number(b.verdict === 'no-build') - Number(a.verdict === 'no-build')
  );
}

/** Chooses the attempt that stands for the hand-in. */
function chooseAttempt(attempts: Attempt[], testCount: number): Attempt | undefined {
  const eligible = attempts.filter(({ role, outcome }) => role === 'likely' || hasReadBoards(outcome));
  const [best] = eligible.toSorted(bestFirst);
  if (!best) return undefined;
  const passesAll = isScore(best.outcome) && best.outcome.verdicts.filter(isPassed).length === testCount;
  const worksWithCustomCommands = best.program.language === null && hasReadBoards(best.outcome);
  if (passesAll || worksWithCustomCommands) return best;
  // A program that could not be scored may be the real solution, and may deserve more than the best of the others.
  return eligible.find(({ outcome }) => !isScore(outcome)) ?? best;
}

export class Marker {
  readonly #toolchains: ToolchainCheck;

  constructor(
    private readonly settings: MarkingSettings,
    private readonly commands: CustomCommands | null,
  ) {
    this.#toolchains = new ToolchainCheck(settings);
  }

  async mark(handIn: HandIn): Promise<MarkedHandIn> {
    const { tests, sandbox } = this.settings;
    const lowDiskCountBefore = sandbox.scratch.lowDiskCount;
    const assessment = await this.#assess(handIn).catch((error): Assessment => ({ outcome: asNeedsReview(error) }));
    // A program rarely says that a full disk made it fail. So if the disk ran low, only a right program is scored.
    const hasDiskRunLow = sandbox.scratch.lowDiskCount > lowDiskCountBefore;
    if (hasDiskRunLow && assessment.program && !isRight(assessment.outcome)) assessment.outcome = new DiskFull();
    return toMarkedHandIn(handIn, tests, assessment);
  }

  async #assess({ problem, entries }: HandIn): Promise<Assessment> {
    if (problem) throw new NeedsReview(problem);
    const { tests, sandbox } = this.settings;
    const unpacked = await sandbox.scratch.withFolder((folder) => unpack(entries, folder, this.commands !== null));
    const { fingerprint } = unpacked;
    const candidates = findCandidates(unpacked, this.commands);
    const attempts = await this.#tryCandidates(candidates);
    const chosen = chooseAttempt(attempts, tests.length);
    if (!chosen) return { outcome: new NeedsReview(describeNoProgram(unpacked)), fingerprint };

    const { program, outcome } = chosen;
    if (program.language && isScore(outcome) && !hasReadBoards(outcome)) {
      // This program may be only a helper script beside a solution in a language that the marker cannot run.
      const otherLanguage = describeOtherLanguage(unpacked.paths);
      if (otherLanguage) return { outcome: new NeedsReview(otherLanguage), fingerprint };
    }
    const others = candidates.filter(({ entry, role }) => role !== 'module' && entry !== program.entry);
    const otherPrograms = program.entry ? others.flatMap(({ entry }) => entry ?? []) : [];
    const mayKnowSecretTests = chosen !== attempts[0] && !sandbox.isolation.blocksOutsideWrites;
    return { outcome, program, otherPrograms, fingerprint, mayKnowSecretTests };
  }

  /** Marks the candidates in order, and stops at the first that is right. */
  async #tryCandidates(candidates: ProgramCandidate[]): Promise<Attempt[]> {
    const attempts: Attempt[] = [];
    for (const { role, makeProgram } of candidates) {
      if (role === 'module' && attempts.some(({ outcome }) => hasReadBoards(outcome))) continue;
      if (attempts.length === MAX_CANDIDATES) {
        if (role !== 'likely') break;
        throw new NeedsReview(`It has over ${MAX_CANDIDATES} programs, and none of the first is right.`);
      }
      const program = makeProgram();
      const outcome = await this.#tryProgram(program).catch(asNeedsReview);
      if (outcome instanceof MachineOverloaded) throw outcome;
      attempts.push({ program, role, outcome });
      if (isRight(outcome)) break;
    }
    return attempts;
  }

  async #tryProgram(program: Program): Promise<Outcome> {
    const { language } = program;
    const missing = language?.tools.find((tool) => !findOnPath(tool));
    if (missing) {
      return new NeedsReview(`${language?.name} needs ${missing}, which is not on PATH. Install it, and mark again.`);
    }
    const outcome = await markProgram(program, this.settings).catch(asNeedsReview);
    if (outcome instanceof MachineOverloaded) return outcome;
    // If the program never read the boards, the compiler or interpreter may be what failed.
    if (language && !hasReadBoards(outcome)) await this.#toolchains.requireWorking(language);
    return outcome;
  }
}

function toMarkedHandIn(handIn: HandIn, tests: TestCase[], assessment: Assessment): MarkedHandIn {
  const { outcome, program, otherPrograms = [], fingerprint = null } = assessment;
  const score = isScore(outcome) ? outcome : null;
  const explanation: MarkExplanation = isScore(outcome)
    ? outcome
    : { cause: outcome.message, details: outcome.details, firstWrong: null, mistakes: [] };
  const mark: HandInMark = {
    name: handIn.name,
    verdict: score?.verdict ?? null,
    cause: explanation.cause,
    score: score?.score ?? null,
    maxScore: tests.length,
    penalty: score?.penalty ?? 0,
    tests: tests.map(({ name }, at) => ({ name, verdict: score?.verdicts[at] ?? null })),
    path: handIn.path,
    student: handIn.student ?? undefined,
    language: program?.language?.name ?? null,
    program: program?.entry ?? null,
    otherPrograms,
    input: score?.input ?? null,
    firstWrong: explanation.firstWrong,
    mistakes: explanation.mistakes,
    details: explanation.details,
  };
  const isWorthRetrying = outcome instanceof MachineOverloaded;
  const samplesExplanation = safeToShow(score?.samplesExplanation ?? explanation, assessment);
  return { handIn, mark, samplesExplanation, fingerprint, isWorthRetrying };
}

/** An explanation may quote the program's output, so it is withheld if the program may know a secret test. */
function safeToShow(explanation: MarkExplanation, { mayKnowSecretTests, program }: Assessment): MarkExplanation {
  if (!mayKnowSecretTests || explanation.cause === null) return explanation;
  const name = program?.entry ? quoted(program.entry) : "the one that the teacher's command runs";
  const cause = `Your hand-in has several programs, and ${name} counts. Hand in only that one to see here what is wrong.`;
  return { cause, details: null, firstWrong: null, mistakes: [] };
}

/**
 * An unexpected error is the marker's own failure. It must neither cost the student points nor stop the other hand-ins.
 */
function asNeedsReview(error: unknown): NeedsReview {
  if (error instanceof NeedsReview) return error;
  if (isDiskFull(error)) return new DiskFull();
  if (!errorCode(error)) return new NeedsReview(`The marker failed on it: ${quoted(String(error), 160)}.`);
  return new MachineOverloaded(`The marker could not read, copy or start it (${errorCode(error)}).`);
}
