/** Locks a data folder for this process, and starts its database. */
import { existsSync, rmSync } from 'node:fs';
import { isDiskFull } from '../core/error-code.ts';
import type { Log } from '../functions/aws/runtime.ts';
import { FOLDERS_TABLE, GAMES_TABLE } from '../functions/tables.ts';
import { LOCAL_FOLDERS_TABLE, LOCAL_GAMES_TABLE } from './clients.ts';
import type { DataPaths } from './data-folder.ts';
import { findDamage } from './dynamodb/integrity.ts';
import { startDynamoDb } from './dynamodb/server.ts';
import { ensureTable } from './dynamodb/tables.ts';
import { StartError } from './errors.ts';
import { makePrivateFolder } from './folders.ts';
import type { Service } from './http.ts';
import { lockDataFolder } from './lock.ts';

async function refuseIfDamaged({ root, tables, records }: DataPaths): Promise<void> {
  // A server makes `tables` before `records`. So a folder that has `records` but no `tables` has lost its database.
  const damage = existsSync(records) && !existsSync(tables) ? 'it is missing' : await findDamage(tables);
  if (!damage) return;
  throw new StartError(
    [
      `The database in ${tables} does not open whole: ${damage}. Nothing in it has been changed.`,
      'If this data folder is a copy, stop the server that uses the original, and copy all of it again.',
      'If not, move that database elsewhere, and make an empty folder in its place. The bucket is not affected.',
      `Then "game-suite restore BACKUP --data ${root}" brings back the matches, saves and profiles of a backup.`,
      'With no backup, see "A damaged data folder" in docs/backups.md.',
    ].join('\n'),
  );
}

/** Returns the running database, with its tables made. Closing it releases the lock. */
export async function openDataFolder(paths: DataPaths, log: Pick<Log, 'warn'>): Promise<Service> {
  const lock = await lockDataFolder(paths);
  let database: Service | undefined;
  const close = async (): Promise<void> => {
    await database?.close();
    await lock.close();
  };
  try {
    await refuseIfDamaged(paths);
    makePrivateFolder(paths.tables);
    // A server that was killed has left running.json behind, and another program may be using those ports by now.
    rmSync(paths.addresses, { force: true });
    database = await startDynamoDb(paths.tables, (error) => log.warn('Deleted items are not erased yet', { error }));
    await ensureTable(database.url, LOCAL_GAMES_TABLE, GAMES_TABLE);
    await ensureTable(database.url, LOCAL_FOLDERS_TABLE, FOLDERS_TABLE);
    return { url: database.url, close };
  } catch (error) {
    await close();
    if (error instanceof StartError) throw error;
    const cause = isDiskFull(error) ? 'its disk is full.' : (((error as Error).cause ?? error) as Error).message;
    throw new StartError(`The data folder ${paths.root} cannot be used: ${cause}`);
  }
}
