/** A visitor's saves, or their stored profiles. Each is one table item, which never moves and never expires. */
import pMap from 'p-map';
import type { Watermark } from '../../core/match/tally.ts';
import { freeName } from '../../core/names.ts';
import type { Condition, Table } from '../aws/table.ts';
import { idFor, type Visitor, visitorPartition } from './ids.ts';

export interface NamedItem<Content> {
  uid: string;
  name: string;
  namedAt: string;
  content: Content;
  /** Changes whenever the content does, as does `updatedAt`. */
  revision: string;
  updatedAt: string;
  /** The id of the request that last stored it whole, by which a repeat is known. */
  storedBy: string;
  /** Which games a profile has been given by matches. */
  counted?: Watermark[] | undefined;
  /** Which games it has been given by programs: each device's highest sequence number, and the latest requests. */
  added?: { devices: { id: string; sequence: number }[]; requests: string[] } | undefined;
  /** The table's sort key, and a count of the writes. Both are missing until it is stored. */
  sk?: string;
  version?: number;
}

/** Formats 1 and 2 kept the name and the uid outside the item. `entries` is in format 2's list of names. */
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

/** The one place where a clash of names is settled: whichever had the name first keeps it, and the next is `NAME (2)`. */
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

  /** As they are stored, so two may have one name. */
  async list(visitor: Visitor): Promise<NamedItem<Content>[]> {
    const rows = await this.#query(visitor);
    const namesOfFormat2 = rows.find(({ entries }) => entries)?.entries;
    return rows.flatMap((row) => {
      const { sk, revision } = row;
      const inFormat1 = sk.startsWith(`${this.kind}#`) && {
        name: sk.slice(this.kind.length + 1),
        uid: idFor(visitor, sk),
      };
      const inFormat2 = namesOfFormat2?.find((entry) => entry.sk === sk);
      const { name, uid } = row.namedAt ? row : inFormat2 || inFormat1 || row;
      // Format 2 stored an item before its name, so one with no name was never stored in full.
      return name && uid ? [{ namedAt: row.updatedAt, storedBy: revision, ...row, name, uid }] : [];
    });
  }

  /** Gives the item as stored, or null if it has changed since `old` was read. With no `old`, it must be new. */
  async write(
    visitor: Visitor,
    item: NamedItem<Content>,
    old?: NamedItem<Content>,
  ): Promise<NamedItem<Content> | null> {
    const stored = { ...item, sk: old?.sk ?? `${this.kind}@${item.uid}`, version: (old?.version ?? 0) + 1 };
    const condition = old ? isUnchanged(old) : { ConditionExpression: 'attribute_not_exists(pk)' };
    return (await this.table.put({ ...stored, pk: visitorPartition(visitor) }, condition)) ? stored : null;
  }

  /** False if it has changed since it was read. */
  delete(visitor: Visitor, item: NamedItem<Content>): Promise<boolean> {
    return this.table.delete({ pk: visitorPartition(visitor), sk: item.sk ?? '' }, isUnchanged(item));
  }

  /** Those of any format. False if there was nothing to delete. */
  async deleteAll(visitor: Visitor): Promise<boolean> {
    const rows = await this.#query(visitor, { ProjectionExpression: 'sk' });
    await pMap(rows, ({ sk }) => this.table.delete({ pk: visitorPartition(visitor), sk }), { concurrency: 20 });
    return rows.length > 0;
  }

  #query(visitor: Visitor, options = {}): Promise<Row<Content>[]> {
    return this.table.query({
      KeyConditionExpression: 'pk = :pk AND begins_with(sk, :prefix)',
      ExpressionAttributeValues: { ':pk': visitorPartition(visitor), ':prefix': this.kind },
      ...options,
    });
  }
}
