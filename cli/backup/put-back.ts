/** Puts one item of a backup into a table that may be in use. Every write is conditional, so none undoes a player's. */
import type { PutItemCommandInput } from '@aws-sdk/client-dynamodb';
import { unmarshall } from '@aws-sdk/util-dynamodb';
import { isNamed } from '../../functions/aws/runtime.ts';
import { isNewerCopy } from '../../functions/store/backup.ts';
import type { StoredItem } from './file.ts';
import type { GamesTable } from './table.ts';

type Condition = Pick<
  PutItemCommandInput,
  'ConditionExpression' | 'ExpressionAttributeNames' | 'ExpressionAttributeValues'
>;

const IF_MISSING: Condition = { ConditionExpression: 'attribute_not_exists(pk)' };

/**
 * A condition that the stored item is still the same as `item`. Every write changes a version, a revision or a time, so
 * it is enough to compare the strings and numbers.
 */
function ifUnchanged(item: StoredItem): Condition {
  const scalars = Object.entries(item).filter(([, value]) => value.S !== undefined || value.N !== undefined);
  return {
    ConditionExpression: scalars.map((_, index) => `#a${index} = :a${index}`).join(' AND '),
    ExpressionAttributeNames: Object.fromEntries(scalars.map(([name], index) => [`#a${index}`, name])),
    ExpressionAttributeValues: Object.fromEntries(scalars.map(([, value], index) => [`:a${index}`, value])),
  };
}

/**
 * Format 2 listed the names of a visitor's saves, or profiles, in one item, and what that list lacks cannot be reached.
 * So the backup's list is merged into the table's. Returns null if it adds nothing.
 */
function mergeNameLists(present: StoredItem, backedUp: StoredItem): StoredItem | null {
  const entries = present.entries?.L ?? [];
  const listed = new Set(entries.map((entry) => entry.M?.sk?.S));
  const missing = backedUp.entries?.L?.filter((entry) => !listed.has(entry.M?.sk?.S)) ?? [];
  return missing.length > 0 ? { ...present, entries: { L: [...entries, ...missing] } } : null;
}

/** Returns the item that should replace `present`, or null if `present` should stay. */
function replacementOf(present: StoredItem, backedUp: StoredItem): StoredItem | null {
  if (present.sk?.S?.endsWith('!names')) return mergeNameLists(present, backedUp);
  return isNewerCopy(unmarshall(backedUp), unmarshall(present)) ? backedUp : null;
}

async function copyInTable({ db, name }: GamesTable, { pk, sk }: StoredItem): Promise<StoredItem | undefined> {
  return (await db.getItem({ TableName: name, Key: { pk, sk } as StoredItem, ConsistentRead: true })).Item;
}

async function putIf({ db, name }: GamesTable, Item: StoredItem, condition: Condition): Promise<boolean> {
  try {
    await db.putItem({ TableName: name, Item, ...condition });
    return true;
  } catch (error) {
    if (isNamed(error, 'ConditionalCheckFailedException')) return false;
    throw error;
  }
}

/** Adds the item, or replaces an older copy. If a player changes or deletes that copy meanwhile, it starts again. */
export async function putBack(table: GamesTable, item: StoredItem): Promise<'restored' | 'present'> {
  while (!(await putIf(table, item, IF_MISSING))) {
    const present = await copyInTable(table, item);
    if (!present) continue;
    const replacement = replacementOf(present, item);
    if (!replacement) return 'present';
    if (await putIf(table, replacement, ifUnchanged(present))) break;
  }
  return 'restored';
}
