/**
 * The exercise does not say how a program gets its boards, so this finds out by running the program on one test.
 *
 * The first run offers the boards in three forms at once: in files with every likely name, in a file named by an
 * argument, and on standard input. That serves most programs. For the rest, a hill-climbing search changes one thing at
 * a time (the file names, the typed answers or the arguments), and keeps a change if the program gets further with it.
 */
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import { quoted } from '../../core/words.ts';
import { HAND_IN_PATH } from './build.ts';
import { missingName } from './file-names.ts';
import { countResults, type InputMethod, type TestRun } from './run.ts';
import { BOX } from './sandbox/root.ts';
import { hasRightWinners } from './verdict.ts';

/** An input method, and what the program did with it. */
export interface Trial {
  method: InputMethod;
  run: TestRun;
}

/** The `input` field of `mark --json`. */
export interface InputDescription {
  way: 'fixed-name' | 'argument' | 'asked-name' | 'standard-input';
  description: string;
}

/**
 * The file name that is passed as an argument or typed at a prompt. It is short enough for a beginner's small buffer.
 */
const GIVEN_NAME = 'ttt9.txt';
/** Some programs append ".txt" to the name that they are given, so the boards are put under both names. */
const GIVEN_NAMES = [GIVEN_NAME, `${GIVEN_NAME}.txt`];

/**
 * What a program may want typed before the file's name: nothing, Enter, a menu's choice, "yes", or the results' name.
 */
const ANSWERS_BEFORE_NAME = [[], [''], ['1'], ['y'], [RESULTS_NAME], ['', '1'], ['2'], ['yes']];
/** Answers that may end a program at "Another file?", at "Next file, or q to quit", or at a menu. */
const QUIT_WORDS = ['n', 'no', '', 'q', 'quit', 'exit', 'N', '0', '2', '3', '4'];
/**
 * What is typed after the boards' file name. A program may act on the first answer, so each list starts differently. It
 * may also repeat its question until it gets an answer that it accepts, so each list ends with all the `QUIT_WORDS`.
 */
const USUAL_ANSWERS_AFTER_NAME = [RESULTS_NAME, ...QUIT_WORDS];
const ANSWERS_AFTER_NAME = [USUAL_ANSWERS_AFTER_NAME, ...QUIT_WORDS.map((word) => [word, word, ...QUIT_WORDS])];

const ARGUMENTS = [[GIVEN_NAME], [], [GIVEN_NAME, RESULTS_NAME]];
/** How many file names are taken, one after another, from a program's "file not found" errors. */
const MAX_LEARNT_NAMES = 3;
/** A run that times out takes seconds, so the search ends after this many. */
const MAX_TIMED_OUT_RUNS = 3;

const typedLines = (lines: string[]): Pick<InputMethod, 'stdin'> => ({ stdin: { kind: 'typed', lines } });
const boardsOnStdin = (before: string, after: string): Pick<InputMethod, 'stdin'> => ({
  stdin: { kind: 'boards', before, after },
});

const hasReadFile = (run: TestRun): boolean => run.namesRead.length > 0;
const endsWell = (run: TestRun): boolean =>
  run.exitCode === 0 && !run.stopReason && run.location.kind === 'results-file';
const hasAllResults = ({ comparison, test }: TestRun): boolean => comparison.count === test.file.boards.length;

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
function isFurther(trial: Trial, other: Trial): boolean {
  const others = progressOf(other);
  for (const [at, measure] of progressOf(trial).entries()) {
    const difference = measure - (others[at] ?? 0);
    if (difference !== 0) return difference > 0;
  }
  return false;
}

/** Whether no other input method could do better, so that any remaining failure is the program's own. */
function cannotImprove({ run }: Trial): boolean {
  if (endsWell(run) && hasRightWinners(run)) return true;
  if (!hasReadFile(run)) return false;
  if (endsWell(run) && hasAllResults(run)) return true;
  // The boards were read, so other input helps only if the program wants an answer, an output name or another file.
  return !run.hasReadStdin && run.location.kind !== 'other-file' && !missingName(run.stderr + run.stdout);
}

class Search {
  readonly #tried = new Set<string>();
  #timedOutRuns = 0;
  #isHopeless = false;

  constructor(
    private readonly run: (method: InputMethod) => Promise<TestRun>,
    public best: Trial,
  ) {
    this.#record(best);
  }

  /** Tries each change separately on the method that was best before this call. Stops once `isEnough(best)` is true. */
  async vary(changes: Partial<InputMethod>[], isEnough: (best: Trial) => boolean = () => false): Promise<void> {
    const base = this.best.method;
    for (const change of changes) {
      if (isEnough(this.best)) return;
      const method = { ...base, ...change };
      if (!this.isWorthTrying(method)) continue;
      const trial = await this.attempt(method);
      if (isFurther(trial, this.best)) this.best = trial;
    }
  }

