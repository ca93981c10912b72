export const PAGE_SIZE = 25;

export interface ListPage<T> {
  items: T[];
  /** Gives the next page; null on the last. */
  cursor: string | null;
}

/** `found` has one item more than a page when another page follows. */
export function toPage<T>(found: T[], cursorOf: (item: T) => string): ListPage<T> {
  const items = found.slice(0, PAGE_SIZE);
  const last = items.at(-1);
  return { items, cursor: last !== undefined && found.length > PAGE_SIZE ? cursorOf(last) : null };
}
