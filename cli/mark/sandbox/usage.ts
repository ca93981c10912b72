/** What a program and the processes that it has started are doing. Only Linux says, in `/proc`. */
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

/** A process can end at any moment, and its files with it. */
function unlessEnded<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const readProc = (path: string): string => unlessEnded(() => readFileSync(`/proc/${path}`, 'latin1'), '');
/** The fields of a `stat` file from the state on. The name before it may have spaces. */
const fieldsOf = (stat: string): string[] => stat.slice(stat.lastIndexOf(')') + 2).split(' ');

/** It stops counting soon after `maxProcesses`. Null on a system that does not say. */
export function usageOf(root: number, maxProcesses: number): ResourceUsage | null {
  if (!CAN_LIST_CHILDREN) return null;
  const usage: ResourceUsage = { pids: [root], cpuSeconds: 0, memoryBytes: 0, isIdle: true };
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

/** The processes that have left their parent, found by the folder that they work in or by the user made up for them. */
export function strayProcesses(folder: string, user: number | null): number[] {
  if (process.platform !== 'linux') return [];
  const isStray = (pid: number): boolean =>
    statSync(`/proc/${pid}`).uid === user || isWithin(readlinkSync(`/proc/${pid}/cwd`), folder);
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && unlessEnded(() => isStray(pid), false));
}
