import { ID_PATTERN } from '../../core/ids.ts';
import { MATCH_IDLE_DAYS } from '../../core/limits.ts';
import { type MatchState, newMatch } from '../../core/match/match.ts';
import type { Seat } from '../../core/profile.ts';
import type { Condition, Key, Table } from '../aws/table.ts';
import { SEAT_INDEXES } from '../tables.ts';
import { type Visitor, visitorPartition } from './ids.ts';
import { type ListPage, PAGE_SIZE, toPage } from './page.ts';

/** What a write decides. */
export interface MatchContent {
  state: MatchState;
  /** A match at one screen has only the first, and neither once it is deleted. */
  seat0?: Visitor | undefined;
  seat1?: Visitor | undefined;
  /** Seats whose players have removed the match from their data. */
  left: Seat[];
}

export interface StoredMatch extends MatchContent {
  id: string;
  version: number;
  /** The ids of the latest writes, by which a repeated one is known. */
  writes: string[];
  updatedAt: string;
  /** The sort key of the indexes. */
  recency: string;
  expires: number;
}

const MAX_WRITE_IDS = 8;
const DAY_SECONDS = 86_400;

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

/** A match of format 1 or 2 lacks the fields that were added since, and has one that is no longer used. */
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

  /** Null if the id is in use. An expired match gives up its id. */
  async create(id: string, content: MatchContent): Promise<StoredMatch | null> {
    const match = this.#withTimes({ id, version: 1, writes: [] }, content);
    const isFree = {
      ConditionExpression: 'attribute_not_exists(pk) OR expires <= :now',
      ExpressionAttributeValues: { ':now': Date.now() / 1000 },
    };
    return (await this.table.put({ ...keyOf(id), ...match }, isFree)) ? match : null;
  }

  /** The indexes lag, so a visitor's new match is also noted for a day where a consistent read finds it. */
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

  /** The match as it now stands, or null if someone else wrote first. */
  async replace(
    old: StoredMatch,
    change: Partial<MatchContent>,
    writeId: string,
    device?: string,
  ): Promise<StoredMatch | null> {
    // A device sends one request at a time, so only its latest can come again. Keeping no other of its ids means
    // that one busy device cannot push out the id that another, whose answer was lost, will repeat next week.
    const others = old.writes.filter((each) => !device || !each.startsWith(`${device}.`));
    const writes = [...others, device ? `${device}.${writeId}` : writeId].slice(-MAX_WRITE_IDS);
    const match = this.#withTimes({ id: old.id, version: old.version + 1, writes }, { ...old, ...change });
    if (await this.table.put({ ...keyOf(old.id), ...match }, stillAt(old))) return match;
    // When an answer is lost, the SDK's retry fails its condition against our own write.
    const current = await this.get(old.id);
    return current && hasWrite(current, writeId) ? current : null;
  }

  delete(match: StoredMatch): Promise<boolean> {
    return this.table.delete(keyOf(match.id), stillAt(match));
  }

  /** Latest played first. The indexes lag writes by a moment, and pages can be short of expired matches. */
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
