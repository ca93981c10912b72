import { renameSync, type Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import { paginateScan } from '@aws-sdk/client-dynamodb';
import { printable } from '../core/words.ts';
import { backupBytes, backupFormatOf, type StoredItem } from './backup/file.ts';
import { ItemCount, isWorthKeeping } from './backup/items.ts';
import { type GamesTable, refuseMissingFolder, type TableOptions, withTable } from './backup/table.ts';
import { exitOnSignals, Failure, say, withFileErrors } from './failure.ts';
import { STANDARD, statOutput, writeWhole } from './io/output.ts';
import { withProgress } from './io/progress.ts';

const OWNER_ONLY_UMASK = 0o077;

async function* pagesOf({ db, name }: GamesTable, count: ItemCount): AsyncGenerator<StoredItem[]> {
  for await (const { Items = [] } of paginateScan({ client: db }, { TableName: name, ConsistentRead: true })) {
    const items = Items.filter(isWorthKeeping);
    for (const item of items) count.add(item);
    yield items;
  }
}

/** Returns the details of the backup that is already at `path`, or null if there is none. Refuses any other file. */
async function earlierBackupAt(path: string): Promise<Stats | null> {
  const stats = await statOutput(path);
  if (stats?.isDirectory()) throw new Failure(`Cannot write ${printable(path)}: it is a folder. Name a file in it.`);
  if (!stats?.isFile() || stats.size === 0) return null;
  const file = await withFileErrors('write', path, () => open(path));
  if ((await backupFormatOf(file).finally(() => file.close())) !== null) return stats;
  throw new Failure(`${printable(path)} exists, and is not a backup. Name another file.`);
}

export async function run(path: string, options: TableOptions): Promise<void> {
  exitOnSignals();
  await refuseMissingFolder(options);
  const earlier = await earlierBackupAt(path);
  // Someone who means `restore` and types `backup` must not lose their only copy to an empty table.
  function keepEarlier(_draft: string, target: string): void {
    if (!earlier) return;
    const kept = `${target}.${earlier.mtime.toISOString().replaceAll(':', '-')}`;
    renameSync(target, kept);
    say(`The earlier backup is kept as ${printable(kept)}`);
  }

  const count = new ItemCount();
  await withTable(options, (table) => {
    const umask = process.umask(OWNER_ONLY_UMASK);
    return writeWhole(
      path,
      async (write) => {
        // The backup's file has been created by now. The umask is put back, because it would also apply to any file
        // that the database creates meanwhile.
        process.umask(umask);
        for await (const piece of withProgress(backupBytes(pagesOf(table, count)), 'Backing up', 0)) await write(piece);
      },
      { durable: true, beforeReplacing: keepEarlier },
    );
  });
  if (path === STANDARD) say(`Backed up ${count}.`);
  else console.log(`Backed up ${count} to ${printable(path)}`);
}
