import type { Seat } from '../../core/profile.ts';
import type { Key, Table } from '../aws/table.ts';
import { isUnexpired, matchPartition } from './matches.ts';

export interface Connection {
  id: string;
  /** Null for a watcher. */
  seat: Seat | null;
  since: number;
  expires: number;
}

/** API Gateway closes a WebSocket after two hours. */
const LIFE_SECONDS = 2 * 3600 + 300;
const PREFIX = 'connection#';

function keyOf(matchId: string, id: string): Key {
  return { pk: matchPartition(matchId), sk: PREFIX + id };
}

/** The WebSocket connections that are subscribed to each match. */
export class Connections {
  constructor(private readonly table: Table) {}

  async add(matchId: string, id: string, seat: Seat | null): Promise<void> {
    const since = Date.now();
    const connection: Connection = { id, seat, since, expires: Math.floor(since / 1000) + LIFE_SECONDS };
    await this.table.put({ ...keyOf(matchId, id), ...connection });
  }

  async remove(matchId: string, id: string): Promise<void> {
    await this.table.delete(keyOf(matchId, id));
  }

  /** Oldest first. */
  async list(matchId: string): Promise<Connection[]> {
    const found = await this.table.query<Connection>({
      KeyConditionExpression: 'pk = :pk AND begins_with(sk, :prefix)',
      ExpressionAttributeValues: { ':pk': matchPartition(matchId), ':prefix': PREFIX },
    });
    return found.filter(isUnexpired).sort((a, b) => a.since - b.since);
  }
}
