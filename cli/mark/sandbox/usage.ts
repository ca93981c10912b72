/** Reads from `/proc` what a program and its child processes are using. This works only on Linux. */
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { isWithin } from './tools.ts';

export interface ResourceUsage {
  pids: number[];
  cpuSeconds: number;
  memoryBytes: number;
  /** No thread is running, ready to run or waiting for the disk. */
  isIdle: boolean;
}

const TICKS_PER_SECOND = 100;
const CAN_LIST_CHILDREN = existsSync(`/proc/self/task/${process.pid}/children`);

/** A process can end at any moment, and its files in `/proc` then vanish. In that case this returns `fallback`. */
function unlessEnded<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const readProc = (path: string): string => unlessEnded(() => readFileSync(`/proc/${path}`, 'latin1'), '');
/**
 * The fields of a `stat` file after the process's name, which is in brackets and may contain spaces. The first is the
 * state.
 */
const fieldsOf = (stat: string): string[] => stat.slice(stat.lastIndexOf(')') + 2).split(' ');

/**
 * Sums the usage of `root` and its descendants, but gives up beyond `maxProcesses`. Null if the system cannot list
 * them.
 */
export function usageOf(root: number, maxProcesses: number): ResourceUsage | null {
  if (!CAN_LIST_CHILDREN) return null;
  const usage: ResourceUsage = { pids: [root], cpuSeconds: 0, memoryBytes: 0, isIdle: true };
  // The loop appends each process's children to `pids`, and so visits them too.
  for (const pid of usage.pids) {
    if (usage.pids.length > maxProcesses) break;
    // The user and system time of the process, and of its children that have ended.
    const ticks = fieldsOf(readProc(`${pid}/stat`)).slice(11, 15);
    usage.cpuSeconds += ticks.reduce((sum, each) => sum + Number(each), 0) / TICKS_PER_SECOND;
    for (const [, kiB] of readProc(`${pid}/status`).matchAll(/^Rss(?:Anon|Shmem):\s*(\d+)/gm))
      usage.memoryBytes += Number(kiB) * 1024;
    for (const thread of unlessEnded(() => readdirSync(`/proc/${pid}/task`), [])) {
      const [state] = fieldsOf(readProc(`${pid}/task/${thread}/stat`));
      if (state === 'R' || state === 'D') usage.isIdle = false;
      usage.pids.push(...readProc(`${pid}/task/${thread}/children`).split(' ').filter(Boolean).map(Number));
    }
  }
  return usage;
}

/** Finds processes that may have left the program's group: any that run as `user`, or whose cwd is in `folder`. */
export function strayProcesses(folder: string, user: number | null): number[] {
  if (process.platform !== 'linux') return [];
  const isStray = (pid: number): boolean =>
    statSync(`/proc/${pid}`).uid === user || isWithin(readlinkSync(`/proc/${pid}/cwd`), folder);
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && unlessEnded(() => isStray(pid), false));
}
