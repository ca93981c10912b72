import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import { counted } from '../../core/words.ts';
import { inWorker } from '../checks/client.ts';
import { type PickedFile, picked } from '../checks/drops.ts';
import { download, FileButton } from '../ui/files.tsx';
import { useTask } from '../ui/task.ts';

interface Props {
  /** The boards to check against; null until the judge has accepted a file. */
  boards: string | Blob | null;
  /** How many results files have been given. */
  count: number;
  isOver: boolean;
  onFiles(files: PickedFile[]): void;
}

/** Takes results files, and offers the boards in the exact format. */
export function ResultsCard({ boards, count, isOver, onFiles }: Props): JSX.Element {
  // On a narrow screen the card is above the verdicts, and would push them out of sight.
  const [startsOpen] = useState(() => matchMedia('(min-width: 52rem)').matches);
  const [run, isBusy] = useTask();
  const take = (files: File[]): void => onFiles(picked(files));

  async function downloadTidied(content: string | Blob): Promise<void> {
    download('boards.txt', await inWorker(({ tidyFile }) => tidyFile(new Blob([content]))));
  }

  return (
    <details class={isOver ? 'card results-card over' : 'card results-card'} open={startsOpen || count > 0}>
      <summary>Check a program's results</summary>
      <div>
        <p class="quiet">
          {count > 0 && boards === null
            ? `${counted(count, 'results file')} will be checked once there are boards to check against.`
            : `Give the ${RESULTS_NAME} that a program wrote for these boards, or a whole class's, to see what went wrong.`}
        </p>
        <div class="row">
          <FileButton label="Choose results…" takes="several files" onFiles={take} />
          <FileButton label="Choose a folder…" takes="a folder" onFiles={take} />
        </div>
        {boards !== null && (
          <p class="quiet">
            Students' programs read only the exercise's exact format.{' '}
            <button type="button" class="link" aria-disabled={isBusy} onClick={() => run(() => downloadTidied(boards))}>
              Download the boards tidied
            </button>
          </p>
        )}
      </div>
    </details>
  );
}
