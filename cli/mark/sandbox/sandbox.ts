/** Runs a command in a box, isolated and within limits, and ends whatever it starts. */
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
  /** The only folder that the command can write in. Its streams are kept in files beside it, such as `BOX.stdout`. */
  box: string;
  /** Where in the box it starts. */
  folder: string;
  /** A `PATH` here goes before the usual one. */
  env?: Record<string, string>;
  /** Bytes are there from the start. Lines are typed one at a time, each when the program waits, as a person does. */
  stdin: Uint8Array | string[];
  limits: ResourceLimits;
}

export interface ProcessResult {
  exitCode: number;
  signal: string | null;
  stopReason: StopReason | null;
  /** False only if it is known not to have. */
  hasReadStdin: boolean;
  /** It was still waiting for more after the last line was typed. */
  hasRunOutOfInput: boolean;
  /** A file with all that it printed. */
  stdoutPath: string;
  /** The start and the end of what it printed, with the box at `BOX`. */
  stdout: string;
  stderr: string;
}

const MAX_KEPT_BYTES = 16 * 1024;
const LOOK_MS = 50;
/** A program that is typed to is looked at more often, where the system says whether it waits. */
const TYPING_LOOK_MS = process.platform === 'linux' ? 10 : 200;
/** One idle look can fall between two threads that hand work over. */
const IDLE_LOOKS_BEFORE_TYPING = 2;

/** What ends each command that is running. */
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
 * The first process in the sandbox. It reports on descriptor 3 that the sandbox is up, and sets the kernel's limits. It
 * stays as the program's parent, because the first process of a namespace ignores signals, and so could not abort.
 */
function startScript({ cpuSeconds, fileBytes, memoryBytes, hasHardMemoryLimit }: ResourceLimits): string {
  const limits = ['-c 0', '-n 512', `-f ${fileBytes / 512}`, `-t ${cpuSeconds + 1}`, `-S -t ${cpuSeconds}`];
  if (hasHardMemoryLimit) limits.push(`-d ${memoryBytes / 1024}`);
  return `cd "$0" && echo >&3 || exit; exec 3>&-; ${limits.map((each) => `ulimit ${each} 2>/dev/null; `).join('')}"$@"; exit`;
}

/** A shell reports that its command was ended by signal N with the exit code 128 + N. */
function signalOf(exitCode: number): string | null {
  return Object.entries(constants.signals).find(([, number]) => number === exitCode - 128)?.[0] ?? null;
}

function readEnds(path: string): string {
  const parts = [readPart(path, MAX_KEPT_BYTES)];
  if (statSync(path).size > MAX_KEPT_BYTES) parts.push(readPart(path, MAX_KEPT_BYTES, 'end'));
  return parts
    .map((part) => decodeText(part))
    .join('\n')
    .trimEnd();
}

export class Sandbox {
  constructor(
    readonly isolation: Isolation,
    readonly scratch: Scratch,
    /** What every command gets of the teacher's environment, `PATH` included. */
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
    // Files, unlike pipes, come under the limit on size, and nothing that outlives the program can keep us waiting.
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
        // It gets a process group of its own, so that one signal reaches all that it starts, and no terminal.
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
    // It could not be started, and `closed` rejects with the reason.
    if (group === undefined) throw await closed;
    const state = { hasStarted: false, stopReason: null as StopReason | null, hasRunOutOfInput: false };
    child.stdio[3]?.on('data', () => {
      state.hasStarted = true;
    });
    // A program may end while a line is on its way.
    child.stdin?.on('error', () => {});

    const watchdog = new Watchdog(group, box, limits);
    const lines = Array.isArray(stdin) ? [...stdin] : [];
    const { hasNamespaces, user } = this.isolation;
    const end = (): void => {
      kill(-group);
      if (!hasNamespaces) for (const pid of strayProcesses(box, user)) kill(pid);
    };
    const typeNextLine = (): void => {
      watchdog.idleLooks = 0;
      state.hasRunOutOfInput = lines.length === 0;
      if (state.hasRunOutOfInput) child.stdin?.end();
      else child.stdin?.write(`${lines.shift()}\n`);
    };
    const look = (): void => {
      const stopReason = watchdog.look();
      this.scratch.checkFreeSpace();
      if (stopReason) {
        state.stopReason ??= stopReason;
        for (const pid of watchdog.pids) kill(pid);
        end();
      } else if (child.stdin?.writable && state.hasStarted && watchdog.idleLooks >= IDLE_LOOKS_BEFORE_TYPING)
        typeNextLine();
    };

    running.add(end);
    const timer = setInterval(look, child.stdin ? TYPING_LOOK_MS : LOOK_MS);
    await closed;
    clearInterval(timer);
    end();
    running.delete(end);
    return state;
  }
}
