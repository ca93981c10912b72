import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { MAX_NAME_LENGTH } from '../../core/limits.ts';
import { fileNameFor, normaliseName } from '../../core/names.ts';
import { shortDate } from '../lib/time.ts';
import { session } from '../state/browser.ts';
import type { ListName, SavedItem } from '../state/types.ts';
import { ConfirmButton } from '../ui/confirm.tsx';
import { download } from '../ui/files.tsx';
import type { ItemList } from './list.ts';

interface Props<List extends ListName> {
  list: ItemList<List>;
  item: SavedItem<List>;
  run(work: () => unknown): void;
  /** Null when the dialog is not for loading. */
  onLoaded: (() => void) | null;
}

export function ItemRow<List extends ListName>({ list, item, run, onLoaded }: Props<List>): JSX.Element {
  const { name, content, updatedAt } = item;
  const [isRenaming, setRenaming] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (!isRenaming) return;
    field.current?.focus();
    field.current?.select();
  }, [isRenaming]);

  function rename(): void {
    session.renameItem(list.name, item, normaliseName(field.current?.value ?? ''));
    setRenaming(false);
  }
  function load(): void {
    list.load(item);
    onLoaded?.();
  }
  const action = (verb: string, onClick: () => void, style = 'small'): JSX.Element => (
    <button type="button" class={style} aria-label={`${verb} ${name}`} onClick={onClick}>
      {verb}
    </button>
  );

  return (
    <li>
      <div class="entry">
        {list.picture(content)}
        <span>
          <b>{name}</b>
          <span>{list.describe(content)}</span>
          <small>{shortDate(updatedAt)}</small>
        </span>
      </div>
      {isRenaming ? (
        <form
          class="row field-row"
          onSubmit={(event) => {
            event.preventDefault();
            run(rename);
          }}
        >
          <input type="text" aria-label="New name" defaultValue={name} maxLength={MAX_NAME_LENGTH} ref={field} />
          <button type="submit" class="small primary">
            Rename
          </button>
          <button type="button" class="small" onClick={() => setRenaming(false)}>
            Cancel
          </button>
        </form>
      ) : (
        <div class="row">
          {onLoaded && action('Load', () => run(load), 'small primary')}
          {action('Download', () => download(fileNameFor(name, list.extension), list.textOf(content)))}
          {action('Rename', () => setRenaming(true))}
          <ConfirmButton
            label="Delete"
            name={`Delete ${name}`}
            text={`Delete “${name}” for good?`}
            yes="Yes, delete"
            onYes={() => session.deleteItem(list.name, item)}
          />
        </div>
      )}
    </li>
  );
}
