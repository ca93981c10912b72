/** The solver runs in a worker, fetched when it is first needed, so that it never blocks input. */
import { type Remote, wrap } from 'comlink';
import { useEffect, useState } from 'preact/hooks';
import { backoff, sleepOrWake } from '../lib/time.ts';
import { toast } from '../ui/toasts.tsx';
import type { SolverTasks } from './worker.ts';

/** The computer waits at least this long, because an instant reply looks like part of the player's own move. */
export const MIN_THINKING_MS = 450;

let running: { tasks: Remote<SolverTasks>; failed: Promise<'failed'> } | undefined;

function start(): NonNullable<typeof running> {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  const failed = new Promise<'failed'>((resolve) => {
    worker.onerror = () => {
      worker.terminate();
      running = undefined;
      resolve('failed');
    };
  });
  return { tasks: wrap<SolverTasks>(worker), failed };
}

/**
 * Runs a task in the worker, and keeps trying while the worker cannot be fetched. After an abort it may never resolve.
 */
export async function solve<Task extends keyof SolverTasks>(
  task: Task,
  input: Parameters<SolverTasks[Task]>,
  signal: AbortSignal,
): Promise<ReturnType<SolverTasks[Task]>> {
  for (let failures = 0; !signal.aborted; failures++) {
    running ??= start();
    const run = running.tasks[task] as (...input: unknown[]) => Promise<unknown>;
    const answer = await Promise.race([run(...input), running.failed]);
    if (answer !== 'failed') return answer as ReturnType<SolverTasks[Task]>;
    if (failures === 0) toast('The solver could not be fetched. Trying again…');
    await sleepOrWake(backoff(failures, 8000));
  }
  return new Promise(() => {});
}

/** The solver's answer for `input`. It is null while that is being worked out, and when `input` is null. */
export function useSolved<Task extends keyof SolverTasks>(
  task: Task,
  input: Parameters<SolverTasks[Task]> | null,
): ReturnType<SolverTasks[Task]> | null {
  const asked = JSON.stringify(input);
  const [solved, setSolved] = useState<{ asked: string; answer: ReturnType<SolverTasks[Task]> } | null>(null);
  useEffect(() => {
    const wanted = new AbortController();
    if (input)
      void solve(task, input, wanted.signal).then((answer) => wanted.signal.aborted || setSolved({ asked, answer }));
    return () => wanted.abort();
  }, [task, asked]);
  return input && solved?.asked === asked ? solved.answer : null;
}
