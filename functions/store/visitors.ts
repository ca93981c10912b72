import type { Key, Table } from '../aws/table.ts';
import { type Visitor, visitorPartition } from './ids.ts';

function keyOf(visitor: Visitor): Key {
  return { pk: visitorPartition(visitor), sk: 'deleted' };
}

/**
 * Keeps a tombstone for each visitor who has deleted all their data. It never expires, because one of their other
 * devices may come back online at any time.
 */
export class Visitors {
  constructor(private readonly table: Table) {}

  async markDeleted(visitor: Visitor): Promise<void> {
    await this.table.put(keyOf(visitor));
  }

  async isDeleted(visitor: Visitor): Promise<boolean> {
    return (await this.table.get(keyOf(visitor))) !== null;
  }
}