  isWorthTrying(method: InputMethod): boolean {
    const isOver = this.#isHopeless || this.#timedOutRuns >= MAX_TIMED_OUT_RUNS || cannotImprove(this.best);
    return !isOver && !this.#tried.has(JSON.stringify(method));
  }

  async attempt(method: InputMethod): Promise<Trial> {
    const trial = { method, run: await this.run(method) };
    this.#record(trial);
    return trial;
  }

  #record({ method, run: { stopReason, hasReadStdin } }: Trial): void {
    this.#tried.add(JSON.stringify(method));
    if (stopReason === 'cpu' || stopReason === 'waiting') this.#timedOutRuns++;
    // No other input helps if the machine is overloaded, or if the program waits for something other than input.
    if (stopReason === 'clock' || (stopReason === 'waiting' && !hasReadStdin)) this.#isHopeless = true;
  }
}

/** Whether the boards on standard input were judged rightly, or the typed answers have led to a full set of results. */
function hasWorkingStdin({ method, run }: Trial): boolean {
  if (!hasReadFile(run)) return hasRightWinners(run);
  return method.stdin.kind === 'typed' && hasAllResults(run) && run.location.kind !== 'other-file';
}

/**
 * The typed lines that got the program to open its boards. They include the file's name only if the program used it.
 */
function linesThatOpenBoards({ method, run }: Trial): string[] {
  if (method.stdin.kind !== 'typed') return [];
  const { lines } = method.stdin;
  const nameAt = lines.indexOf(GIVEN_NAME);
  const hasUsedName = run.namesRead.some((name) => GIVEN_NAMES.includes(name));
  return lines.slice(0, hasUsedName ? nameAt + 1 : nameAt);
}

async function varyStdin(search: Search): Promise<void> {
  if (!search.best.run.hasReadStdin) return;
  const dialogues = ANSWERS_BEFORE_NAME.map((before) =>
    typedLines([...before, GIVEN_NAME, ...USUAL_ANSWERS_AFTER_NAME]),
  );
  await search.vary(dialogues, hasWorkingStdin);

  if (hasReadFile(search.best.run)) {
    const opening = linesThatOpenBoards(search.best);
    await search.vary(ANSWERS_AFTER_NAME.map((after) => typedLines([...opening, ...after])));
  } else {
    // The program may read the boards from standard input, with "Press Enter" or a menu before or after them.
    await search.vary([boardsOnStdin('\n', '\n\n'), boardsOnStdin('', '\n\n'), boardsOnStdin('1\n', '\n\n')]);
  }
}

const withNames = (method: InputMethod, more: string[]): InputMethod => ({
  ...method,
  names: [...new Set([...method.names, ...more])],
});

/**
 * Adds each file that the program says it cannot open. A name is kept even if it brings no progress yet, because a
 * program may need both `data/in.txt` and the folder of `out/results.txt` before it does anything.
 */
async function learnNames(search: Search): Promise<void> {
  let trial = search.best;
  for (let learnt = 0; learnt < MAX_LEARNT_NAMES; learnt++) {
    const name = missingName(`${trial.run.stderr}\n${trial.run.stdout}`);
    if (!name) return;
    const method = withNames(trial.method, [name]);
    if (!search.isWorthTrying(method)) return;
    trial = await search.attempt(method);
    if (!isFurther(search.best, trial)) search.best = trial;
  }
}

/**
 * `run` runs the program on the test. The first run uses the `likely` file names, and the `guessed` ones are a last
 * resort.
 */
export async function findInputMethod(
  run: (method: InputMethod) => Promise<TestRun>,
  likely: string[],
  guessed: string[],
): Promise<Trial> {
  const method: InputMethod = { names: [...likely, ...GIVEN_NAMES], args: [GIVEN_NAME], ...boardsOnStdin('', '') };
  const search = new Search(run, { method, run: await run(method) });
  const hasBoards = (best: Trial): boolean => hasReadFile(best.run) || hasRightWinners(best.run);
  // One change can make another useful, as when a program asks for a name only if it has no argument. So there are two
  // rounds.
  for (let round = 0; round < 2; round++) {
    await learnNames(search);
    await varyStdin(search);
    await search.vary(ARGUMENTS.map((args) => ({ args })));
    await search.vary([withNames(search.best.method, guessed)], hasBoards);
  }
  return search.best;
}

export function describeInput({ method, run }: Trial): InputDescription {
  const [name] = run.namesRead;
  if (name && !GIVEN_NAMES.includes(name)) {
    const shown = name.replace(`${BOX}/${HAND_IN_PATH}/`, '').replace(/^\.\//, '');
    return { way: 'fixed-name', description: `the file ${quoted(shown, 60)}` };
  }
  if (method.stdin.kind === 'typed') return { way: 'asked-name', description: 'a file that it asks for' };
  if (name) return { way: 'argument', description: 'a file named by its argument' };
  if (run.hasReadStdin) return { way: 'standard-input', description: 'standard input' };
  // On a disk that records no access times, the file that was read is not known.
  return { way: 'fixed-name', description: 'a file' };
}
