import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import {
  captionOf,
  causeBeyondDrawing,
  describeCheck,
  describeWrongBoard,
  makeChecksCsv,
  type NamedCheck,
  type WrongBoard,
} from '../../core/exercise/check.ts';
import { groupByMistake } from '../../core/exercise/match-mistakes.ts';
import { decidingLine } from '../../core/judge/code.ts';
import { counted, grouped, printable, quoted } from '../../core/words.ts';
import { MiniBoard } from '../board/mini-board.tsx';
import { download } from '../ui/files.tsx';
import type { Checked, ResultsFile } from './check-files.ts';
import './checks.css';
import { inWorker } from './client.ts';
import type { Chosen } from './results-files.ts';

/**
 * This pause is longer than the judge's, so that half-typed boards are refused by the judge before they are checked.
 */
const TYPING_PAUSE_MS = 400;
const MAX_STRAYS_LISTED = 10;

const isTyping = (): boolean => document.activeElement instanceof HTMLTextAreaElement;

/** Returns null while the worker is busy. */
function useChecks(boards: string | Blob, files: ResultsFile[]): Checked | Error | null {
  const [checked, setChecked] = useState<Checked | Error | null>(null);
  useEffect(() => {
    setChecked(null);
    const stop = new AbortController();
    if (files.length === 0) return undefined;
    const start = (): unknown =>
      inWorker(({ checkFiles }) => checkFiles(new Blob([boards]), files), stop.signal).then(setChecked, setChecked);
    const timer = setTimeout(start, isTyping() ? TYPING_PAUSE_MS : 0);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [boards, files]);
  return checked;
}

interface Props {
  boards: string | Blob;
  chosen: Chosen;
  onClear(): void;
}

/** How each chosen results file compares with the judge's results for `boards`. */
export function Checks({ boards, chosen: { files, strays }, onClear }: Props): JSX.Element | null {
  const state = useChecks(boards, files);
  const card = useRef<HTMLElement>(null);
  const checked = state instanceof Error ? null : state;
  const isDone = state !== null;
  // On a phone this card is below the screen's edge. It must not pull the page away from someone who is typing boards.
  useEffect(() => {
    if (isDone && !isTyping()) card.current?.querySelector('li, [role=alert]')?.scrollIntoView({ block: 'nearest' });
  }, [isDone]);
  if (files.length === 0) return null;

  return (
    <section ref={card} class="card checks" aria-label="Checked results">
      <div class="row spread">
        <h2 aria-live="polite">
          {checked ? describeAll(checked.checks) : `Checking ${counted(files.length, 'results file')}`}
        </h2>
        {checked && files.length > 1 && (
          <button type="button" class="small" onClick={() => download('checks.csv', makeChecksCsv(checked.checks))}>
            Download the table
          </button>
        )}
        <button type="button" class="small" onClick={onClear}>
          Clear
        </button>
      </div>
      {state === null && <progress aria-label="Checking" />}
      {state instanceof Error && (
        <p class="note bad" role="alert">
          {state.message}
        </p>
      )}
      {checked && <SharedMistakes checks={checked.checks} />}
      {checked && (
        <ul class="list">
          {checked.checks.map((check, at) => (
            <CheckItem key={at} check={check} boards={checked.boards} />
          ))}
        </ul>
      )}
      {strays.length > 0 && (
        <p class="quiet">
          Not taken for anyone's results: {printable(strays.slice(0, MAX_STRAYS_LISTED).join(', '))}
          {strays.length > MAX_STRAYS_LISTED && ` and ${grouped(strays.length - MAX_STRAYS_LISTED)} more`}
        </p>
      )}
    </section>
  );
}

function SharedMistakes({ checks }: { checks: NamedCheck[] }): JSX.Element {
  const shared = groupByMistake(checks).filter(({ students }) => students.length > 1);
  return (
    <>
      {shared.map(({ sentence, students }) => (
        <p key={sentence} class="note">
          <b>
            {grouped(students.length)} are like a program that {sentence}:
          </b>{' '}
          {printable(students.map(({ name }) => name).join(', '))}
        </p>
      ))}
    </>
  );
}

function describeAll(checks: NamedCheck[]): string {
  const right = checks.filter(({ verdict }) => verdict === 'right').length;
  if (checks.length === 1) return right === 1 ? 'The results are right' : 'The results are not right yet';
  return `Right: ${grouped(right)} of ${grouped(checks.length)}`;
}

function CheckItem({ check, boards }: { check: NamedCheck; boards: number }): JSX.Element {
  const { name, verdict, firstWrong } = check;
  const cause = causeBeyondDrawing(check);
  return (
    <li>
      <p>
        <b>{printable(name)}</b>:{' '}
        <span class={verdict === 'right' ? 'passed' : 'failed'}>{describeCheck(check, boards)}</span>
      </p>
      {verdict === 'wrong' && firstWrong && <FirstWrong wrong={firstWrong} />}
      {cause && <p class="note">{cause}</p>}
    </li>
  );
}

function FirstWrong({ wrong }: { wrong: WrongBoard }): JSX.Element {
  const { board, cells, want, got } = wrong;
  if (cells === null) return <p>{describeWrongBoard(wrong)}</p>;
  const line = decidingLine(cells);
  return (
    <div class="wrong-board">
      <MiniBoard board={cells} lines={line ? [line] : []} />
      <div>
        <p>{captionOf(board, cells)}.</p>
        <p>
          Expected <b>"{want}"</b>
        </p>
        <p>
          Written <b class="failed">{got === null ? 'nothing' : quoted(got)}</b>
        </p>
      </div>
    </div>
  );
}
