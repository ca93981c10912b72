/**
 * Writes the cause: the sentences that tell a student why their program lost points. A program's output is quoted only
 * for the sample tests, because a program could leak a secret test by printing it.
 */
import { explainWrong, type WrongBoard } from '../../core/exercise/check.ts';
import type { Diagnosis } from '../../core/exercise/diagnose.ts';
import type { FoundMistake } from '../../core/exercise/match-mistakes.ts';
import { MISSES_STOP } from '../../core/exercise/mistakes.ts';
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import { LINE_END } from '../../core/text/decode.ts';
import { counted, grouped, printable, quoted } from '../../core/words.ts';
import { isExtra, type TestFeature, UNSTATED_RULES } from '../exercise/kit-folder.ts';
import { uniqueBy } from './languages/language.ts';
import type { TestRun } from './run.ts';
import { endsAbnormally, passes, verdictOfRun } from './verdict.ts';

export interface MarkExplanation {
  cause: string | null;
  /** The first wrong, missing or extra result in the first test whose verdict is `wrong`. */
  firstWrong: (WrongBoard & { test: string }) | null;
  mistakes: FoundMistake[];
  /** What the compiler said, or what the program said when it crashed on a sample. */
  details: string | null;
}

const MAX_DETAIL_LINES = 15;
const MAX_LINE_LENGTH = 160;
const MAX_STACK_FRAMES = 5;
/** The lines that are shown before a compiler's first error, such as "In function 'main':". */
const LINES_BEFORE_ERROR = 4;

