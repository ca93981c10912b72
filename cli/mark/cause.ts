/**
 * Says why a program has lost points. Students read this, and a program could print a secret test, so what it printed is
 * quoted only for a sample.
 */
import { explainWrong, type WrongBoard } from '../../core/exercise/check.ts';
import type { FoundMistake } from '../../core/exercise/match-mistakes.ts';
import { MISSES_STOP } from '../../core/exercise/mistakes.ts';
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import { LINE_END } from '../../core/text/decode.ts';
import { counted, grouped, printable, quoted } from '../../core/words.ts';
import { type TestCase, type TestFeature, UNSTATED_RULES } from '../exercise/kit-folder.ts';
import type { TestRun } from './run.ts';
import { endsAbnormally, isPassed, verdictOfRun } from './verdict.ts';

export interface MarkExplanation {
  cause: string | null;
  /** The first wrong board, where the cause starts with the mistake that it shows. */
  firstWrong: (WrongBoard & { test: string }) | null;
  mistakes: FoundMistake[];
  /** What the compiler said, or what the program said when it crashed on a sample. */
  details: string | null;
}

const MAX_DETAIL_LINES = 15;
const MAX_LINE_LENGTH = 160;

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
/** What a test may ask that others do not. Those that the exercise leaves unsaid come first. */
const FEATURES: TestFeature[] = [...UNSTATED_RULES, AFTER_STOP];

const isExtra = (test: TestCase): boolean => UNSTATED_RULES.some(({ holds }) => holds(test));

