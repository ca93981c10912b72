/** Where the holder of an upload link hands in a board file. */
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { MAX_NAME_LENGTH } from '../../core/limits.ts';
import { shortDate } from '../lib/time.ts';
import { useDropZone } from '../ui/drop-zone.ts';
import { FileButton } from '../ui/files.tsx';
import { Page, ProblemPage } from '../ui/page.tsx';
import { UploadOutcome } from './outcome.tsx';
import './upload.css';
import { useUpload } from './use-upload.ts';

export function UploadPage({ token }: { token: string }): JSX.Element {
  const { link, upload, start } = useUpload(token);
  const nameField = useRef<HTMLInputElement>(null);
  /** A file that was chosen before the student's name was typed. */
  const [heldFile, setHeldFile] = useState<File | null>(null);
  const [hint, setHint] = useState('');

  function take([file, ...others]: File[]): void {
    const name = nameField.current?.value.trim();
    if (upload.is === 'sending' || upload.is === 'judging') setHint('Wait for these results, then send the next file.');
    else if (others.length > 0) setHint('Send one file at a time.');
    else if (!file) setHint('Now choose your board file.');
    else if (name) {
      setHeldFile(null);
      setHint('');
      start(name, file);
    } else {
      setHeldFile(file);
      setHint(`Give your name, then send ${file.name}.`);
      nameField.current?.focus();
    }
  }
  const isOver = useDropZone(({ files }) => take([...files])) !== null;

  if (link.is === 'refused') return <ProblemPage title="This link does not work">{link.message}</ProblemPage>;
  return (
    <Page title="Upload a board file">
      <p class="quiet upload-about">
        Your teacher gets the file and its results.{' '}
        {link.is === 'open' && `It goes into ${link.folder}, which is open until ${shortDate(link.expires)}.`}
      </p>
      <form
        class={isOver ? 'card upload over' : 'card upload'}
        aria-label="Upload"
        onSubmit={(event) => {
          event.preventDefault();
          take(heldFile ? [heldFile] : []);
        }}
      >
        <label for="upload-name">Your name</label>
        <input
          type="text"
          id="upload-name"
          ref={nameField}
          maxLength={MAX_NAME_LENGTH}
          autocomplete="name"
          spellcheck={false}
        />
        <div class="row">
          {heldFile && (
            <button type="submit" class="small primary">
              Send
            </button>
          )}
          <FileButton label="Choose a file…" onFiles={take} />
          <span class="quiet">or drop it on this page</span>
        </div>
        <p aria-live="polite">{hint}</p>
      </form>
      <UploadOutcome upload={upload} />
    </Page>
  );
}
