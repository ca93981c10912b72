/**
 * Runs one command, isolated and within limits, and afterwards kills its process group. The command runs in its "box",
 * a temporary folder that holds a copy of the hand-in. Under an isolation with `blocksOutsideWrites`, it can write
 * nowhere else.
 */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, lchownSync, mkdirSync, openSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, join } from 'node:path';
import { decodeText } from '../../../core/text/decode.ts';
import { MachineOverloaded } from '../needs-review.ts';
import { holdsMoreThan, readPart, walk, wasRead, writeFile } from './files.ts';
import { boxAsSeen, type Isolation } from './isolation.ts';
import { BOX, BOX_TEMP } from './root.ts';
import type { Scratch } from './scratch.ts';
import { strayProcesses } from './usage.ts';
import { type ResourceLimits, type StopReason, Watchdog } from './watchdog.ts';

export interface SandboxCommand {
  argv: string[];
  /** The box's path. The command's standard streams are files beside it, such as `box.stdout`. */
  box: string;
  /** The working folder, relative to the box. */
  folder: string;
  /** More environment variables. A `PATH` among them is put in front of the usual one. */
  env?: Record<string, string>;
  /** Either the whole input as bytes, or lines to type one by one, each when the program waits for input. */
  stdin: Uint8Array | string[];
  limits: ResourceLimits;
}

export interface ProcessResult {
  exitCode: number;
  signal: string | null;
  stopReason: StopReason | null;
  /** Always true if `stdin` was typed lines, because the marker cannot see whether those are read. */
  hasReadStdin: boolean;
  /** Whether the program was still waiting for input after the last line had been typed. */
  hasRunOutOfInput: boolean;
  /** The file that holds the whole of standard output. */
  stdoutPath: string;
  /**
   * `stdout` and `stderr` hold only the start and the end of a long output. The box's real path is replaced by `BOX`.
   */
  stdout: string;
  stderr: string;
}

const MAX_KEPT_BYTES = 16 * 1024;
const POLL_MS = 50;
/**
 * Linux reports when a program waits, so frequent polls let the next line be typed promptly. Other systems do not, so
 * slow polls give the program time to get to its next prompt.
 */
const TYPING_POLL_MS = process.platform === 'linux' ? 10 : 200;
/** A busy program can seem idle for one poll, while one of its threads hands work to another. */
const IDLE_POLLS_BEFORE_TYPING = 2;

/** One function to kill each running command. All are called if the marker exits, as on Ctrl-C. */
const running = new Set<() => void>();
process.on('exit', () => {
  for (const end of running) end();
});

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has already ended.
  }
}

/**
 * The shell script that runs first in the sandbox. It writes to descriptor 3 to show that the sandbox has started, sets
 * the kernel's limits, and runs the program.
 *
 * The program runs as a child, without `exec`. With `exec` it would be process 1 of its namespace, which ignores
 * signals that it has no handler for, so `abort()` would not work.
 */
function startScript({ cpuSeconds, fileBytes, memoryBytes, hasHardMemoryLimit }: ResourceLimits): string {
  // These limit core dumps, open files, a file's size in blocks, and processor time. The soft limit on time comes a
  // second before the hard one, so that the program dies of SIGXCPU, which tells the marker the reason.
  const limits = ['-c 0', '-n 512', `-f ${fileBytes / 512}`, `-t ${cpuSeconds + 1}`, `-S -t ${cpuSeconds}`];
  if (hasHardMemoryLimit) limits.push(`-d ${memoryBytes / 1024}`);
  const ulimits = limits.map((limit) => `ulimit ${limit} 2>/dev/null`);
  return ['cd "$0" && echo >&3 || exit', 'exec 3>&-', ...ulimits, '"$@"', 'exit'].join('; ');
}

/** A shell reports that its command was ended by signal N with the exit code 128 + N. */
function signalOf(exitCode: number): string | null {
  return Object.entries(constants.signals).find(([, number]) => number === exitCode - 128)?.[0] ?? null;
}

/** The start and the end of a file that may be very long. */
function readEnds(path: string): string {
  const isShort = statSync(path).size <= 2 * MAX_KEPT_BYTES;
  const parts = isShort
    ? [readPart(path, 2 * MAX_KEPT_BYTES)]
    : [readPart(path, MAX_KEPT_BYTES), readPart(path, MAX_KEPT_BYTES, 'end')];
  return parts
    .map((part) => decodeText(part))
    .join('\n')
    .trimEnd();
}

export class Sandbox {
  constructor(
    readonly isolation: Isolation,
    readonly scratch: Scratch,
    /** The variables of the teacher's environment that every command gets, including `PATH`. */
    private readonly env: Record<string, string>,
  ) {}

