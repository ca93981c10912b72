/**
 * Reads and writes a visitor's saves or stored profiles. Each is one table item, whose key stays the same when it is
 * renamed, and which never expires.
 */
import pMap from 'p-map';
import type { Watermark } from '../../core/match/tally.ts';
import { freeName } from '../../core/names.ts';
import type { Condition, Table } from '../aws/table.ts';
import { WriteConflict } from './conflict.ts';
import { idFor, type Visitor, visitorPartition } from './ids.ts';

export interface NamedItem<Content> {
  uid: string;
  name: string;
  /** When the item got its name. Of two items with the same name, the earlier keeps it. */
  namedAt: string;
  content: Content;
  /** Changes whenever the content does, as does `updatedAt`. */
  revision: string;
  updatedAt: string;
  /** The id of the last request that created or replaced the item, by which a retry of that request is recognised. */
  storedBy: string;
  /** For a profile: how many of each match's games it has counted. See `core/match/tally.ts`. */
  counted?: Watermark[] | undefined;
  /**
   * For a profile: the games that were added by `POST /profiles/{id}/games`, as each device's highest sequence number
   * and the latest request ids.
   */
  added?: { devices: { id: string; sequence: number }[]; requests: string[] } | undefined;
  /** The table's sort key, and a count of the writes. Both are missing from an item that has not been stored yet. */
  sk?: string;
  version?: number;
}

/**
 * A table item of any format. Format 1 kept an item's name in its sort key, and had no uid. Format 2 kept all the names
 * and uids in the `entries` of one further table item.
 */
type Row<Content> = Pick<NamedItem<Content>, 'content' | 'revision' | 'updatedAt'> &
  Partial<NamedItem<Content>> & { sk: string; entries?: { name: string; uid: string; sk: string }[] };

function isUnchanged({ revision, version = 0 }: NamedItem<unknown>): Condition {
  return {
    ConditionExpression: 'revision = :revision AND (attribute_not_exists(version) OR version = :version)',
    ExpressionAttributeValues: { ':revision': revision, ':version': version },
  };
}

export function compareNames(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

/**
 * Resolves conflicts between names, as the items are read. The item that got a name first keeps it, and the next is
 * shown as `NAME (2)`.
 */
export function withUniqueNames<Content>(items: NamedItem<Content>[]): NamedItem<Content>[] {
  const wanted = new Set(items.map(({ name }) => name));
  const given = new Set<string>();
  const isTaken = (name: string): boolean => given.has(name) || wanted.has(name);
  const named = items
    .toSorted((a, b) => compareNames(a.namedAt + a.uid, b.namedAt + b.uid))
    .map((item) => {
      const name = given.has(item.name) ? freeName(item.name, isTaken) : item.name;
      given.add(name);
      return { ...item, name };
    });
  return named.sort((a, b) => compareNames(a.name, b.name));
}

export class NamedItems<Content> {
  constructor(
    private readonly table: Table,
    readonly kind: 'save' | 'profile',
  ) {}

  /** Returns the items with their stored names, which may not be unique. */
  async list(visitor: Visitor): Promise<NamedItem<Content>[]> {
    const rows = await this.#query(visitor);
    const entriesOfFormat2 = rows.find(({ entries }) => entries)?.entries;
    const prefixOfFormat1 = `${this.kind}#`;
    function identify(row: Row<Content>): { name?: string; uid?: string } {
      if (row.namedAt) return row;
      const entry = entriesOfFormat2?.find(({ sk }) => sk === row.sk);
      if (entry) return entry;
      const isFormat1 = row.sk.startsWith(prefixOfFormat1);
      return isFormat1 ? { name: row.sk.slice(prefixOfFormat1.length), uid: idFor(visitor, row.sk) } : row;
    }
    return rows.flatMap((row) => {
      const { name, uid } = identify(row);
      // Format 2 wrote an item first and its name afterwards. An item with no name is from a request that failed in
      // between.
      return name && uid ? [{ namedAt: row.updatedAt, storedBy: row.revision, ...row, name, uid }] : [];
    });
  }

  /**
   * Creates an item, or replaces `old`, and returns the item as stored. Throws a `WriteConflict` if a new item already
   * exists, or if `old` has changed since it was read.
   */
  async write(visitor: Visitor, item: NamedItem<Content>, old?: NamedItem<Content>): Promise<NamedItem<Content>> {
    const stored = { ...item, sk: old?.sk ?? `${this.kind}@${item.uid}`, version: (old?.version ?? 0) + 1 };
    const condition = old ? isUnchanged(old) : { ConditionExpression: 'attribute_not_exists(pk)' };
    if (await this.table.put({ ...stored, pk: visitorPartition(visitor) }, condition)) return stored;
    throw new WriteConflict();
  }

  /** Throws a `WriteConflict` if the item has changed since it was read. */
  async delete(visitor: Visitor, item: NamedItem<Content>): Promise<void> {
    const key = { pk: visitorPartition(visitor), sk: item.sk ?? '' };
    if (!(await this.table.delete(key, isUnchanged(item)))) throw new WriteConflict();
  }

  /** Deletes the visitor's items, whatever their format, and returns how many there were. */
  async deleteAll(visitor: Visitor): Promise<number> {
    const rows = await this.#query(visitor, { ProjectionExpression: 'sk' });
    await pMap(rows, ({ sk }) => this.table.delete({ pk: visitorPartition(visitor), sk }), { concurrency: 20 });
    return rows.length;
  }

  #query(visitor: Visitor, options = {}): Promise<Row<Content>[]> {
    return this.table.query({
      KeyConditionExpression: 'pk = :pk AND begins_with(sk, :prefix)',
      ExpressionAttributeValues: { ':pk': visitorPartition(visitor), ':prefix': this.kind },
      ...options,
    });
  }
}
