/**
 * Runs the operations of dynalite, a DynamoDB written in JavaScript, on our own `Database`. dynalite's own storage
 * writes an item and each of its index entries separately, so a crash can leave an index out of date. It also ends the
 * process when a write fails. We use the same keys as it does, so its folders still open.
 */
import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import type { AttributeValue, TableDescription } from '@aws-sdk/client-dynamodb';
import type { Batch, Database, LevelDb } from './database.ts';

const READS = ['DescribeTable', 'GetItem', 'BatchGetItem', 'Query', 'Scan'];
const WRITES = ['CreateTable', 'PutItem', 'UpdateItem', 'DeleteItem', 'BatchWriteItem'];
const OPTIONS = { maxItemSize: 400 * 1024, maxItemSizeKb: 400, createTableMs: 0 };
const INDEXES_REBUILT = 'indexes-rebuilt';

// dynalite has no types, and its main module exports only its server.
const load = createRequire(import.meta.url);
const validations = load('dynalite/validations');
const { updateIndexes } = load('dynalite/db');

type Callback = (error?: unknown, value?: unknown) => void;
type Range = Partial<Record<'gt' | 'gte' | 'lt' | 'lte', string>>;

/** An error that DynamoDB would answer with, such as a failed condition. dynalite throws these as plain objects. */
export interface DynamoDbError {
  statusCode: number;
  body: object;
}

function refusal(type: string, message: string): DynamoDbError {
  return { statusCode: 400, body: { __type: `com.amazonaws.dynamodb.v20120810#${type}`, message } };
}

/** Narrows a range of keys to those that start with `prefix`. */
function within(prefix: string, { gt, gte = '', lt = '\xff', lte, ...options }: Range = {}): Range {
  const from = gt ? { gt: prefix + gt } : { gte: prefix + gte };
  const to = lte ? { lte: prefix + lte } : { lt: prefix + lt };
  return { ...options, ...from, ...to };
}

/** Builds the storage object that dynalite's operations expect. It reads from `level`, and adds writes to `batch`. */
function storeOn(level: LevelDb, batch: Batch): object {
  function sublevel(prefix: string): object {
    return {
      get: (key: string, done: Callback) => done(null, level.getSync(prefix + key)),
      put(key: string, value: unknown, done: Callback) {
        batch.push({ type: 'put', key: prefix + key, value });
        done();
      },
      del(key: string, done: Callback) {
        batch.push({ type: 'del', key: prefix + key });
        done();
      },
      createValueStream: (range: Range) => Readable.from(level.values(within(prefix, range))),
      // `Database` already runs one write at a time, so this lock is granted at once.
      lock: (_key: string, locked: (release: (done: Callback) => Callback) => void) => locked((done) => done),
    };
  }
  function getTable(name: string, ...more: unknown[]): void {
    const done = more.at(-1) as Callback;
    const table = level.getSync(`table~${name}`);
    // A table is ready as soon as it is stored.
    if (table) done(null, { ...table, TableStatus: 'ACTIVE' });
    else done(refusal('ResourceNotFoundException', `There is no table ${name}.`));
  }
  return {
    options: OPTIONS,
    tableDb: sublevel('table~'),
    getTable,
    getItemDb: (table: string) => sublevel(`item-${table}~`),
    getIndexDb: (type: string, table: string, index: string) =>
      sublevel(`index-${type.toLowerCase()}~${table}~${index}~`),
  };
}

/** Answers one request, such as `PutItem`. Rejects with a `DynamoDbError`, or with an error of the disk. */
export function runOperation(database: Database, operation: string, request: unknown): Promise<object> {
  async function run(level: LevelDb, batch: Batch = []): Promise<object> {
    const name = validations.toLowerFirst(operation);
    const { types, custom } = load(`dynalite/validations/${name}`);
    const store = storeOn(level, batch);
    const input = validations.checkTypes(request, types);
    validations.checkValidations(input, types, custom, store);
    return promisify(load(`dynalite/actions/${name}`))(store, input);
  }
  if (READS.includes(operation)) return database.read(run);
  if (WRITES.includes(operation)) return database.write(run);
  return Promise.reject(refusal('UnknownOperationException', `The local database has no ${operation}.`));
}

/** Does the work of DynamoDB's time to live: deletes each item whose `attribute`, in seconds since 1970, has passed. */
export async function deleteExpired(database: Database, TableName: string, attribute: string): Promise<void> {
  const now = Date.now() / 1000;
  const ifExpired = {
    ConditionExpression: '#expires <= :now',
    ExpressionAttributeNames: { '#expires': attribute },
    ExpressionAttributeValues: { ':now': { N: String(now) } },
  };
  await database.read(async (level) => {
    const { KeySchema = [] } = (level.getSync(`table~${TableName}`) ?? {}) as TableDescription;
    const items = level.values(within(`item-${TableName}~`)) as AsyncIterable<Record<string, AttributeValue>>;
    for await (const item of items) {
      const hasExpired = Number(item[attribute]?.N) <= now;
      if (!hasExpired) continue;
      const Key = Object.fromEntries(KeySchema.map(({ AttributeName = '' }) => [AttributeName, item[AttributeName]]));
      // If the item has been renewed since it was read, the condition fails. That rejects with a `DynamoDbError`, which
      // is ignored here, while a failure of the disk is an `Error`.
      await runOperation(database, 'DeleteItem', { TableName, Key, ...ifExpired }).catch((error: unknown) => {
        if (error instanceof Error) throw error;
      });
    }
  });
}

/**
 * Builds the indexes anew, once for each data folder. Release 1.0.0 used dynalite's own storage, so a crash may have
 * left its indexes out of date.
 */
export function rebuildIndexes(database: Database): Promise<void> {
  return database.write(async (level, batch) => {
    if (level.getSync(INDEXES_REBUILT)) return;
    for await (const key of level.keys(within('index-'))) batch.push({ type: 'del', key });
    const store = storeOn(level, batch);
    for (const table of (await level.values(within('table~')).all()) as TableDescription[]) {
      for await (const item of level.values(within(`item-${table.TableName}~`)))
        await promisify(updateIndexes)(store, table, null, item);
    }
    batch.push({ type: 'put', key: INDEXES_REBUILT, value: true });
  });
}
