/** Watches a running program, and says when it has passed a limit. */
import { type DiskUse, holdsMoreThan } from './files.ts';
import { usageOf } from './usage.ts';

export interface ResourceLimits {
  cpuSeconds: number;
  memoryBytes: number;
  /** Whether the kernel enforces `memoryBytes` too. Some runtimes reserve far more than they use, and would not start. */
  hasHardMemoryLimit: boolean;
  /** For each file that is written, standard output and standard error among them. */
  fileBytes: number;
  /** For the whole box. */
  disk: DiskUse;
}

/** Why a program was stopped. `clock` means that it was ready to run, but the machine gave it too little time. */
export type StopReason = 'cpu' | 'memory' | 'processes' | 'output' | 'waiting' | 'clock';

const MAX_PROCESSES = 64;
const DISK_CHECK_MS = 50;

const maxWaitingSeconds = ({ cpuSeconds }: ResourceLimits): number => 2 * cpuSeconds + 3;
const maxClockSeconds = ({ cpuSeconds }: ResourceLimits): number => 10 * cpuSeconds + 30;

export class Watchdog {
  /** How many looks in a row have found the program idle. On a system that does not say, every look counts. */
  idleLooks = 0;
  /** The program's processes at the last look. */
  pids: number[] = [];
  readonly #start = performance.now();
  #lastLook = this.#start;
  #lastDiskCheck = this.#start;
  #waitingMs = 0;

  constructor(
    private readonly pid: number,
    private readonly box: string,
    private readonly limits: ResourceLimits,
  ) {}

  look(): StopReason | null {
    const { limits } = this;
    const now = performance.now();
    const usage = usageOf(this.pid, MAX_PROCESSES);
    this.pids = usage?.pids ?? [];
    this.idleLooks = usage?.isIdle === false ? 0 : this.idleLooks + 1;
    if (usage?.isIdle) this.#waitingMs += now - this.#lastLook;
    this.#lastLook = now;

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
