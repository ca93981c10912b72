import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { makePracticeFile } from '../../core/exercise/practice.ts';
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import { Checks } from '../checks/checks.tsx';
import { type PickedFile, picked, useDrops } from '../checks/drops.ts';
import { NOTHING_CHOSEN, resultsAmong } from '../checks/results-files.ts';
import { session } from '../state/browser.ts';
import { ConfirmButton } from '../ui/confirm.tsx';
import { download, FileButton } from '../ui/files.tsx';
import { toast } from '../ui/toasts.tsx';

const PRACTICE_NAME = 'practice.txt';

/**
 * The file's text is stored, and not its seed, because a later release may make a different file from the same seed.
 */
const stored = session.replica.storage.value<string>('practice', (text) => /^[XO\nq]+$/.test(text));

function makeFreshFile(): string {
  const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
  const text = makePracticeFile(seed);
  stored.set(text);
  return text;
}

/** Gives out a file on which every known mistake shows, and checks a program's results for it. */
export function Practice(): JSX.Element {
  const boards = stored.value;
  const [chosen, setChosen] = useState(NOTHING_CHOSEN);
  const clear = (): void => setChosen(NOTHING_CHOSEN);
  const isOver = useDrops(take) !== null;

  function take(files: PickedFile[]): void {
    if (boards) setChosen(resultsAmong(files));
    else toast('First download the practice file here, and run your program on it.');
  }

  function replace(): void {
    clear();
    download(PRACTICE_NAME, makeFreshFile());
  }

  return (
    <div class="practice">
      <section class={isOver ? 'card over' : 'card'} aria-labelledby="practice-title">
        <h2 id="practice-title">Try your program</h2>
        <ol>
          <li>
            <p>
              Get a practice file. It catches mistakes that the samples miss. Each browser gets a different one, so
              check your results in the browser that you got it from.
            </p>
            <div class="row">
              <button
                type="button"
                class={boards ? 'small' : 'small primary'}
                onClick={() => download(PRACTICE_NAME, boards ?? makeFreshFile())}
              >
                Download {PRACTICE_NAME}
              </button>
              {boards && (
                <ConfirmButton
                  label="Make a new one"
                  text="Results for the old file will no longer match."
                  yes="Yes, make a new one"
                  onYes={replace}
                />
              )}
            </div>
          </li>
          <li>Run your program on it.</li>
          <li>
            <p>
              Drop the <code>{RESULTS_NAME}</code> that it wrote on this page. Nothing is uploaded.
            </p>
            <div class="row">
              <FileButton label={`Choose ${RESULTS_NAME}…`} onFiles={(files) => take(picked(files))} />
            </div>
          </li>
        </ol>
      </section>
      {boards && <Checks boards={boards} chosen={chosen} onClear={clear} />}
    </div>
  );
}
