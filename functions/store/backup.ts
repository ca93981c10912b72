/** Classifies and compares the raw items of the games table, in any format, for backing up and restoring. */

export type TableItem = Record<string, unknown>;

/**
 * A `bookkeeping` item, such as a tombstone, is not shown to anyone but must be backed up. A `transient` item, such as
 * a WebSocket connection, expires within a day.
 */
export type ItemKind = 'match' | 'save' | 'profile' | 'bookkeeping' | 'transient';

export function kindOfItem(item: TableItem): ItemKind {
  const sk = String(item.sk);
  if (/^(connection|match)#/.test(sk)) return 'transient';
  if (/^save[@#]/.test(sk)) return 'save';
  if (/^profile[@#]/.test(sk)) return 'profile';
  // A deleted match has no players.
  return sk === 'match' && (item.seat0 || item.seat1) ? 'match' : 'bookkeeping';
}

/** Renaming a save or a profile sets `namedAt`. Every other write sets `updatedAt`. */
function writtenAt({ updatedAt, namedAt }: TableItem): number {
  return Math.max(...[updatedAt, namedAt].map((time) => Date.parse(String(time)) || 0));
}

/** Whether `a` was written after `b`, an item with the same key. Versions only break ties, as a restore lowers them. */
export function isNewerCopy(a: TableItem, b: TableItem): boolean {
  if (writtenAt(a) !== writtenAt(b)) return writtenAt(a) > writtenAt(b);
  return Number(a.version ?? 0) > Number(b.version ?? 0);
}
