/**
 * Gives one run its verdict. A run passes if every winner is right and it kept within the limits on processor time,
 * memory, processes and output.
 *
 * A format error, such as "Tie" for "Draw" or results in the wrong file, does not fail the run, but makes its verdict
 * `format`. Messages and docs call a format error a "slip of form".
 */
import type { Comparison } from '../../core/exercise/check.ts';
import { LANGUAGES } from './languages/index.ts';
import { describeError, type KnownError } from './languages/language.ts';
import type { TestRun } from './run.ts';

export type RunVerdict = Comparison['verdict'] | 'crash' | 'timeout' | 'no-build';

/** Errors that show that a program needs something which the student's machine has and the sandbox does not. */
const MISSING_FEATURES: KnownError[] = [
  [
    /HeadlessException|AWTError|UnsatisfiedLinkError|TclError|No module named '_?tkinter|\$DISPLAY/,
    'opens a window or a dialog box',
  ],
  [/ReferenceError: (document|window|prompt|alert|FileReader) is/, 'is written for a browser'],
  [
    /ModuleNotFoundError|ImportError: attempted relative|Cannot find (module|package)|NoClassDefFoundError/,
    'loads a module that is neither on this machine nor, under exactly that name, in the hand-in',
  ],
  [/System\.console\(\)|java\.io\.Console|\/dev\/tty|termios\.error|Inappropriate ioctl/, 'needs a terminal'],
  [
    /Cannot run program|has no attribute '(windll|WinDLL|getlogin)'|getlogin\(\)|locale\.Error|LookupError: unknown encoding|locale::facet/,
    'uses a part of Windows or macOS',
  ],
  ...LANGUAGES.flatMap(({ versionErrors }) => versionErrors),
  [
    /FileNotFound(Error|Exception)|NoSuchFileException|No such file or directory|\bENOENT\b|Read-only file system|PermissionError|\bEACCES\b/,
    'opens a file that it could not be given',
  ],
  [
    /Network is unreachable|Connection refused|ConnectException|ENETUNREACH|ECONNREFUSED|name resolution/,
    'uses the network',
  ],
];
const END_OF_INPUT = /EOFError|NoSuchElementException/;

/** How many lines of the output name a winner or a draw. */
export const countResults = ({ got }: Comparison): number => got.filter((meaning) => meaning !== null).length;

/** What the run needed and did not get, in words that complete "It ...". Null if nothing was missing. */
export function findMissingFeature({ stderr, stdout, comparison, hasRunOutOfInput }: TestRun): string | null {
  if (hasRunOutOfInput && END_OF_INPUT.test(stderr)) return 'asks questions at the keyboard that could not be answered';
  // A program that catches an error often prints it on standard output, in place of its results.
  const mayHaveCaughtError = countResults(comparison) === 0;
  const output = mayHaveCaughtError ? `${stderr}\n${stdout}` : stderr;
  return describeError(MISSING_FEATURES, output);
}

export const isPassed = (verdict: RunVerdict | null): boolean => verdict === 'right' || verdict === 'format';
export const passes = (run: TestRun): boolean => isPassed(verdictOfRun(run));

/** This looks only at the results, and not at how the program ended. */
export const hasRightWinners = ({ comparison }: TestRun): boolean => isPassed(comparison.verdict);

/** Whether the program had to be stopped, or exited with an error that is its own fault. */
export function endsAbnormally(run: TestRun): boolean {
  if (run.stopReason !== null) return true;
  // Python's `input("Press Enter to exit")` fails when standard input has ended, but would work at a keyboard.
  const failsAtLastPrompt = hasRightWinners(run) && /EOFError/.test(run.stderr);
  return run.exitCode !== 0 && !findMissingFeature(run) && !failsAtLastPrompt;
}

export function verdictOfRun(run: TestRun): RunVerdict {
  const { stopReason, comparison, location, exitCode, test } = run;
  if (stopReason === 'memory' || stopReason === 'processes') return 'crash';
  // A program may write its results and then sleep, to keep its window open. That is only a format error.
  const waitsAfterResults = stopReason === 'waiting' && hasRightWinners(run);
  if (stopReason && !waitsAfterResults) return 'timeout';
  if (hasRightWinners(run)) {
    const isExact = comparison.verdict === 'right' && location.kind === 'results-file' && !endsAbnormally(run);
    return isExact ? 'right' : 'format';
  }
  const hasEndedEarly = exitCode !== 0 && comparison.count < test.file.boards.length;
  return hasEndedEarly ? 'crash' : comparison.verdict;
}