const STACK_FRAME = /^\s+at /;
/** Matches `/sandbox/home/student/hand-in/` at the start of a path in an error message. */
const HAND_IN_PREFIX = /(?<=^|["(])\/sandbox\/\S*?hand-in\/(\.\/)?/gm;
/** Such as `IndexError` from Python or Java, `std::out_of_range` from C++, or `ENOENT` from Node. */
const ERROR_NAME =
  /\b[A-Z][A-Za-z]{1,40}(Error|Exception)\b|\bStopIteration\b|(?<=instance of ')[\w:]{1,40}|(?<=Error: )E[A-Z]{3,10}\b/g;
/**
 * When a program crashes on a secret test, the cause names the error only if it is one of these. A program could leak
 * the test in the name of a custom error.
 */
const STANDARD_ERRORS = new Set(
  [
    'AssertionError AttributeError EOFError IndexError KeyError MemoryError NameError RecursionError RuntimeError',
    'StopIteration TypeError UnboundLocalError ValueError ZeroDivisionError RangeError ReferenceError SyntaxError',
    'ArithmeticException ArrayIndexOutOfBoundsException ClassCastException IllegalArgumentException',
    'IllegalStateException IndexOutOfBoundsException InputMismatchException IOException NoSuchElementException',
    'NullPointerException NumberFormatException OutOfMemoryError RuntimeException StackOverflowError',
    'StringIndexOutOfBoundsException std::bad_alloc std::invalid_argument std::length_error std::logic_error',
    'std::out_of_range std::runtime_error',
  ].flatMap((names) => names.split(' ')),
);

const SIGNALS: Record<string, string> = {
  SIGSEGV: 'a segmentation fault, as when it reads past the end of an array or uses a file that did not open',
  SIGBUS: 'a bus error, as when it reads past the end of an array',
  SIGFPE: 'an arithmetic error, such as a division by zero',
  SIGABRT: 'an abort',
};

const ERROR_HINTS: [error: RegExp, hint: string][] = [
  [/StackOverflowError|RecursionError/, 'a function or a constructor calls itself without end'],
  [/NoSuchElementException|EOFError|StopIteration/, 'it does not stop at q, and reads past the end of the input'],
];

const AFTER_STOP: TestFeature = {
  description: 'the input goes on after q',
  holds: ({ file }) => Boolean(file.textAfterStop),
};
/** Features of a test that may explain why a program fails it. The first that fits is reported. */
const FEATURES: TestFeature[] = [...UNSTATED_RULES, AFTER_STOP];

const hasFinished = (run: TestRun): boolean => !['crash', 'timeout'].includes(verdictOfRun(run));

function withShortStackTraces(lines: string[]): string[] {
  let framesInRow = 0;
  return lines.filter((line) => {
    framesInRow = STACK_FRAME.test(line) ? framesInRow + 1 : 0;
    return framesInRow <= MAX_STACK_FRAMES;
  });
}

/** The first or last lines of a compiler's or a program's output, made safe to show. Null if the output is empty. */
export function excerptOf(output: string, from: 'start' | 'end'): string | null {
  const lines = withShortStackTraces(output.trimEnd().replace(HAND_IN_PREFIX, '').split(LINE_END));
  const kept = from === 'start' ? lines.slice(0, MAX_DETAIL_LINES) : lines.slice(-MAX_DETAIL_LINES);
  return kept.map((line) => printable(line.replaceAll('\t', '    ').slice(0, MAX_LINE_LENGTH))).join('\n') || null;
}

export function explainBuild(output: string): MarkExplanation {
  const lines = output.split(LINE_END);
  const isError = (line: string): boolean => /\berror\b.*:|Error:|undefined reference|multiple definition/.test(line);
  const errorAt = Math.max(lines.findIndex(isError), 0);
  const error = excerptOf(lines[errorAt]?.trim() ?? '', 'start');
  const cause = error ? `It does not build: ${error}` : 'It does not build, and the build gave no reason.';
  // The details start near the first error, because earlier warnings could fill the whole excerpt.
  const fromError = lines.slice(Math.max(errorAt - LINES_BEFORE_ERROR, 0));
  return { cause, firstWrong: null, mistakes: [], details: excerptOf(fromError.join('\n'), 'start') };
}

/** Completes a sentence that starts with "It", such as `crashed with IndexError`. */
function describeEnding({ stderr, signal, exitCode, stopReason, test }: TestRun): string {
  if (stopReason === 'memory') return 'took more memory than is allowed, and was stopped';
  if (stopReason === 'processes') return 'started processes without end, and was stopped';
  if (stopReason === 'waiting') return 'did not end';
  const messages = stderr.split('\n').filter((line) => !STACK_FRAME.test(line));
  const error = messages.join('\n').match(ERROR_NAME)?.at(-1);
  if (error && !test.isSample && !STANDARD_ERRORS.has(error)) return 'crashed with an error';
  const hint = ERROR_HINTS.find(([pattern]) => pattern.test(error ?? ''))?.[1];
  if (error) return `crashed with ${error}${hint ? `, as when ${hint}` : ''}`;
  return signal
    ? `crashed with ${SIGNALS[signal] ?? `the signal ${signal}`}`
    : `ended with exit code ${exitCode}, which means that it failed`;
}

function explainNoResults({ hasResultsFile, stdout, stderr, test }: TestRun): string {
  const lastLine = (stderr || stdout).split(LINE_END).at(-1)?.trim();
  const said = lastLine && test.isSample ? ` The last line that it printed is ${quoted(lastLine, 80)}.` : '';
  return hasResultsFile
    ? `${RESULTS_NAME} is empty, as when a program ends without closing it, or reads no boards.${said}`
    : `It wrote no ${RESULTS_NAME}.${said}`;
}

/** Names a feature that the tests with `failed`'s verdict share, and that no passed test has. Null if there is none. */
function describeFailingTests(failed: TestRun, runs: TestRun[]): string | null {
  const passing = runs.filter(passes).map(({ test }) => test);
  if (passing.length === 0) return null;
  const verdict = verdictOfRun(failed);
  // A test from `exercise --extra` may fail for an unrelated reason, so it is left out unless it is `failed` itself.
  const alike = runs.filter((run) => verdictOfRun(run) === verdict && (run === failed || !isExtra(run.test)));
  const failing = alike.map(({ test }) => test);
  const feature = FEATURES.find(({ holds }) => failing.every(holds) && !passing.some(holds));
  if (feature) return `This happens where ${feature.description}.`;

  // Long tests get more wrong winners just because they have more boards, so their length is no clue.
  if (verdict === 'wrong') return null;
  const mostBoardsPassed = Math.max(...passing.map(({ file }) => file.boards.length));
  const areLonger = failing.every(({ file }) => file.boards.length > mostBoardsPassed);
  return areLonger ? `This happens only in the tests with more than ${grouped(mostBoardsPassed)} boards.` : null;
}

function explainWrongRun(failed: TestRun, runs: TestRun[]): Diagnosis {
  // The tests from `exercise --extra` are diagnosed separately. A second mistake that only they catch could otherwise
  // prevent a match with a known mistake.
  const comparable = isExtra(failed.test) ? [failed] : runs.filter(({ test }) => !isExtra(test));
  const comparisons = comparable.filter(hasFinished).map(({ comparison }) => comparison);
  return explainWrong(failed.comparison, comparisons);
}

function describeTimeout({ stopReason }: TestRun, seconds: number): string {
  return stopReason === 'output'
    ? 'It wrote megabytes of output or hundreds of files, and was stopped, as when a loop never ends.'
    : `It was still running after ${counted(seconds, 'second')} of processor time, as when a loop never ends.`;
}

function explainFailure(failed: TestRun, runs: TestRun[], seconds: number): Diagnosis {
  const verdict = verdictOfRun(failed);
  const pattern = describeFailingTests(failed, runs);
  const withPattern = (text: string): Diagnosis => ({ text: pattern ? `${text} ${pattern}` : text, mistakes: [] });
  if (verdict === 'crash') return withPattern(`It ${describeEnding(failed)}.`);
  if (verdict === 'no-results') return withPattern(explainNoResults(failed));
  if (verdict === 'timeout') return withPattern(describeTimeout(failed, seconds));
  if (failed.test.oldResults && pattern) return withPattern(`${RESULTS_NAME} still has old lines in it.`);
  const diagnosis = explainWrongRun(failed, runs);
  // The pattern adds nothing to a diagnosis that names a mistake, or that already speaks of q.
  const isComplete = diagnosis.mistakes.length > 0 || /\bq\b/.test(diagnosis.text);
  return isComplete ? diagnosis : withPattern(diagnosis.text);
}

function describeWrongLocation({ location, test, hasResultsFile }: TestRun): string | null {
  if (location.kind !== 'screen' && location.kind !== 'other-file') return null;
  const where = location.kind === 'other-file' && test.isSample ? quoted(location.path) : 'another file';
  const fault = location.kind === 'screen' ? 'prints its results on the screen' : `writes its results to ${where}`;
  return `It ${fault}, but they belong in ${RESULTS_NAME}${hasResultsFile ? ', which it leaves empty' : ''}.`;
}

/**
 * One sentence for each kind of format error: results in the wrong place, wrong wording, or a crash after the results.
 * `isCrashExplained` leaves out the crash, so that a bug that has already failed a test is not penalised twice.
 */
function describeFormatErrors(runs: TestRun[], isCrashExplained: boolean): string[] {
  const passed = runs.filter(passes);
  const wrongLocation = runs.filter(hasFinished).map(describeWrongLocation).find(Boolean);

  // Wording is judged only in files, because results on the screen are mixed with prompts and other messages.
  const withResults = passed.length > 0 ? passed : runs.filter((run) => verdictOfRun(run) === 'wrong');
  const inFiles = withResults.filter(({ location }) => location.kind !== 'screen');
  const wrongWording = inFiles.map(({ comparison }) => comparison.formatError).find(Boolean);

  const crashed = isCrashExplained ? undefined : passed.find(endsAbnormally);
  const lateCrash = crashed && `After the last result it ${describeEnding(crashed)}.`;
  return [wrongLocation, wrongWording, lateCrash].filter((sentence) => typeof sentence === 'string');
}

/**
 * In C and C++, a missing `return` is only a warning, but it causes crashes and wrong results that nothing else
 * explains.
 */
function findReturnWarning(buildOutput: string): string | null {
  return excerptOf(buildOutput.split(LINE_END).find((line) => /warning:.*return-type/.test(line)) ?? '', 'start');
}

/**
 * The first run with each verdict. The run with the verdict `wrong` comes first, because feedback draws a board from it
 * under the cause.
 */
function firstOfEachVerdict(failed: TestRun[]): TestRun[] {
  const isWrong = (run: TestRun): boolean => verdictOfRun(run) === 'wrong';
  return uniqueBy([...failed.filter(isWrong), ...failed], verdictOfRun);
}

/** Explains each kind of failure once, and then any format errors. */
export function explainRuns(
  runs: TestRun[],
  buildOutput: string,
  seconds: number,
): MarkExplanation & { hasFormatError: boolean } {
  const failed = runs.filter((run) => !passes(run));
  const failures = firstOfEachVerdict(failed).map((run) => ({ run, ...explainFailure(run, runs, seconds) }));
  const mistakes = failures.flatMap((failure) => failure.mistakes);

  // A program that does not stop at q may give extra results in one test, and crash or hang in another. That is one
  // mistake, so it is explained once.
  const failsOnlyAfterStop =
    failed.length > 0 && failed.length < runs.length && failed.every(({ test }) => AFTER_STOP.holds(test));
  const missesStop = failsOnlyAfterStop || mistakes.some(({ sentence }) => sentence === MISSES_STOP.sentence);
  const [first, ...others] = failures;
  const sentences = first ? [first.text] : [];
  for (const { run, text } of others) {
    const isSameMistake = missesStop && AFTER_STOP.holds(run.test);
    if (!isSameMistake) sentences.push(`It also fails ${printable(run.test.name)}. ${text}`);
  }

  const formatErrors = describeFormatErrors(runs, missesStop || failed.some((run) => verdictOfRun(run) === 'crash'));
  sentences.push(...formatErrors);

  const warning = findReturnWarning(buildOutput);
  const isUnexplained = mistakes.length === 0 && (failed.length > 0 || runs.some(endsAbnormally));
  if (warning && isUnexplained) sentences.push(`The compiler warned of a missing return: ${warning}`);

  const crashedSample = runs.find((run) => run.test.isSample && run.exitCode !== 0 && endsAbnormally(run));
  const details = [warning, crashedSample && excerptOf(crashedSample.stderr, 'end')].filter(Boolean);
  const wrongRun = failed.find((run) => verdictOfRun(run) === 'wrong');
  const wrongBoard = wrongRun?.comparison.firstWrong;
  return {
    cause: sentences.join(' ') || null,
    firstWrong: wrongRun && wrongBoard ? { test: wrongRun.test.name, ...wrongBoard } : null,
    mistakes,
    details: details.join('\n') || null,
    hasFormatError: formatErrors.length > 0,
  };
}
