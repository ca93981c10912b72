import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MAX_NAME_LENGTH } from '../../core/limits.ts';
import { fileNameFor, normaliseName } from '../../core/names.ts';
import { shortDate } from '../lib/time.ts';
import { session } from '../state/browser.ts';
import type { ListName, SavedItem } from '../state/types.ts';
import { Question } from '../ui/confirm.tsx';
import { download } from '../ui/files.tsx';
import { toast } from '../ui/toasts.tsx';
import type { ItemList } from './list.ts';

interface Props<List extends ListName> {
  list: ItemList<List>;
  run(work: () => unknown): void;
  onDone(): void;
}

export function SaveForm<List extends ListName>({ list, run, onDone }: Props<List>): JSX.Element | null {
  const { current } = list;
  const [typed, setTyped] = useState(current?.name ?? '');
  const [conflicting, setConflicting] = useState<SavedItem<List>>();
  if (!current) return null;

  const save = (name: string, replaced?: SavedItem<List>): void => {
    const sameName = session.items[list.name].value.find((item) => item.name === name);
    const isItself = sameName && sameName.uid === current.storedAs?.uid;
    if (sameName && !isItself && !replaced) {
      setConflicting(sameName);
      return;
    }
    if (isItself) toast(`“${name}” is stored, with every game so far.`);
    else list.save(name, current.content, replaced);
    onDone();
  };

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        run(() => save(normaliseName(typed)));
      }}
    >
      <div class="row field-row">
        <input
          type="text"
          aria-label="Name"
          value={typed}
          maxLength={MAX_NAME_LENGTH}
          onFocus={({ currentTarget }) => currentTarget.select()}
          onInput={({ currentTarget }) => {
            setTyped(currentTarget.value);
            setConflicting(undefined);
          }}
        />
        <button type="submit" class="small primary">
          Save
        </button>
        <button
          type="button"
          class="small"
          onClick={() =>
            download(fileNameFor(normaliseName(typed) || current.name, list.extension), list.textOf(current.content))
          }
        >
          Download file
        </button>
      </div>
      {current.storedAs && (
        <p class="quiet">“{current.name}” is kept up to date by itself. Another name makes a copy.</p>
      )}
      {conflicting && (
        <Question
          key={conflicting.uid}
          text={`“${conflicting.name}” already holds ${list.describe(conflicting.content)}, from ${shortDate(conflicting.updatedAt)}. Replace it?`}
          yes="Replace"
          onYes={() => run(() => save(conflicting.name, conflicting))}
          onNo={() => setConflicting(undefined)}
        />
      )}
    </form>
  );
}
