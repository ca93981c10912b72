/** The command in the test's own process, for tables of cases: starting Node for each would take most of their time. */
import { Readable, Writable } from 'node:stream';
import { format } from 'node:util';
import { vi } from 'vitest';
import { runProgram } from '../../cli/program.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

function collector() {
  const chunks = [];
  const stream = new Writable({
    write(chunk, _encoding, done) {
      chunks.push(Buffer.from(chunk));
      done();
    },
  });
  return { stream, text: () => Buffer.concat(chunks).toString() };
}

/**
 * Gives what `gameSuite` in `command.ts` does. It borrows the process's folder and streams, so run one at a time.
 * Use `gameSuite` for what needs a real process: signals, pipes, the environment, and `mark` and `serve`.
 */
export async function inProcess(args, { cwd = '.', input = '' } = {}) {
  const [stdout, stderr] = [collector(), collector()];
  const home = process.cwd();
  const ownListeners = SIGNALS.flatMap((signal) => process.listeners(signal));
  const spies = [
    vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(input)])),
    vi.spyOn(process, 'stdout', 'get').mockReturnValue(stdout.stream),
    vi.spyOn(process, 'stderr', 'get').mockReturnValue(stderr.stream),
    vi.spyOn(console, 'log').mockImplementation((...parts) => stdout.stream.write(`${format(...parts)}\n`)),
  ];
  try {
    process.chdir(cwd);
    await runProgram(args);
    return { status: process.exitCode ?? 0, stdout: stdout.text(), stderr: stderr.text() };
  } finally {
    process.chdir(home);
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
    for (const signal of SIGNALS) {
      const added = process.listeners(signal).filter((listener) => !ownListeners.includes(listener));
      for (const listener of added) process.off(signal, listener);
    }
  }
}
