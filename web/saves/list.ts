import type { ComponentChildren } from 'preact';
import type { ItemContents, ListName, SavedItem } from '../state/types.ts';

/** What the dialog does differently for saves and for stored profiles. */
export interface ItemList<List extends ListName> {
  name: List;
  noun: string;
  extension: string;
  /**
   * The current game or score, with a name to suggest for it; null if there is nothing to save. `storedAs` is the saved
   * profile that the score already belongs to, if any.
   */
  current: { name: string; content: ItemContents[List]; storedAs?: SavedItem<List> | null } | null;
  /** Describes the unsaved work that loading would discard; null if there is none. */
  unsavedWork: string | null;
  textOf(content: ItemContents[List]): string;
  picture(content: ItemContents[List]): ComponentChildren;
  describe(content: ItemContents[List]): string;
  save(name: string, content: ItemContents[List], replaced?: SavedItem<List>): void;
  load(item: SavedItem<List>): void;
  /** Refuses a bad file before anything is changed. */
  open(text: string, fileName: string): void;
}
