/** Marks one hand-in: tries each program in it, and gives the best a score, or says that it needs a look. */
import { join } from 'node:path';
import { errorCode } from '../../core/error-code.ts';
import { quoted } from '../../core/words.ts';
import { isDiskFull } from '../../local/errors.ts';
import type { TestCase } from '../exercise/kit-folder.ts';
import { build } from './build.ts';
import type { MarkExplanation } from './cause.ts';
import type { HandIn, Student } from './hand-ins/find.ts';
import { unpack } from './hand-ins/unpack.ts';
import type { InputDescription } from './input-method.ts';
import type { Language } from './languages/language.ts';
import { type MarkingSettings, markProgram, type ProgramScore } from './mark-program.ts';
import { MachineOverloaded, NeedsReview } from './needs-review.ts';
import {
  type CustomCommands,
  describeNoProgram,
  describeOtherLanguage,
  findCandidates,
  type Program,
  type ProgramCandidate,
  programOf,
} from './programs.ts';
import { findOnPath } from './sandbox/tools.ts';
import { isPassed, type RunVerdict } from './verdict.ts';

/** What `mark --json` prints. */
export interface HandInMark extends MarkExplanation {
  name: string;
  /** Null, as the score is, when the hand-in needs a look. */
  verdict: RunVerdict | null;
  score: number | null;
  maxScore: number;
  penalty: number;
  /** A test's verdict is null if it was not run. */
  tests: { name: string; verdict: RunVerdict | null }[];
  path: string;
  /** Only from a class. */
  student?: Student;
  language: string | null;
  /** The file where the program starts. Null if none was found, and with `--run`. */
  program: string | null;
  /** The other programs in the hand-in, which did no better. */
  otherPrograms: string[];
  input: InputDescription | null;
}

export interface MarkedHandIn {
  handIn: HandIn;
  mark: HandInMark;
  samplesExplanation: MarkExplanation;
  fingerprint: string | null;
  /** The machine ran short while it was marked, so it may fare better alone. */
  isWorthRetrying: boolean;
}

interface Attempt {
  program: Program;
  role: ProgramCandidate['role'];
  outcome: ProgramScore | NeedsReview;
}

/** What was found out about a hand-in. */
interface Finding {
  outcome: ProgramScore | NeedsReview;
  program?: Program;
  otherPrograms?: string[];
  fingerprint?: string | null;
}

const MAX_CANDIDATES = 8;
const DISK_FULL = 'The temporary disk was full while it was marked. Make room, or set TMPDIR, and mark again.';

const scoreIn = ({ outcome }: Attempt): ProgramScore | null => (outcome instanceof NeedsReview ? null : outcome);

const isRight = (outcome: ProgramScore | NeedsReview): boolean =>
  !(outcome instanceof NeedsReview) && outcome.verdict === 'right';

/** The best score, unless a program that may be the real solution could not be judged. */
function choose(attempts: Attempt[], tests: number): Attempt | undefined {
  const rank = (attempt: Attempt): number => {
    const score = scoreIn(attempt);
    // Of two with no points, a leftover "Hello world" has least to do with the exercise.
    return score ? score.score * 4 + Number(score.input !== null) * 2 + Number(score.verdict === 'no-build') : -1;
  };
  const counted = attempts.filter((attempt) => attempt.role === 'likely' || scoreIn(attempt)?.input);
  const [best] = counted.toSorted((a, b) => rank(b) - rank(a));
  const score = best && scoreIn(best);
  const passesAll = score?.verdicts.filter(isPassed).length === tests;
  if (passesAll || (best?.program.language === null && score?.input)) return best;
  return counted.find((attempt) => !scoreIn(attempt)) ?? best;
}

export class Marker {
  readonly #toolFaults = new Map<Language, Promise<string | null>>();

  constructor(
    private readonly rules: MarkingSettings,
    private readonly commands: CustomCommands | null,
  ) {}

  async mark(handIn: HandIn): Promise<MarkedHandIn> {
    const { tests, sandbox } = this.rules;
    const lowDiskCountBefore = sandbox.scratch.lowDiskCount;
    const finding = await this.#examine(handIn).catch((error): Finding => ({ outcome: asNeedsReview(error) }));
    // A program does not say that it has failed for want of room.
    const isInDoubt = finding.program && !isRight(finding.outcome) && sandbox.scratch.lowDiskCount > lowDiskCountBefore;
    return toMarked(handIn, tests, isInDoubt ? { ...finding, outcome: new MachineOverloaded(DISK_FULL) } : finding);
  }