  async run(command: SandboxCommand): Promise<ProcessResult> {
    const { box, stdin, limits } = command;
    const child = this.#start(command);
    const watched = await this.#watch(child, command);
    this.scratch.checkFreeSpace();

    const [stdout = '', stderr = ''] = ['stdout', 'stderr'].map((name) =>
      readEnds(`${box}.${name}`).replaceAll(box, BOX),
    );
    if (!watched.hasStarted) throw new MachineOverloaded('The sandbox could not be started for it.', stderr);
    const exitCode = child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGKILL'];
    const signal = signalOf(exitCode);
    const hasFilledScreen = ['stdout', 'stderr'].some((name) => statSync(`${box}.${name}`).size >= limits.fileBytes);
    let { stopReason } = watched;
    if (signal === 'SIGXFSZ' || hasFilledScreen || holdsMoreThan(box, limits.disk)) stopReason = 'output';
    else if (signal === 'SIGXCPU') stopReason = 'cpu';
    return {
      exitCode,
      signal,
      stopReason,
      hasReadStdin: Array.isArray(stdin) || wasRead(statSync(`${box}.stdin`)),
      hasRunOutOfInput: watched.hasRunOutOfInput,
      stdoutPath: `${box}.stdout`,
      stdout,
      stderr,
    };
  }

  #start({ argv, box, folder, env = {}, stdin, limits }: SandboxCommand): ChildProcess {
    const { isolation } = this;
    for (const path of [BOX_TEMP, folder]) mkdirSync(join(box, path), { recursive: true });
    // The output goes to files and not pipes. The limit on file size then applies to it, and a leftover child process
    // cannot keep the marker waiting by holding a pipe open.
    const [input = '', output = '', stderr = ''] = ['stdin', 'stdout', 'stderr'].map((name) => `${box}.${name}`);
    writeFile(input, Array.isArray(stdin) ? '' : stdin);
    const descriptors = [openSync(input, 'r'), openSync(output, 'w'), openSync(stderr, 'w')] as const;
    try {
      if (isolation.user !== null) {
        const owned = [box, input, output, stderr, ...[...walk(box)].map(([path]) => join(box, path))];
        for (const path of owned) lchownSync(path, isolation.user, isolation.user);
      }
      const seen = boxAsSeen(isolation, box);
      const home = join(seen, BOX_TEMP);
      const PATH = [env.PATH, this.env.PATH].filter(Boolean).join(delimiter);
      const [program = '', ...args] = [
        ...isolation.prefix(box),
        ...['/bin/sh', '-c', startScript(limits), join(seen, folder)],
        ...argv,
      ];
      return spawn(program, args, {
        cwd: box,
        env: { HOME: home, TMPDIR: home, LANG: 'C.UTF-8', ...this.env, ...env, PATH },
        stdio: [Array.isArray(stdin) ? 'pipe' : descriptors[0], descriptors[1], descriptors[2], 'pipe'],
        // This starts a new session, so the program has no terminal, and one signal to its group reaches all its
        // children.
        detached: true,
      });
    } finally {
      for (const descriptor of descriptors) closeSync(descriptor);
    }
  }

  async #watch(
    child: ChildProcess,
    { box, stdin, limits }: SandboxCommand,
  ): Promise<{ hasStarted: boolean; stopReason: StopReason | null; hasRunOutOfInput: boolean }> {
    const closed = once(child, 'close');
    const group = child.pid;
    // A process that could not be started has no pid, and `closed` then rejects with the reason.
    if (group === undefined) throw await closed;
    const state = { hasStarted: false, stopReason: null as StopReason | null, hasRunOutOfInput: false };
    child.stdio[3]?.on('data', () => {
      state.hasStarted = true;
    });
    // Typing a line fails with EPIPE if the program has just exited, which does no harm.
    child.stdin?.on('error', () => {});

    const watchdog = new Watchdog(group, box, limits);
    const lines = Array.isArray(stdin) ? [...stdin] : [];
    const { hasNamespaces, user } = this.isolation;
    const end = (): void => {
      kill(-group);
      // A process can leave its group. In a PID namespace the kernel ends it anyway; elsewhere it has to be found.
      if (!hasNamespaces) for (const pid of strayProcesses(box, user)) kill(pid);
    };
    const typeNextLine = (): void => {
      watchdog.idlePolls = 0;
      state.hasRunOutOfInput = lines.length === 0;
      if (state.hasRunOutOfInput) child.stdin?.end();
      else child.stdin?.write(`${lines.shift()}\n`);
    };
    const poll = (): void => {
      const stopReason = watchdog.poll();
      this.scratch.checkFreeSpace();
      const waitsForInput = state.hasStarted && watchdog.idlePolls >= IDLE_POLLS_BEFORE_TYPING;
      if (stopReason) {
        state.stopReason ??= stopReason;
        for (const pid of watchdog.pids) kill(pid);
        end();
      } else if (waitsForInput && child.stdin?.writable) {
        typeNextLine();
      }
    };

    running.add(end);
    const timer = setInterval(poll, child.stdin ? TYPING_POLL_MS : POLL_MS);
    await closed;
    clearInterval(timer);
    end();
    running.delete(end);
    return state;
  }
}
