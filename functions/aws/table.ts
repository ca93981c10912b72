import { DynamoDBClient, type DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';
import {
  DeleteCommand,
  DynamoDBDocumentClient,
  GetCommand,
  PutCommand,
  QueryCommand,
  type QueryCommandInput,
  UpdateCommand,
} from '@aws-sdk/lib-dynamodb';
import { FORMAT } from '../tables.ts';
import { isNamed, timeouts } from './runtime.ts';

export type Key = Record<string, string>;

export interface Condition {
  ConditionExpression: string;
  ExpressionAttributeValues?: Record<string, unknown>;
}

type Update = Condition & { UpdateExpression: string; ExpressionAttributeNames?: Record<string, string> };
type Query = Omit<QueryCommandInput, 'TableName' | 'ExclusiveStartKey'>;

/**
 * The DynamoDB calls that the stores make. Reads are consistent. A write returns false if its condition fails, and
 * throws only for other failures.
 */
export class Table {
  readonly #client: DynamoDBDocumentClient;

  constructor(
    private readonly name: string,
    config: DynamoDBClientConfig = {},
  ) {
    this.#client = DynamoDBDocumentClient.from(new DynamoDBClient({ ...timeouts(2000), ...config }), {
      marshallOptions: { removeUndefinedValues: true },
    });
  }

  async get<T>(key: Key): Promise<T | null> {
    const { Item } = await this.#client.send(new GetCommand({ TableName: this.name, Key: key, ConsistentRead: true }));
    if (Item && !isReadable(Item))
      throw new Error(`An item has format ${Item.format}; this release reads up to ${FORMAT}.`);
    return (Item as T | undefined) ?? null;
  }

  put(item: object, condition?: Condition): Promise<boolean> {
    return conditionPassed(
      this.#client.send(new PutCommand({ TableName: this.name, Item: { ...item, format: FORMAT }, ...condition })),
    );
  }

  /** Changes an item in place, or makes it. The expression sets the item's `format` itself. */
  update(key: Key, change: Update): Promise<boolean> {
    return conditionPassed(this.#client.send(new UpdateCommand({ TableName: this.name, Key: key, ...change })));
  }

  delete(key: Key, condition?: Condition): Promise<boolean> {
    return conditionPassed(this.#client.send(new DeleteCommand({ TableName: this.name, Key: key, ...condition })));
  }

  /**
   * Returns up to `limit` items, leaving out those of a later format. It follows the pages to the end, since DynamoDB
   * may return a short or empty page that is not the last.
   */
  async query<T>(query: Query, limit = Number.POSITIVE_INFINITY): Promise<T[]> {
    const items: T[] = [];
    let after: Record<string, unknown> | undefined;
    do {
      const page = await this.#client.send(
        new QueryCommand({
          TableName: this.name,
          ConsistentRead: query.IndexName === undefined,
          ExclusiveStartKey: after,
          Limit: Number.isFinite(limit) ? limit - items.length : undefined,
          ...query,
        }),
      );
      items.push(...((page.Items ?? []).filter(isReadable) as T[]));
      after = page.LastEvaluatedKey;
    } while (after && items.length < limit);
    return items;
  }

  destroy(): void {
    this.#client.destroy();
  }
}

/**
 * An item of a later format, as is found after a rollback, must not be read: writing it back would drop its new fields.
 */
function isReadable({ format = FORMAT }: Record<string, unknown>): boolean {
  return Number(format) <= FORMAT;
}

async function conditionPassed(write: Promise<unknown>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (isNamed(error, 'ConditionalCheckFailedException')) return false;
    throw error;
  }
}