  async #examine({ problem, entries }: HandIn): Promise<Finding> {
    if (problem) throw new NeedsReview(problem);
    const { tests, sandbox } = this.rules;
    const project = await sandbox.scratch.withFolder((folder) => unpack(entries, folder, this.commands !== null));
    const { fingerprint } = project;
    const candidates = findCandidates(project, this.commands);
    const chosen = choose(await this.#tryPrograms(candidates, project.boardFiles), tests.length);
    if (!chosen) return { outcome: new NeedsReview(describeNoProgram(project)), fingerprint };

    const { program, outcome } = chosen;
    // A program that never reads the boards may be a helper beside a solution in another language.
    const otherLanguage = program.language && scoreIn(chosen)?.input === null && describeOtherLanguage(project.paths);
    if (otherLanguage) return { outcome: new NeedsReview(otherLanguage), fingerprint };
    const others = candidates.filter(({ entry, role }) => role !== 'part' && entry !== program.entry);
    const otherPrograms = program.entry ? others.flatMap(({ entry }) => entry ?? []) : [];
    return { outcome, program, otherPrograms, fingerprint };
  }

  /** In turn, until one is right. */
  async #tryPrograms(candidates: ProgramCandidate[], boardFiles: string[]): Promise<Attempt[]> {
    const attempts: Attempt[] = [];
    for (const { role, make } of candidates) {
      const hasReadBoards = attempts.some((attempt) => scoreIn(attempt)?.input);
      if (role === 'part' && hasReadBoards) continue;
      if (attempts.length === MAX_CANDIDATES) {
        if (role !== 'likely') break;
        throw new NeedsReview(`It has over ${MAX_CANDIDATES} programs, and none of the first is right.`);
      }
      const program = make();
      const outcome = await this.#markProgram(program, boardFiles).catch(asNeedsReview);
      if (outcome instanceof MachineOverloaded) throw outcome;
      attempts.push({ program, role, outcome });
      if (isRight(outcome)) break;
    }
    return attempts;
  }

  async #markProgram(program: Program, boardFiles: string[]): Promise<ProgramScore> {
    const { language } = program;
    const missing = language?.tools.find((tool) => !findOnPath(tool));
    if (missing)
      throw new NeedsReview(`${language?.name} needs ${missing}, which is not on PATH. Install it, and mark again.`);
    const outcome = await markProgram(program, boardFiles, this.rules).catch(asNeedsReview);
    if (outcome instanceof MachineOverloaded) throw outcome;
    // A program that has not read the boards may never have been started.
    const hasRun = !(outcome instanceof NeedsReview) && outcome.input;
    const toolFault = language && !hasRun && (await this.#toolFault(language));
    if (toolFault) throw new NeedsReview(toolFault);
    if (outcome instanceof NeedsReview) throw outcome;
    return outcome;
  }

  /** Why no program in this language can be marked here, or null if one can. It is found out once. */
  #toolFault(language: Language): Promise<string | null> {
    const fault = this.#toolFaults.get(language) ?? this.#tryTool(language);
    this.#toolFaults.set(language, fault);
    return fault.catch((error: unknown) => {
      this.#toolFaults.delete(language);
      throw error;
    });
  }

  #tryTool(language: Language): Promise<string | null> {
    const { scratch } = this.rules.sandbox;
    const empty = programOf(language, language.emptyProgram, []);
    return scratch.withFolder(async (folder) => {
      const [box, lowDiskCountBefore] = [join(folder, 'box'), scratch.lowDiskCount];
      let built = await build(empty, box, this.rules);
      // It is run as a second step of the build, as it needs no test.
      if (built.isBuilt) built = await build({ ...empty, files: [], builds: [empty.run] }, box, this.rules);
      if (built.isBuilt) return null;
      if (scratch.lowDiskCount > lowDiskCountBefore) throw new MachineOverloaded(DISK_FULL);
      const said = quoted(built.output.split('\n')[0] ?? '', 160);
      return `${language.name} fails here even on an empty program: ${said}. See --allow and --env.`;
    });
  }
}

function toMarked(
  handIn: HandIn,
  tests: TestCase[],
  { outcome, program, otherPrograms = [], fingerprint = null }: Finding,
): MarkedHandIn {
  const score = outcome instanceof NeedsReview ? null : outcome;
  const explanation: MarkExplanation =
    outcome instanceof NeedsReview
      ? { cause: outcome.message, details: outcome.details, firstWrong: null, mistakes: [] }
      : outcome;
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
  return { handIn, mark, samplesExplanation: score?.samplesExplanation ?? explanation, fingerprint, isWorthRetrying };
}

/** Any other error, such as a full disk, is the marker's failure. It costs no point, and stops no other hand-in. */
function asNeedsReview(error: unknown): NeedsReview {
  if (error instanceof NeedsReview) return error;
  if (isDiskFull(error)) return new MachineOverloaded(DISK_FULL);
  if (!errorCode(error)) return new NeedsReview(`The marker failed on it: ${quoted(String(error), 160)}.`);
  return new MachineOverloaded(`The marker could not read, copy or start it (${errorCode(error)}).`);
}
