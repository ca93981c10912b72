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
import type { InputMethod, TestRun } from './run.ts';
import { BOX } from './sandbox/root.ts';
import { cannotImprove, hasAllResults, hasReadFile, isComplete, isCutShort, isFurther, type Trial } from './trial.ts';
import { hasRightWinners } from './verdict.ts';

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
/** Answers that may make a program go on at "Save the results?", at "Next board?", or at a menu. */
const GO_ON_WORDS = ['y', 'yes', '1'];
const USUAL_ANSWERS_AFTER_NAME = [RESULTS_NAME, ...QUIT_WORDS];
/**
 * What is typed after the boards' file name. A program may act on the first answer, so each list starts differently. It
 * may also repeat its question until it gets an answer that it accepts, so each list ends with all the `QUIT_WORDS`.
 */
const ANSWERS_AFTER_NAME = [
  USUAL_ANSWERS_AFTER_NAME,
  ...QUIT_WORDS.map((word) => [word, word, ...QUIT_WORDS]),
  ...GO_ON_WORDS.map((word) => [word, ...USUAL_ANSWERS_AFTER_NAME]),
];

const ARGUMENTS = [[GIVEN_NAME], [], [GIVEN_NAME, RESULTS_NAME]];
/** How many file names are taken, one after another, from a program's "file not found" errors. */
const MAX_LEARNT_NAMES = 3;
/** How many times the search is repeated, each time leaving one of the student's board files as it was handed in. */
const MAX_KEPT_FILES = 3;
/** The search ends when this many runs have timed out, because each of them is slow. */
const MAX_TIMED_OUT_RUNS = 3;

const typedLines = (lines: string[]): Pick<InputMethod, 'stdin'> => ({ stdin: { kind: 'typed', lines } });
const boardsOnStdin = (before: string, after: string): Pick<InputMethod, 'stdin'> => ({
  stdin: { kind: 'boards', before, after },
});

class Search {
  /** The number of results in each run that read the boards from a file and judged none of them wrongly. */
  readonly #rightCounts = new Set<number>();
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

  /** The program judged more boards with some typed answers than with others, as at "Go on? (y/n)". */
  get isLimitedByAnswers(): boolean {
    return this.#rightCounts.size > 1;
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

  #record({ method, run }: Trial): void {
    const { stopReason, hasReadStdin } = run;
    this.#tried.add(JSON.stringify(method));
    if (hasReadFile(run) && (isCutShort(run) || hasRightWinners(run))) this.#rightCounts.add(run.comparison.count);
    if (stopReason === 'cpu' || stopReason === 'waiting') this.#timedOutRuns++;
    // No other input helps if the machine is overloaded, or if the program waits for something other than input.
    if (stopReason === 'clock' || (stopReason === 'waiting' && !hasReadStdin)) this.#isHopeless = true;
  }
}

/** Whether the boards on standard input were judged rightly, or the typed answers have led to a full results file. */
function hasWorkingStdin({ method, run }: Trial): boolean {
  if (!hasReadFile(run)) return hasRightWinners(run);
  return method.stdin.kind === 'typed' && hasAllResults(run) && run.location.kind === 'results-file';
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

/** Offers the boards in every way at once. `names` are the file names that the program is likely to open. */
export function firstMethod(names: string[]): InputMethod {
  return {
    names: [...names, ...GIVEN_NAMES],
    keptFiles: [],
    args: [GIVEN_NAME],
    hasCrlf: false,
    ...boardsOnStdin('', ''),
  };
}

/** Runs the program on the one test that a search uses. */
type RunTest = (method: InputMethod) => Promise<TestRun>;

export interface SearchResult {
  best: Trial;
  isLimitedByAnswers: boolean;
}

async function climb(start: Trial, runTest: RunTest, guessedNames: string[]): Promise<SearchResult> {
  const search = new Search(runTest, start);
  const hasBoards = (best: Trial): boolean => hasReadFile(best.run) || hasRightWinners(best.run);
  // One change can make another useful, as when a program asks for a name only if it has no argument. So there are two
  // rounds.
  for (let round = 0; round < 2; round++) {
    await learnNames(search);
    await varyStdin(search);
    await search.vary(ARGUMENTS.map((args) => ({ args })));
    await search.vary([withNames(search.best.method, guessedNames)], hasBoards);
  }
  return search;
}

/**
 * Searches from `start` for the method that gets the program furthest. `guessedNames` are file names of last resort.
 *
 * A program may first check itself on a board file that was handed in with it, and stop because that file now has the
 * test's boards. So if it does not finish, the search is repeated with each such file left as it was handed in.
 */
export async function findInputMethod(start: Trial, runTest: RunTest, guessedNames: string[]): Promise<SearchResult> {
  let found = await climb(start, runTest, guessedNames);
  const tried: string[] = [];
  while (tried.length < MAX_KEPT_FILES) {
    const { method, run } = found.best;
    const path = run.replacedFilesRead.find((each) => !tried.includes(each));
    if (!path || isComplete(run) || run.stopReason) break;
    tried.push(path);

    const keeping = { ...method, keptFiles: [...method.keptFiles, path] };
    const other = await climb({ method: keeping, run: await runTest(keeping) }, runTest, guessedNames);
    if (getsBoardsElsewhere(other.best, found.best)) found = other;
  }
  return found;
}

/** Whether the program still gets the test's boards, from another file or standard input, and does better with them. */
function getsBoardsElsewhere(keeping: Trial, replacing: Trial): boolean {
  const { run } = keeping;
  return hasReadFile(run) ? isFurther(keeping, replacing) : run.hasReadStdin && isComplete(run);
}

export function describeInput({ method, run }: Trial): InputDescription {
  // A program that opens the name that it was given gets its boards from there, whatever else it reads.
  const name = run.namesRead.find((each) => GIVEN_NAMES.includes(each)) ?? run.namesRead[0];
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
