/** The dialog that saves and loads games and profiles. */
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { decodeFile, refuseIfTooLarge } from '../../core/files/text-file.ts';
import { session } from '../state/browser.ts';
import { type DialogRequest, dialogRequest } from '../state/dialog.ts';
import type { ListName } from '../state/types.ts';
import { FileButton } from '../ui/files.tsx';
import { messageOf, useTask } from '../ui/task.ts';
import { gameList } from './games.tsx';
import { ItemRow } from './item-row.tsx';
import type { ItemList } from './list.ts';
import { profileList } from './profiles.ts';
import { SaveForm } from './save-form.tsx';

export function SavesDialog({ request }: { request: DialogRequest }): JSX.Element {
  return request.list === 'saves' ? (
    <Dialog list={gameList(request)} mode={request.mode} />
  ) : (
    <Dialog list={profileList(request)} mode={request.mode} />
  );
}

function Dialog<List extends ListName>({
  list,
  mode,
}: {
  list: ItemList<List>;
  mode: DialogRequest['mode'];
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [problem, setProblem] = useState<string | null>(null);
  const [isSavingFirst, setSavingFirst] = useState(false);
  const [runTask] = useTask(setProblem);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    void session.sync.refresh();
  }, []);

  const items = session.items[list.name].value;
  const isSaving = mode === 'save' || isSavingFirst;
  const close = (): void => dialog.current?.close();
  function onClose(): void {
    dialogRequest.value = null;
  }
  function run(work: () => unknown): void {
    setProblem(null);
    runTask(work);
  }
  async function open(file: File): Promise<void> {
    try {
      refuseIfTooLarge(file.size);
      list.open(decodeFile(new Uint8Array(await file.arrayBuffer())), file.name);
      close();
    } catch (error) {
      setProblem(`“${file.name}” was not loaded. ${messageOf(error)}`);
    }
  }

  return (
    <dialog ref={dialog} tabIndex={-1} aria-labelledby="dialog-title" onClose={onClose}>
      <h2 id="dialog-title">
        {isSaving ? 'Save' : 'Load'} {list.noun}
      </h2>
      {isSaving ? (
        <SaveForm list={list} run={run} onDone={isSavingFirst ? () => setSavingFirst(false) : close} />
      ) : (
        <div class="row">
          <FileButton label="Open a file…" onFiles={([file]) => run(() => open(file))} />
          <span class="quiet">From this site, the console or the Java program.</span>
        </div>
      )}
      {!isSaving && list.unsavedWork && (
        <p class="note">
          Loading takes the place of {list.unsavedWork}.{' '}
          <button type="button" class="link" onClick={() => setSavingFirst(true)}>
            Save it first
          </button>
        </p>
      )}
      {problem && (
        <p class="note bad" role="alert">
          {problem}
        </p>
      )}
      <h3>Your stored {list.noun}s</h3>
      {session.sync.outage.value && <p class="quiet">As this device last saw them. Changes are sent later.</p>}
      {items.length === 0 && <p class="quiet">None yet.</p>}
      <ul class="list">
        {items.map((item) => (
          <ItemRow key={item.uid} list={list} item={item} run={run} onLoaded={isSaving ? null : close} />
        ))}
      </ul>
      <div class="row end">
        <button type="button" class="small" onClick={close}>
          Close
        </button>
      </div>
    </dialog>
  );
}
