/**
 * Runs the operations of dynalite, a DynamoDB written in JavaScript, on our own `Database`. Its own storage writes an
 * item and each of its index entries separately, so a crash can part them, and it ends the process when a write fails.
 * The keys are the same as in its storage.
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

/** An error in the shape that dynalite gives to those that are DynamoDB's answer. */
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
  return { ...options, ...from, ...(lte ? { lte: prefix + lte } : { lt: prefix + lt }) };
}

/** What dynalite calls a store. It reads from `level`, and writes into `batch`. */
function storeOn(level: LevelDb, batch: Batch): object {
  function section(prefix: string): object {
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
      // Writes take turns already.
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
    tableDb: section('table~'),
    getTable,
    getItemDb: (table: string) => section(`item-${table}~`),
    getIndexDb: (type: string, table: string, index: string) =>
      section(`index-${type.toLowerCase()}~${table}~${index}~`),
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

/** What DynamoDB does by itself: deletes the items whose `attribute`, in seconds since 1970, has passed. */
export async function deleteExpired(database: Database, TableName: string, attribute: string): Promise<void> {
  const now = Date.now() / 1000;
  const isExpired = {
    ConditionExpression: '#expires <= :now',
    ExpressionAttributeNames: { '#expires': attribute },
    ExpressionAttributeValues: { ':now': { N: String(now) } },
  };
  await database.read(async (level) => {
    const { KeySchema = [] } = (level.getSync(`table~${TableName}`) ?? {}) as TableDescription;
    const items = level.values(within(`item-${TableName}~`)) as AsyncIterable<Record<string, AttributeValue>>;
    for await (const item of items) {
      if (!(Number(item[attribute]?.N) <= now)) continue;
      const Key = Object.fromEntries(KeySchema.map(({ AttributeName = '' }) => [AttributeName, item[AttributeName]]));
      // An item that has been given more time meanwhile fails the condition, which is an answer and not an `Error`.
      await runOperation(database, 'DeleteItem', { TableName, Key, ...isExpired }).catch((error: unknown) => {
        if (error instanceof Error) throw error;
      });
    }
  });
}

/** Mends a data folder that crashed under dynalite's own storage, which release 1.0.0 used. It runs once for a folder. */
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
