/** Polls a running program, and reports when it has exceeded a limit. */
import { type DiskUse, holdsMoreThan } from './files.ts';
import { usageOf } from './usage.ts';

export interface ResourceLimits {
  cpuSeconds: number;
  memoryBytes: number;
  /**
   * On Linux the watchdog checks `memoryBytes`. This says whether it is also set as a kernel limit. That is off for
   * `--build` and `--run`, because some runtimes reserve far more memory than they use, and would then not start.
   */
  hasHardMemoryLimit: boolean;
  /** The largest size of any one file, including standard output and standard error. */
  fileBytes: number;
  /** The most that the whole box may hold. */
  disk: DiskUse;
}

/**
 * Why a program was stopped. `waiting` means that it was idle for too long. `clock` means that its wall-clock time ran
 * out although it was ready to run, because the machine was too busy. On a system that does not report idleness,
 * running out of wall-clock time counts as `waiting`.
 */
export type StopReason = 'cpu' | 'memory' | 'processes' | 'output' | 'waiting' | 'clock';

const MAX_PROCESSES = 64;
const DISK_CHECK_MS = 50;

const maxWaitingSeconds = ({ cpuSeconds }: ResourceLimits): number => 2 * cpuSeconds + 3;
const maxClockSeconds = ({ cpuSeconds }: ResourceLimits): number => 10 * cpuSeconds + 30;

export class Watchdog {
  /** How many polls in a row have found the program idle. On a system that does not report this, every poll counts. */
  idlePolls = 0;
  /** The program's processes at the last poll. */
  pids: number[] = [];
  readonly #start = performance.now();
  #lastPoll = this.#start;
  #lastDiskCheck = this.#start;
  #waitingMs = 0;

  constructor(
    private readonly pid: number,
    private readonly box: string,
    private readonly limits: ResourceLimits,
  ) {}

  /** Returns the limit that the program has exceeded, or null if it may go on. */
  poll(): StopReason | null {
    const { limits } = this;
    const now = performance.now();
    const usage = usageOf(this.pid, MAX_PROCESSES);
    this.pids = usage?.pids ?? [];
    this.idlePolls = usage?.isIdle === false ? 0 : this.idlePolls + 1;
    if (usage?.isIdle) this.#waitingMs += now - this.#lastPoll;
    this.#lastPoll = now;

    if (this.pids.length > MAX_PROCESSES) return 'processes';
    if (usage && usage.cpuSeconds > limits.cpuSeconds) return 'cpu';
    if (usage && usage.memoryBytes > limits.memoryBytes) return 'memory';
    if (this.#waitingMs > maxWaitingSeconds(limits) * 1000) return 'waiting';
    if (now - this.#start > maxClockSeconds(limits) * 1000) return usage ? 'clock' : 'waiting';
    if (now - this.#lastDiskCheck < DISK_CHECK_MS) return null;
    this.#lastDiskCheck = now;
    return holdsMoreThan(this.box, limits.disk) ? 'output' : null;
  }
}
