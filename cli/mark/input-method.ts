/**
 * Finds how a program takes its boards, by running it on one test. The first run offers them under every likely name, by
 * an argument and on standard input, which serves most programs. After that, one thing at a time is changed, and a change
 * is kept if the program gets further with it.
 */
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import { quoted } from '../../core/words.ts';
import { HAND_IN_PATH } from './build.ts';
import { missingName } from './file-names.ts';
import { countResults, type InputMethod, type TestRun } from './run.ts';
import { BOX } from './sandbox/root.ts';
import { hasRightWinners } from './verdict.ts';

export interface Trial {
  way: InputMethod;
  run: TestRun;
}

export interface InputDescription {
  way: 'fixed-name' | 'argument' | 'asked-name' | 'standard-input';
  description: string;
}

/** The name that is passed as an argument or typed at a prompt. It is short, as a beginner's buffer may be. */
const GIVEN_NAME = 'ttt9.txt';
/** Some programs add the ending to the name that they are given. */
const GIVEN_NAMES = [GIVEN_NAME, `${GIVEN_NAME}.txt`];

/** What a person types up to the file's name: after "Press Enter", a menu, "Ready?" or a question about the results' file. */
const OPENINGS = [[], [''], ['1'], ['y'], [RESULTS_NAME], ['', '1'], ['2'], ['yes']].map((before) => [
  ...before,
  GIVEN_NAME,
]);
/** What a person answers to "Another file?", "Next file, or q to quit" or a menu. */
const WAYS_TO_QUIT = ['n', 'no', '', 'q', 'quit', 'exit', 'N', '0', '2', '3', '4'];
/** A program that asks again until it gets an answer that it knows is given each in turn. */
const CLOSINGS = [[RESULTS_NAME], ...WAYS_TO_QUIT.map((word) => [word, word])].map((first) => [
  ...first,
  ...WAYS_TO_QUIT,
]);
const [USUAL_CLOSING = []] = CLOSINGS;

const ARGUMENTS = [[GIVEN_NAME], [], [GIVEN_NAME, RESULTS_NAME]];
const MAX_LEARNT_NAMES = 3;
/** Each run that has to be stopped for its time takes seconds. */
const MAX_SLOW_RUNS = 3;

const typed = (lines: string[]): Partial<InputMethod> => ({ stdin: { kind: 'typed', lines } });
const boards = (before: string, after: string): Pick<InputMethod, 'stdin'> => ({
  stdin: { kind: 'boards', before, after },
});

const hasReadFile = (run: TestRun): boolean => run.namesRead.length > 0;
const endsWell = (run: TestRun): boolean =>
  run.exitCode === 0 && !run.stopReason && run.location.kind === 'results-file';
const isComplete = ({ comparison, test }: TestRun): boolean => comparison.count === test.file.boards.length;

/** Signs of how far a program has got, the weightiest first. */
function progressOf({ way, run }: Trial): number[] {
  // A program that takes typed words for boards gives results too.
  const hasResults = countResults(run.comparison) > 0 && (way.stdin.kind === 'boards' || hasReadFile(run));
  const signs = [
    hasRightWinners(run),
    hasResults,
    hasReadFile(run),
    hasResults && isComplete(run),
    hasResults && endsWell(run),
  ];
  return [
    ...signs.map(Number),
    hasResults ? -run.comparison.wrongBoards : 0,
    Number(run.hasResultsFile && hasReadFile(run)),
    Number(hasReadFile(run) && run.hasRunOutOfInput),
    Number(run.hasReadStdin),
  ];
}

function isFurther(a: Trial, b: Trial): boolean {
  const other = progressOf(b);
  return (
    (progressOf(a)
      .map((sign, at) => sign - (other[at] ?? 0))
      .find((difference) => difference !== 0) ?? 0) > 0
  );
}

/** No other way could do better. What is still wrong is the program's own doing. */
function isSettled({ run }: Trial): boolean {
  const isUndisturbed =
    hasReadFile(run) &&
    !run.hasReadStdin &&
    run.location.kind !== 'other-file' &&
    !missingName(run.stderr + run.stdout);
  return isUndisturbed || (endsWell(run) && (hasRightWinners(run) || (hasReadFile(run) && isComplete(run))));
}

class Search {
  readonly #tried = new Set<string>();
  #slowRuns = 0;

  constructor(
    private readonly run: (way: InputMethod) => Promise<TestRun>,
    public best: Trial,
  ) {
    this.#record(best);
  }

