/** What one run earns. A test scores if every winner is right, and anything else that is amiss is a slip of form. */
import type { Comparison } from '../../core/exercise/check.ts';
import type { TestRun } from './run.ts';

export type RunVerdict = Comparison['verdict'] | 'crash' | 'timeout' | 'no-build';

/** What programs say when they lack something that the student's machine has, and the words for it. */
const LACKS: [said: RegExp, lack: string][] = [
  [
    /HeadlessException|AWTError|UnsatisfiedLinkError|TclError|No module named '_?tkinter|\$DISPLAY/,
    'opens a window or a dialog box',
  ],
  [/ReferenceError: (document|window|prompt|alert|FileReader) is/, 'is written for a browser'],
  [
    /ModuleNotFoundError|ImportError: attempted relative|Cannot find (module|package)|NoClassDefFoundError/,
    'loads a module that is neither in the hand-in nor on this machine',
  ],
  [/System\.console\(\)|java\.io\.Console|\/dev\/tty|termios\.error|Inappropriate ioctl/, 'needs a terminal'],
  [
    /Cannot run program|has no attribute '(windll|WinDLL|getlogin)'|getlogin\(\)|locale\.Error|LookupError: unknown encoding|locale::facet/,
    'uses a part of Windows or macOS',
  ],
  [/Main method (not found|is not static)/, 'has a main method that only a newer Java starts'],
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

/** Goes on from "It". Null unless the run failed for want of something here. */
export function findMissingFeature({ stderr, stdout, location, exitCode, hasRunOutOfInput }: TestRun): string | null {
  if (hasRunOutOfInput && END_OF_INPUT.test(stderr)) return 'asks questions at the keyboard that could not be answered';
  // A program that catches an error often prints it, and ends as if all were well.
  const said = exitCode === 0 && location.kind === 'nowhere' ? `${stderr}\n${stdout}` : stderr;
  return LACKS.find(([pattern]) => pattern.test(said))?.[1] ?? null;
}

export function hasRightWinners({ comparison: { verdict } }: TestRun): boolean {
  return verdict === 'right' || verdict === 'format';
}

/** It has failed, or has not ended, through its own doing. */
export function endsAbnormally(run: TestRun): boolean {
  const isLastPrompt = hasRightWinners(run) && /EOFError/.test(run.stderr);
  return run.stopReason !== null || (run.exitCode !== 0 && !findMissingFeature(run) && !isLastPrompt);
}

export function verdictOfRun(run: TestRun): RunVerdict {
  const { stopReason, comparison, location, exitCode, test } = run;
  if (stopReason === 'memory' || stopReason === 'processes') return 'crash';
  if (stopReason && !(stopReason === 'waiting' && hasRightWinners(run))) return 'timeout';
  if (hasRightWinners(run))
    return comparison.verdict === 'right' && location.kind === 'results-file' && !endsAbnormally(run)
      ? 'right'
      : 'format';
  return exitCode !== 0 && comparison.count < test.file.boards.length ? 'crash' : comparison.verdict;
}

export const isPassed = (verdict: RunVerdict | null): boolean => verdict === 'right' || verdict === 'format';
