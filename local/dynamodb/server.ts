/** Serves as much of DynamoDB's protocol as the functions use. */
import { json } from 'node:stream/consumers';
import { isDiskFull } from '../../core/error-code.ts';
import { GAMES_TABLE } from '../../functions/tables.ts';
import { LOCAL_GAMES_TABLE } from '../clients.ts';
import { DISK_FULL, DISK_FULL_STATUS } from '../errors.ts';
import { listenPrivately, type RequestHandler, type Service } from '../http.ts';
import { Database } from './database.ts';
import { type DynamoDbError, deleteExpired, rebuildIndexes, runOperation } from './dynalite.ts';

const SWEEP_EVERY_MS = 3_600_000;

function answerTo(error: Error | DynamoDbError): DynamoDbError {
  if ('statusCode' in error) return error;
  if (isDiskFull(error))
    return { statusCode: DISK_FULL_STATUS, body: { __type: 'InsufficientStorage', message: DISK_FULL } };
  return { statusCode: 500, body: { __type: 'InternalServerError', message: error.message } };
}

function handlerFor(database: Database): RequestHandler {
  return async (request, response) => {
    const [, operation = ''] = String(request.headers['x-amz-target']).split('.');
    const { statusCode, body } = await runOperation(database, operation, await json(request)).then(
      (result) => ({ statusCode: 200, body: result }),
      answerTo,
    );
    response.writeHead(statusCode, { 'content-type': 'application/x-amz-json-1.0' }).end(JSON.stringify(body));
  };
}

/** Deletes the expired items, and erases all deleted items from the database's files. */
async function sweep(database: Database): Promise<void> {
  if (GAMES_TABLE.timeToLive) await deleteExpired(database, LOCAL_GAMES_TABLE, GAMES_TABLE.timeToLive);
  await database.compact();
}

/** `onSweepFailed` is called if a sweep fails, as on a full disk. The next sweep is an hour later. */
export async function startDynamoDb(folder: string, onSweepFailed = (_error: unknown): void => {}): Promise<Service> {
  const database = new Database(folder);
  await rebuildIndexes(database);
  await sweep(database).catch(onSweepFailed);
  // Closing writes the files' checksums. It is done now too, in case the process is killed later. The first request
  // reopens the database.
  await database.close();

  let sweeping = Promise.resolve();
  const timer = setInterval(() => {
    sweeping = sweep(database).catch(onSweepFailed);
  }, SWEEP_EVERY_MS).unref();
  const server = await listenPrivately(handlerFor(database));
  return {
    url: server.url,
    async close() {
      clearInterval(timer);
      await Promise.all([server.close(), sweeping]);
      await database.compact().catch(onSweepFailed);
      await database.close();
    },
  };
}
