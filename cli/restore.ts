import { type FileHandle, open } from 'node:fs/promises';
import { pMapIterable } from 'p-map';
import { Refusal } from '../core/errors.ts';
import { FORMAT } from '../functions/tables.ts';
import { belongsToAny, deletionsIn, isTombstone } from './backup/deletions.ts';
import { itemsIn, type StoredItem } from './backup/file.ts';
import { ItemCount, isWorthKeeping } from './backup/items.ts';
import { putBack } from './backup/put-back.ts';
import { type GamesTable, type TableOptions, withTable } from './backup/table.ts';
import { withFileErrors } from './failure.ts';

const CONCURRENCY = 16;

type ItemOutcome = 'restored' | 'present' | 'expired' | 'deleted';

const OTHER_OUTCOMES = {
  present: 'Already there, or newer there',
  expired: 'Left out, having expired',
  deleted: 'Left out, since their owners have deleted everything',
} as const;

/**
 * Reads and verifies the whole file. Returns the partition keys of the visitors who had already deleted everything when
 * the backup was made. What the backup has of theirs was stored after that deletion, so it is restored.
 */
async function check(file: FileHandle): Promise<string[]> {
  const deletions: string[] = [];
  let latestFormat = 0;
  for await (const item of itemsIn(file, 'Checking')) {
    latestFormat = Math.max(latestFormat, Number(item.format?.N ?? 0));
    if (isTombstone(item)) deletions.push(item.pk?.S ?? '');
  }
  if (latestFormat > FORMAT)
    throw new Refusal('unreadable', `it has items of format ${latestFormat}, and this release reads up to ${FORMAT}`);
  return deletions;
}

async function restore(
  file: FileHandle,
  table: GamesTable,
  earlierDeletions: string[],
): Promise<Record<ItemOutcome, ItemCount>> {
  const counts = {
    restored: new ItemCount(),
    present: new ItemCount(),
    expired: new ItemCount(),
    deleted: new ItemCount(),
  };
  const deletedSince = await deletionsIn(table);
  for (const partition of earlierDeletions) deletedSince.delete(partition);

  async function restoreItem(item: StoredItem): Promise<ItemOutcome> {
    if (belongsToAny(item, deletedSince)) return 'deleted';
    return isWorthKeeping(item) ? putBack(table, item) : 'expired';
  }
  const count = async (item: StoredItem): Promise<void> => counts[await restoreItem(item)].add(item);
  for await (const _ of pMapIterable(itemsIn(file, 'Restoring'), count, { concurrency: CONCURRENCY }));
  return counts;
}

export async function run(path: string, options: TableOptions): Promise<void> {
  const file = await withFileErrors('read', path, () => open(path));
  try {
    const deletions = await withFileErrors('read', path, () => check(file));
    const counts = await withTable(options, (table) => restore(file, table, deletions));
    console.log(`Restored ${counts.restored}.`);
    for (const [outcome, words] of Object.entries(OTHER_OUTCOMES)) {
      const count = counts[outcome as ItemOutcome];
      if (!count.isEmpty) console.log(`${words}: ${count}.`);
    }
  } finally {
    await file.close();
  }
}
