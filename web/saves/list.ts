import type { ComponentChildren } from 'preact';
import type { ItemContents, ListName, SavedItem } from '../state/types.ts';

/** What the dialog does differently for saves and for stored profiles. */
export interface ItemList<List extends ListName> {
  name: List;
  noun: string;
  extension: string;
  /** What is to be saved, and the name to offer for it; null when there is only loading to do. */
  current: { name: string; content: ItemContents[List]; storedAs?: SavedItem<List> | null } | null;
  /** What loading would replace, if that is anything that has not been saved. */
  atStake: string | null;
  textOf(content: ItemContents[List]): string;
  picture(content: ItemContents[List]): ComponentChildren;
  describe(content: ItemContents[List]): string;
  save(name: string, content: ItemContents[List], replaced?: SavedItem<List>): void;
  load(item: SavedItem<List>): void;
  /** Refuses a bad file before anything is changed. */
  open(text: string, fileName: string): void;
}