  /** Tries each change to the best way so far, until `isEnough` holds of the best. */
  async vary(changes: Partial<InputMethod>[], isEnough: (best: Trial) => boolean = () => false): Promise<void> {
    const base = this.best.way;
    for (const change of changes) {
      if (isEnough(this.best)) return;
      const trial = await this.attempt({ ...base, ...change });
      if (trial && isFurther(trial, this.best)) this.best = trial;
    }
  }

  /** Null if the way has been tried, or the search is over. */
  async attempt(way: InputMethod): Promise<Trial | null> {
    if (isSettled(this.best) || this.#slowRuns >= MAX_SLOW_RUNS || this.#tried.has(JSON.stringify(way))) return null;
    return this.#record({ way, run: await this.run(way) });
  }

  #record(trial: Trial): Trial {
    const { stopReason, hasReadStdin } = trial.run;
    this.#tried.add(JSON.stringify(trial.way));
    // A program that waits without touching the keyboard would wait in every other way too.
    if (stopReason === 'clock' || (stopReason === 'waiting' && !hasReadStdin)) this.#slowRuns = MAX_SLOW_RUNS;
    else if (stopReason === 'cpu' || stopReason === 'waiting') this.#slowRuns++;
    return trial;
  }
}

async function varyKeyboard(search: Search): Promise<void> {
  if (!search.best.run.hasReadStdin) return;
  const isAnswered = ({ way, run }: Trial): boolean => way.stdin.kind === 'typed' && hasReadFile(run);
  const takesBoards = ({ run }: Trial): boolean => hasRightWinners(run) && !hasReadFile(run);
  await search.vary(
    OPENINGS.map((opening) => typed([...opening, ...USUAL_CLOSING])),
    (best) =>
      takesBoards(best) || (isAnswered(best) && isComplete(best.run) && best.run.location.kind !== 'other-file'),
  );
  const { way, run } = search.best;
  if (!hasReadFile(run)) return search.vary([boards('\n', '\n\n'), boards('', '\n\n'), boards('1\n', '\n\n')]);
  // A program that has a name of its own for the file asks only what comes after it, or what comes before in a menu.
  const lines = way.stdin.kind === 'typed' ? way.stdin.lines : [];
  const opening = lines.slice(
    0,
    lines.indexOf(GIVEN_NAME) + Number(run.namesRead.some((name) => GIVEN_NAMES.includes(name))),
  );
  return search.vary(CLOSINGS.map((closing) => typed([...opening, ...closing])));
}

/** A program may lack a folder for its results as well as its boards, and get no further until it has both. */
async function learnNames(search: Search): Promise<void> {
  let trial: Trial | null = search.best;
  for (let learnt = 0; trial && learnt < MAX_LEARNT_NAMES; learnt++) {
    const name = missingName(`${trial.run.stderr}\n${trial.run.stdout}`);
    trial = name ? await search.attempt({ ...trial.way, names: [...new Set([...trial.way.names, name])] }) : null;
    if (trial && !isFurther(search.best, trial)) search.best = trial;
  }
}

export async function findInputMethod(
  run: (way: InputMethod) => Promise<TestRun>,
  likely: string[],
  guessed: string[],
): Promise<Trial> {
  const way: InputMethod = { names: [...likely, ...GIVEN_NAMES], args: [GIVEN_NAME], ...boards('', '') };
  const search = new Search(run, { way, run: await run(way) });
  // A change of one kind can open the way for another, as when a program asks for a name only if it has no argument.
  for (let round = 0; round < 2; round++) {
    await learnNames(search);
    await varyKeyboard(search);
    await search.vary(ARGUMENTS.map((args) => ({ args })));
    const hasBoards = ({ run: last }: Trial): boolean => hasReadFile(last) || hasRightWinners(last);
    await search.vary([{ names: [...new Set([...search.best.way.names, ...guessed])] }], hasBoards);
  }
  return search.best;
}

export function describeInput({ way, run }: Trial): InputDescription {
  const [name] = run.namesRead;
  const isTyped = way.stdin.kind === 'typed';
  if (name && !GIVEN_NAMES.includes(name))
    return {
      way: 'fixed-name',
      description: `the file ${quoted(name.replace(`${BOX}/${HAND_IN_PATH}/`, '').replace(/^\.\//, ''), 60)}`,
    };
  if (name && !isTyped) return { way: 'argument', description: 'a file named by its argument' };
  if (isTyped) return { way: 'asked-name', description: 'a file that it asks for' };
  return run.hasReadStdin
    ? { way: 'standard-input', description: 'standard input' }
    : { way: 'fixed-name', description: 'a file' };
}
