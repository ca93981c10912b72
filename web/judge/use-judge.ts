import { proxy } from 'comlink';
import { useEffect, useState } from 'preact/hooks';
import { inWorker } from '../checks/client.ts';
import type { Judged, Refused } from '../checks/judge-file.ts';
import { messageOf } from '../ui/task.ts';

export type JudgeState = Judged | Refused | { is: 'reading'; share: number };

const TYPING_PAUSE_MS = 200;

/** Judges typed text or a file. Each input gets its own worker, which is stopped when the input changes. */
export function useJudge(input: string | Blob): JudgeState | null {
  const [progress, setProgress] = useState<JudgeState | null>(null);
  useEffect(() => {
    if (input === '') return void setProgress(null);
    const isTyped = typeof input === 'string';
    const showShare = (share: number): void => setProgress({ is: 'reading', share });
    const showFailure = (error: unknown): void =>
      setProgress({ is: 'refused', problems: [{ line: null, text: null, cause: messageOf(error) }] });
    if (!isTyped) showShare(0);
    const stop = new AbortController();
    const start = (): unknown =>
      inWorker<JudgeState>(({ judgeFile }) => judgeFile(new Blob([input]), proxy(showShare)), stop.signal).then(
        setProgress,
        showFailure,
      );
    const timer = setTimeout(start, isTyped ? TYPING_PAUSE_MS : 0);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [input]);
  return progress;
}
