import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { decodeText, LINE_END, notTextCause } from '../../core/text/decode.ts';
import { Checks } from '../checks/checks.tsx';
import { inWorker } from '../checks/client.ts';
import { type PickedFile, useDrops } from '../checks/drops.ts';
import { NOTHING_CHOSEN, resultsAmong } from '../checks/results-files.ts';
import { FileButton } from '../ui/files.tsx';
import { Page } from '../ui/page.tsx';
import { toast } from '../ui/toasts.tsx';
import './judge.css';
import { Problems } from './problems.tsx';
import { ResultsCard } from './results-card.tsx';
import { useJudge } from './use-judge.ts';
import { Verdicts } from './verdicts.tsx';

const EXAMPLE = 'XXX\nOO.\n...\n\nOX.\nOX.\nO.X\n\nXOX\nXOO\nOXX\n\nX..\n.O.\n..X\n\nXXX\nOOO\n...\n';
/** A file up to this size is also put in the text box, where it can be corrected. */
const MAX_EDITABLE_BYTES = 200_000;

/** These are kept outside the page, so that Back from a board's review finds them again. */
const source = signal<{ text: string; file: File | null }>({ text: '', file: null });
const results = signal(NOTHING_CHOSEN);

async function takeFile(file: File): Promise<void> {
  const bytes = file.size <= MAX_EDITABLE_BYTES ? await file.arrayBuffer().catch(() => null) : null;
  const text = bytes ? decodeText(new Uint8Array(bytes)) : '';
  source.value = { text: notTextCause(text) ? '' : text.split(LINE_END).join('\n'), file };
}

function takeText(text: string): void {
  source.value = { text, file: null };
}

function takeResults(picked: PickedFile[]): void {
  const chosen = resultsAmong(picked);
  if (chosen.files.length > 0) results.value = chosen;
  else toast("That folder has no results files, and no students' folders.");
}

function clearResults(): void {
  results.value = NOTHING_CHOSEN;
}

function isInResultsCard(element: Element | null): boolean {
  return Boolean(element?.closest('.results-card, .checks'));
}

/** Folders, and whatever lands on the results card, are results. Other files are told apart by what they hold. */
async function takeDropped(picked: PickedFile[], target: Element): Promise<void> {
  if (isInResultsCard(target) || picked.some(({ path }) => path.includes('/'))) return takeResults(picked);
  const files = picked.flatMap(({ file }) => file ?? []);
  const boardFiles = await inWorker(({ findBoardFiles }) => findBoardFiles(files));
  if (boardFiles.length > 1) return toast('Drop one board file at a time.');
  const boards = files[boardFiles[0] ?? -1];
  const others = picked.filter(({ file }) => file !== boards);
  if (boards) await takeFile(boards);
  if (others.length > 0) takeResults(others);
}

export function JudgePage(): JSX.Element {
  const { text, file } = source.value;
  const progress = useJudge(file ?? text);
  const box = useRef<HTMLTextAreaElement>(null);
  const over = useDrops(takeDropped);
  const isOverResults = isInResultsCard(over);
  const boards = progress?.is === 'judged' ? (file ?? text) : null;

  return (
    <Page title="Judge a board file" isWide>
      <p class="quiet">
        Paste boards or drop a file to see who wins each. It is judged in your browser; nothing is uploaded. To write
        such a judge yourself, see the <a href="#/exercise">Exercise</a>.
      </p>
      <div class="judge">
        <section class={over && !isOverResults ? 'card over' : 'card'} aria-label="Boards to judge">
          <textarea
            ref={box}
            aria-label="Boards"
            placeholder={'XXX\nOO.\n...\n\nThree lines a board, with a blank line between.'}
            spellcheck={false}
            autocapitalize="off"
            value={text}
            onInput={({ currentTarget }) => takeText(currentTarget.value)}
          />
          {file && <p class="quiet">From {file.name}</p>}
          <div class="row">
            <FileButton label="Choose a file…" onFiles={([chosen]) => takeFile(chosen)} />
            <button type="button" class="small" onClick={() => takeText(EXAMPLE)}>
              Try an example
            </button>
          </div>
        </section>
        <ResultsCard boards={boards} count={results.value.files.length} isOver={isOverResults} onFiles={takeResults} />
        <section class="outcome" aria-label="Results">
          {boards !== null && <Checks boards={boards} chosen={results.value} onClear={clearResults} />}
          {!progress && <p class="waiting">The verdicts will be here.</p>}
          {progress?.is === 'reading' && <progress aria-label="Judging" value={progress.share} />}
          {progress?.is === 'refused' && <Problems problems={progress.problems} text={text} box={box} />}
          {progress?.is === 'judged' && <Verdicts judged={progress} />}
        </section>
      </div>
    </Page>
  );
}
