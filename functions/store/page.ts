export const PAGE_SIZE = 25;

export interface ListPage<T> {
  items: T[];
  /** The cursor that fetches the next page; null on the last page. */
  cursor: string | null;
}

/** The caller passes more than a page of items if it has them, which shows that another page follows. */
export function toPage<T>(found: T[], cursorOf: (item: T) => string): ListPage<T> {
  const items = found.slice(0, PAGE_SIZE);
  const last = items.at(-1);
  return { items, cursor: last !== undefined && found.length > PAGE_SIZE ? cursorOf(last) : null };
}
