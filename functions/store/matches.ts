/** Reads and writes matches in the games table. A match is one item. */

import { ID_PATTERN } from '../../core/ids.ts';
import { MATCH_IDLE_DAYS } from '../../core/limits.ts';
import { type MatchState, newMatch } from '../../core/match/match.ts';
import type { Seat } from '../../core/profile.ts';
import { DAY_SECONDS } from '../../core/time.ts';
import type { Condition, Key, Table } from '../aws/table.ts';
import { SEAT_INDEXES } from '../tables.ts';
import { WriteConflict } from './conflict.ts';
import { type Visitor, visitorPartition } from './ids.ts';
import { type ListPage, PAGE_SIZE, toPage } from './page.ts';

/** The fields of a match that a caller sets. The store fills in the other fields of `StoredMatch`. */
export interface MatchContent {
  state: MatchState;
  /** The visitor in each seat. A match at one screen uses only `seat0`, which is cleared when the match is deleted. */
  seat0?: Visitor | undefined;
  seat1?: Visitor | undefined;
  /** Seats whose players have removed the match from their data. */
  left: Seat[];
}

export interface StoredMatch extends MatchContent {
  id: string;
  version: number;
  /** The ids of the latest writes, by which a retry is recognised. Each is `WRITE` or `DEVICE.WRITE`. */
  writes: string[];
  updatedAt: string;
  /** The sort key of the two indexes that list a visitor's matches. */
  recency: string;
  /** DynamoDB's time to live, in seconds since 1970. */
  expires: number;
}

const MAX_WRITE_IDS = 8;

export function matchPartition(id: string): string {
  return `match#${id}`;
}

function keyOf(id: string): Key {
  return { pk: matchPartition(id), sk: 'match' };
}

function stillAt({ version }: StoredMatch): Condition {
  return { ConditionExpression: 'version = :version', ExpressionAttributeValues: { ':version': version } };
}

export function seatIn({ seat0, seat1 }: MatchContent, visitor: Visitor | null): Seat | null {
  if (visitor === null) return null;
  return seat0 === visitor ? 0 : seat1 === visitor ? 1 : null;
}

/** DynamoDB keeps serving an item for days after its time to live. */
export function isUnexpired({ expires }: { expires: number }): boolean {
  return expires > Date.now() / 1000;
}

export function hasWrite({ writes }: StoredMatch, writeId: string): boolean {
  return writes.some((each) => each.endsWith(writeId));
}

/** Gives a match of format 1 or 2 the defaults of the fields that it lacks, and drops the obsolete `profileSource`. */
function upgraded(match: StoredMatch): StoredMatch {
  const { profileSource: _, ...state } = match.state as MatchState & { profileSource?: unknown };
  return { ...match, state: { ...newMatch(state), ...state } };
}

export class Matches {
  constructor(
    private readonly table: Table,
    private readonly idleDays = MATCH_IDLE_DAYS,
  ) {}

  async get(id: string): Promise<StoredMatch | null> {
    const match = ID_PATTERN.test(id) ? await this.table.get<StoredMatch>(keyOf(id)) : null;
    return match && isUnexpired(match) ? upgraded(match) : null;
  }

  /** Throws a `WriteConflict` if the id is in use. The id of an expired match is free again. */
  async create(id: string, content: MatchContent): Promise<StoredMatch> {
    const match = this.#withTimes({ id, version: 1, writes: [] }, content);
    const isFree = {
      ConditionExpression: 'attribute_not_exists(pk) OR expires <= :now',
      ExpressionAttributeValues: { ':now': Date.now() / 1000 },
    };
    if (await this.table.put({ ...keyOf(id), ...match }, isFree)) return match;
    throw new WriteConflict();
  }

  /**
   * Notes a visitor's new match in the visitor's own partition, for a day. The indexes are eventually consistent, so
   * deleting all of a visitor's data would otherwise miss a match that was started a moment before.
   */
  async noteAsNew(visitor: Visitor, id: string): Promise<void> {
    const expires = Math.floor(Date.now() / 1000) + DAY_SECONDS;
    await this.table.put({ pk: visitorPartition(visitor), sk: matchPartition(id), id, expires });
  }

  async notedAsNew(visitor: Visitor): Promise<string[]> {
    const notes = await this.table.query<{ id: string }>({
      KeyConditionExpression: 'pk = :pk AND begins_with(sk, :prefix)',
      ExpressionAttributeValues: { ':pk': visitorPartition(visitor), ':prefix': matchPartition('') },
    });
    return notes.map(({ id }) => id);
  }

  async deleteNote(visitor: Visitor, id: string): Promise<void> {
    await this.table.delete({ pk: visitorPartition(visitor), sk: matchPartition(id) });
  }

  /**
   * Writes a change to the match `old`. Throws a `WriteConflict` if another request has written since `old` was read.
   */
  async replace(
    old: StoredMatch,
    change: Partial<MatchContent>,
    writeId: string,
    device?: string,
  ): Promise<StoredMatch> {
    // A device sends one request at a time, so only its latest request can be retried, and its earlier ids are dropped.
    // That way a busy device cannot fill the list and evict the id of another device, whose answer was lost and which
    // may not retry for a week.
    const others = old.writes.filter((each) => !device || !each.startsWith(`${device}.`));
    const writes = [...others, device ? `${device}.${writeId}` : writeId].slice(-MAX_WRITE_IDS);
    const match = this.#withTimes({ id: old.id, version: old.version + 1, writes }, { ...old, ...change });
    if (await this.table.put({ ...keyOf(old.id), ...match }, stillAt(old))) return match;
    // If DynamoDB's answer was lost, the SDK has retried, and the condition has failed against this very write.
    const current = await this.get(old.id);
    if (current && hasWrite(current, writeId)) return current;
    throw new WriteConflict();
  }

  /** Throws a `WriteConflict` if another request has written since `match` was read. */
  async delete(match: StoredMatch): Promise<void> {
    if (!(await this.table.delete(keyOf(match.id), stillAt(match)))) throw new WriteConflict();
  }

  /**
   * Lists a visitor's matches, most recently played first. The list lags writes by a moment. A page may be short,
   * because expired matches are left out. The default cursor, `~`, sorts after every date.
   */
  async list(visitor: Visitor, cursor = '~'): Promise<ListPage<StoredMatch>> {
    const bySeat = SEAT_INDEXES.map(({ name, key }) =>
      this.table.query<StoredMatch>(
        {
          IndexName: name,
          KeyConditionExpression: `${key} = :visitor AND recency < :cursor`,
          ExpressionAttributeValues: { ':visitor': visitor, ':cursor': cursor },
          ScanIndexForward: false,
        },
        PAGE_SIZE + 1,
      ),
    );
    const found = (await Promise.all(bySeat)).flat().sort((a, b) => (a.recency < b.recency ? 1 : -1));
    const page = toPage(found, ({ recency }) => recency);
    // A match that is being played can show twice while its index entry moves.
    const isFirst = (match: StoredMatch): boolean => found.find(({ id }) => id === match.id) === match;
    return { ...page, items: page.items.filter((match) => isUnexpired(match) && isFirst(match)).map(upgraded) };
  }

  #withTimes(
    head: Pick<StoredMatch, 'id' | 'version' | 'writes'>,
    { state, seat0, seat1, left }: MatchContent,
  ): StoredMatch {
    const updatedAt = new Date().toISOString();
    const expires = Math.floor(Date.now() / 1000 + this.idleDays * DAY_SECONDS);
    return { ...head, state, seat0, seat1, left, updatedAt, recency: `${updatedAt}_${head.id}`, expires };
  }
}
