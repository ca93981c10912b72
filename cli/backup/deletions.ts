/** A restore must not bring back the names of someone who has deleted everything since the backup was made. */
import { paginateScan } from '@aws-sdk/client-dynamodb';
import { visitorPartition } from '../../functions/store/ids.ts';
import type { StoredItem } from './file.ts';
import type { GamesTable } from './table.ts';

/** A visitor who deletes everything leaves an item with this sort key in their partition, as a tombstone. */
const TOMBSTONE = 'deleted';

export function isTombstone({ sk }: StoredItem): boolean {
  return sk?.S === TOMBSTONE;
}

/** Returns the partition keys of all visitors who have a tombstone in the table. */
export async function deletionsIn({ db, name }: GamesTable): Promise<Set<string>> {
  const scan = {
    TableName: name,
    FilterExpression: 'sk = :tombstone',
    ExpressionAttributeValues: { ':tombstone': { S: TOMBSTONE } },
    ConsistentRead: true,
  };
  const partitions = new Set<string>();
  for await (const { Items = [] } of paginateScan({ client: db }, scan))
    for (const { pk } of Items) partitions.add(pk?.S ?? '');
  return partitions;
}

/** Whether an item is in one of these visitors' partitions, or is a match in which one of them has a seat. */
export function belongsToAny({ pk, seat0, seat1 }: StoredItem, partitions: Set<string>): boolean {
  const players = [seat0, seat1].flatMap((seat) => (seat?.S ? visitorPartition(seat.S) : []));
  return [pk?.S ?? '', ...players].some((partition) => partitions.has(partition));
}
