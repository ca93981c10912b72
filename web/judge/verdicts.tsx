import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import { loadBoard } from '../../core/files/save.ts';
import { boardOf } from '../../core/judge/code.ts';
import { explain } from '../../core/judge/explain.ts';
import { describeReading, describeTally } from '../../core/judge/summary.ts';
import { newGame } from '../../core/rules/game.ts';
import { grouped } from '../../core/words.ts';
import { MiniBoard } from '../board/mini-board.tsx';
import type { Judged } from '../checks/judge-file.ts';
import { reviewLink } from '../lib/links.ts';
import { download } from '../ui/files.tsx';

const PAGE_SIZE = 24;

export function Verdicts({ judged: { summary, results, codes, lines } }: { judged: Judged }): JSX.Element {
  const [wanted, setWanted] = useState(1);
  const pages = Math.ceil(codes.length / PAGE_SIZE);
  const page = Math.min(Math.max(wanted, 1), pages);
  const first = (page - 1) * PAGE_SIZE;
  return (
    <>
      <div class="row spread">
        <p role="status">
          <b>{describeTally(summary)}</b> <span class="quiet">({describeReading(summary)})</span>
        </p>
        <button type="button" class="small primary" onClick={() => download(RESULTS_NAME, results)}>
          Download {RESULTS_NAME}
        </button>
      </div>
      <ol class="verdicts">
        {codes.slice(first, first + PAGE_SIZE).map((code, index) => (
          <Verdict key={first + index} code={code} board={first + index + 1} line={lines[first + index] ?? 0} />
        ))}
      </ol>
      {pages > 1 && (
        <nav class="row centred" aria-label="Pages of boards">
          <button type="button" class="small" aria-disabled={page === 1} onClick={() => setWanted(page - 1)}>
            Previous
          </button>
          <label>
            Page{' '}
            <input
              type="number"
              min={1}
              max={pages}
              value={page}
              onChange={({ currentTarget }) => setWanted(Math.floor(currentTarget.valueAsNumber) || 1)}
            />{' '}
            of {grouped(pages)}
          </label>
          <button type="button" class="small" aria-disabled={page === pages} onClick={() => setWanted(page + 1)}>
            Next
          </button>
        </nav>
      )}
      {codes.length < summary.boards && (
        <p class="aside">The first {grouped(codes.length)} boards are drawn; the download has them all.</p>
      )}
    </>
  );
}

function Verdict({ code, board, line }: { code: number; board: number; line: number }): JSX.Element {
  const { cells, result, winningLine, state, reason } = explain(boardOf(code));
  const content = (
    <>
      <MiniBoard board={cells} lines={winningLine ? [winningLine] : []} />
      <b>{result}</b>
      <small>
        Board {grouped(board)}, line {grouped(line)}
      </small>
      {state !== 'finished' && (
        <small>{state === 'unfinished' ? 'Unfinished' : `Could not arise in play: ${reason}`}</small>
      )}
    </>
  );
  return (
    <li>
      {state === 'impossible' ? (
        <div>{content}</div>
      ) : (
        <a href={reviewLink(newGame(loadBoard(cells).position), { from: 'judge' })}>{content}</a>
      )}
    </li>
  );
}
