import type { JSX } from 'preact';
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import type { UploadResult } from '../../core/links/client.ts';
import { counted, grouped } from '../../core/words.ts';
import { download } from '../ui/files.tsx';
import type { UploadState } from './use-upload.ts';

const MAX_VERDICTS_SHOWN = 200;

const linesOf = ({ results }: UploadResult): string[] => results.trimEnd().split('\n');

function statusLine(upload: UploadState): string {
  if (upload.is === 'sending') return upload.isRetrying ? 'No answer yet. Trying again…' : 'Sending…';
  if (upload.is === 'judging') return 'Uploaded. Waiting for the judge…';
  if (upload.is !== 'done' || upload.outcome.state === 'refused') return '';
  return upload.outcome.summary ?? `${counted(linesOf(upload.outcome).length, 'board')} judged`;
}

export function UploadOutcome({ upload }: { upload: UploadState }): JSX.Element {
  return (
    <section class="upload-outcome" aria-label="Results">
      <p role="status">{statusLine(upload)}</p>
      {upload.is === 'failed' && (
        <p class="note bad" role="alert">
          {upload.message}{' '}
          {upload.retry && (
            <button type="button" class="small" onClick={upload.retry}>
              Try again
            </button>
          )}
        </p>
      )}
      {upload.is === 'done' && <Results outcome={upload.outcome} />}
      {'receipt' in upload && <p class="aside">Your teacher finds it as {upload.receipt.key}</p>}
    </section>
  );
}

function Results({ outcome }: { outcome: UploadResult }): JSX.Element {
  const { state, results } = outcome;
  const lines = linesOf(outcome);
  const items = lines.slice(0, MAX_VERDICTS_SHOWN).map((line, index) => <li key={index}>{line}</li>);
  if (state === 'refused') {
    return (
      <div class="note bad upload-problems" role="alert">
        <p>The judge refused this file. Mend it, and send it again.</p>
        <ul>{items}</ul>
      </div>
    );
  }
  return (
    <>
      <ol class="upload-verdicts">{items}</ol>
      {lines.length > items.length && (
        <p class="aside">The first {grouped(items.length)} are shown; the download has them all.</p>
      )}
      <p>
        <button type="button" class="small primary" onClick={() => download(RESULTS_NAME, results)}>
          Download {RESULTS_NAME}
        </button>
      </p>
    </>
  );
}