/** Lines of a tool's or a program's output, fit to show. A stack trace of Java keeps only its first frames. */
export function excerptOf(text: string, from: 'start' | 'end'): string | null {
  const all = text
    .trimEnd()
    .replace(/^\/sandbox\/\S*?hand-in\/(\.\/)?|(?<=["(])\/sandbox\/\S*?hand-in\/(\.\/)?/gm, '')
    .split(LINE_END);
  const isFrame = (at: number): boolean => /^\s+at /.test(all[at] ?? '');
  const lines = all.filter((_, at) => ![0, 1, 2, 3, 4, 5].every((back) => isFrame(at - back)));
  const kept = from === 'start' ? lines.slice(0, MAX_DETAIL_LINES) : lines.slice(-MAX_DETAIL_LINES);
  return kept.map((line) => printable(line.replaceAll('\t', '    ').slice(0, MAX_LINE_LENGTH))).join('\n') || null;
}

export function explainBuild(output: string): MarkExplanation {
  const lines = output.split(LINE_END);
  const at = lines.findIndex((each) => /\berror\b.*:|Error:|undefined reference|multiple definition/.test(each));
  const line = excerptOf(lines[Math.max(at, 0)]?.trim() ?? '', 'start');
  const cause = line ? `It does not build: ${line}` : 'It does not build, and the build gave no reason.';
  // Warnings may come first, and would crowd the error out.
  return {
    cause,
    firstWrong: null,
    mistakes: [],
    details: excerptOf(lines.slice(Math.max(at - 4, 0)).join('\n'), 'start'),
  };
}

/** Such as `crashed with IndexError`. */
function describeEnding({ stderr, signal, exitCode, stopReason }: TestRun): string {
  if (stopReason === 'memory') return 'took more memory than is allowed, and was stopped';
  if (stopReason === 'processes') return 'started processes without end, and was stopped';
  if (stopReason === 'waiting') return 'did not end';
  const names =
    /\b[A-Z][A-Za-z]{1,40}(Error|Exception)\b|\bStopIteration\b|(?<=instance of ')[\w:]{1,40}|(?<=Error: )E[A-Z]{3,10}\b/g;
  const error = stderr
    .replace(/^\s+at .*/gm, '')
    .match(names)
    ?.at(-1);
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

/** What the tests that fail in this way have in common, and no test that passes has. */
function describeFailingTests(failed: TestRun, runs: TestRun[]): string | null {
  const passing = runs.filter((run) => isPassed(verdictOfRun(run)));
  if (passing.length === 0) return null;
  const alike = runs.filter(
    (run) => verdictOfRun(run) === verdictOfRun(failed) && (run === failed || !isExtra(run.test)),
  );
  const feature = FEATURES.find(
    ({ holds }) => alike.every(({ test }) => holds(test)) && !passing.some(({ test }) => holds(test)),
  );
  if (feature) return `This happens where ${feature.description}.`;

  const maxPassed = Math.max(...passing.map(({ test }) => test.file.boards.length));
  const isLong = ({ test }: TestRun): boolean => test.file.boards.length > maxPassed;
  return verdictOfRun(failed) !== 'wrong' && alike.every(isLong)
    ? `This happens only in the tests with more than ${grouped(maxPassed)} boards.`
    : null;
}

type Failure = { text: string; mistakes: FoundMistake[] };

function explainWrongRun(failed: TestRun, runs: TestRun[]): Failure {
  // A second mistake that shows only in the extra tests would hide the match with a known one.
  const comparable = runs.filter(({ test }) => (isExtra(failed.test) ? test === failed.test : !isExtra(test)));
  const finished = comparable.filter((run) => !['crash', 'timeout'].includes(verdictOfRun(run)));
  return explainWrong(
    failed.comparison,
    finished.map(({ comparison }) => comparison),
  );
}

function explainFailure(failed: TestRun, runs: TestRun[], seconds: number): Failure {
  const verdict = verdictOfRun(failed);
  const pattern = describeFailingTests(failed, runs);
  const withPattern = (text: string): Failure => ({ text: pattern ? `${text} ${pattern}` : text, mistakes: [] });
  if (verdict === 'crash') return withPattern(`It ${describeEnding(failed)}.`);
  if (verdict === 'no-results') return withPattern(explainNoResults(failed));
  if (failed.stopReason === 'output')
    return withPattern(
      'It wrote megabytes of output or hundreds of files, and was stopped, as when a loop never ends.',
    );
  if (verdict === 'timeout')
    return withPattern(
      `It was still running after ${counted(seconds, 'second')} of processor time, as when a loop never ends.`,
    );
  if (failed.test.oldResults && pattern) return withPattern(`${RESULTS_NAME} still has old lines in it.`);
  const wrong = explainWrongRun(failed, runs);
  return wrong.mistakes.length > 0 || /\bq\b/.test(wrong.text) ? wrong : withPattern(wrong.text);
}

function describePlace({ location, test, hasResultsFile }: TestRun): string | null {
  if (location.kind !== 'screen' && location.kind !== 'other-file') return null;
  const where = location.kind === 'other-file' && test.isSample ? quoted(location.path) : 'another file';
  const fault = location.kind === 'screen' ? 'prints its results on the screen' : `writes its results to ${where}`;
  return `It ${fault}, but they belong in ${RESULTS_NAME}${hasResultsFile ? ', which it leaves empty' : ''}.`;
}

/** One sentence for each kind of slip. A bad ending is none if a mistake that has already cost points explains it. */
function describeSlips(runs: TestRun[], isEndingExplained: boolean): string[] {
  const passed = runs.filter((run) => isPassed(verdictOfRun(run)));
  const inFiles = (passed.length > 0 ? passed : runs.filter((run) => verdictOfRun(run) === 'wrong')).filter(
    ({ location }) => location.kind !== 'screen',
  );
  const badEnding = isEndingExplained ? undefined : passed.find(endsAbnormally);
  return [
    runs
      .filter((run) => verdictOfRun(run) !== 'crash' && verdictOfRun(run) !== 'timeout')
      .map(describePlace)
      .find(Boolean),
    inFiles.map(({ comparison }) => comparison.formatError).find(Boolean),
    badEnding && `After the last result it ${describeEnding(badEnding)}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

/** A function that returns nothing where it should makes a program crash or go wrong in ways that nothing else explains. */
function findReturnWarning(buildOutput: string): string | null {
  return excerptOf(buildOutput.split(LINE_END).find((line) => /warning:.*return-type/.test(line)) ?? '', 'start');
}

/** Explains each way in which tests fail, once, and then the slips of form. */
export function explainRuns(
  runs: TestRun[],
  buildOutput: string,
  seconds: number,
): MarkExplanation & { hasFormatError: boolean } {
  const failed = runs.filter((run) => !isPassed(verdictOfRun(run)));
  // Wrong winners come first, as the board that is drawn under the cause is theirs.
  const wrong = failed.find((run) => verdictOfRun(run) === 'wrong');
  const firsts = [
    ...new Set([
      wrong,
      ...failed.filter((run) => run === failed.find((each) => verdictOfRun(each) === verdictOfRun(run))),
    ]),
  ];
  const failures = firsts
    .filter((run) => run !== undefined)
    .map((run) => ({ run, ...explainFailure(run, runs, seconds) }));
  const mistakes = failures.flatMap((failure) => failure.mistakes);

  // A program that reads on after q may also crash or hang there, and at the end of every file. That is one mistake.
  const isOnlyAfterStop =
    failed.length > 0 && failed.length < runs.length && failed.every(({ test }) => AFTER_STOP.holds(test));
  const missesStop = isOnlyAfterStop || mistakes.some(({ sentence }) => sentence === MISSES_STOP.sentence);
  const distinct = failures.filter(({ run }, at) => at === 0 || !(missesStop && AFTER_STOP.holds(run.test)));
  const sentences = distinct.map(({ run, text }, at) =>
    at === 0 ? text : `It also fails ${printable(run.test.name)}. ${text}`,
  );
  const slips = describeSlips(runs, missesStop || failed.some((run) => verdictOfRun(run) === 'crash'));

  const warning = findReturnWarning(buildOutput);
  const crashed = runs.find((run) => run.test.isSample && run.exitCode !== 0 && endsAbnormally(run));
  const isExplainedByWarning = warning && mistakes.length === 0 && (failed.length > 0 || runs.some(endsAbnormally));
  const firstWrong = wrong?.comparison.firstWrong;
  return {
    cause:
      [
        ...sentences,
        ...slips,
        ...(isExplainedByWarning ? [`The compiler warned of a missing return: ${warning}`] : []),
      ].join(' ') || null,
    firstWrong: wrong && firstWrong ? { test: wrong.test.name, ...firstWrong } : null,
    mistakes,
    details: [warning, crashed && excerptOf(crashed.stderr, 'end')].filter(Boolean).join('\n') || null,
    hasFormatError: slips.length > 0,
  };
}
