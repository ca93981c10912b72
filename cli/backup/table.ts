/** Reaches the games table that a command's options name: a deployed one, or that of a data folder. */
import { access } from 'node:fs/promises';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { errorCode } from '../../core/error-code.ts';
import { printable } from '../../core/words.ts';
import { isNamed, timeouts } from '../../functions/aws/runtime.ts';
import { clientConfig, LOCAL_GAMES_TABLE } from '../../local/clients.ts';
import { dataPaths, runningAt } from '../../local/data-folder.ts';
import { FolderInUse, StartError } from '../../local/errors.ts';
import type { Service } from '../../local/http.ts';
import { EXIT, Failure } from '../failure.ts';
import { causeOfAwsError } from '../io/aws.ts';

export interface TableOptions {
  data: string;
  table?: string;
  endpoint?: string;
}

export interface GamesTable {
  db: DynamoDB;
  name: string;
}

/** A large restore can be throttled for a while, until the table has grown to take it. */
const RETRY_SETTINGS = { ...timeouts(30_000), maxAttempts: 10 };

/** Opens the data folder's database. If a server is running on the folder, this uses that server's database instead. */
async function databaseOf(data: string): Promise<Service> {
  // Only a data folder needs the native database, so it is not loaded for a deployed table.
  const { openDataFolder } = await import('../../local/open-data.ts');
  try {
    return await openDataFolder(dataPaths(data), { warn() {} });
  } catch (error) {
    const url = error instanceof FolderInUse && runningAt(data)?.dynamodb;
    if (url) return { url, close: async () => {} };
    throw error instanceof StartError ? new Failure(error.message) : error;
  }
}

export async function refuseMissingFolder({ data, table }: TableOptions): Promise<void> {
  if (table !== undefined) return;
  const { root, tables } = dataPaths(data);
  await access(tables).catch((error: unknown) => {
    throw new Failure(
      errorCode(error) === 'EACCES'
        ? `${printable(root)} is closed to you. Run this as the user who owns it.`
        : `${printable(root)} has no database. Name a data folder with --data, or a deployed table with --table.`,
    );
  });
}

function causeOf(error: unknown): string {
  if (isNamed(error, 'ResourceNotFoundException'))
    return "there is no such table in this account and region; its name is GamesStack's output TableName";
  return causeOfAwsError(error);
}

export async function withTable<T>(
  { data, table, endpoint }: TableOptions,
  work: (table: GamesTable) => Promise<T>,
): Promise<T> {
  if (endpoint !== undefined && table === undefined) throw new Failure('--endpoint goes with --table.', EXIT.usage);
  const local = table === undefined ? await databaseOf(data) : null;
  const db = new DynamoDB({ ...RETRY_SETTINGS, ...(local ? clientConfig(local.url) : { endpoint }) });
  try {
    return await work({ db, name: table ?? LOCAL_GAMES_TABLE });
  } catch (error) {
    if (error instanceof Failure) throw error;
    const what = table === undefined ? `the database of ${data}` : `the table ${table}`;
    throw new Failure(printable(`Cannot use ${what}: ${causeOf(error)}.`));
  } finally {
    db.destroy();
    await local?.close();
  }
}
