import type { APIGatewayProxyWebsocketEventV2 } from 'aws-lambda';
import { z } from 'zod';
import { MAX_CONNECTIONS_PER_PLAYER, MAX_WATCHERS } from '../../core/limits.ts';
import type { Seat } from '../../core/profile.ts';
import type { Table } from '../aws/table.ts';
import type { Connection } from '../store/connections.ts';
import { KEY_PATTERN, visitorOf } from '../store/ids.ts';
import { Matches, type StoredMatch, seatIn } from '../store/matches.ts';
import type { Subscribe } from './messages.ts';
import { type Pusher, pushOf } from './pusher.ts';

export type LiveHandler = (event: APIGatewayProxyWebsocketEventV2) => Promise<{ statusCode: number }>;

const Message = z.object({
  action: z.literal('subscribe'),
  match: z.string(),
  key: z.string().regex(KEY_PATTERN).exactOptional(),
});

function parse(body = ''): Subscribe | null {
  try {
    return Message.parse(JSON.parse(body));
  } catch {
    return null;
  }
}

/**
 * Handles the WebSocket's events. A page subscribes by sending a message, and not while connecting, because nothing can
 * be posted to a connection during `$connect`, and because a key must not be in a URL. `$connect` is routed here only
 * so that it can have its own throttle, and is always accepted. A closed connection is removed when a push to it fails.
 */
export function createLiveHandler(table: Table, pusher: Pusher): LiveHandler {
  const matches = new Matches(table);
  const { connections } = pusher;

  async function refuseAsFull(matchId: string, connectionId: string): Promise<void> {
    await connections.remove(matchId, connectionId);
    await pusher.send(null, connectionId, { type: 'refused', reason: 'full' });
  }

  /**
   * Stores a connection within the limits, and returns whether it was admitted. A player's new connection evicts their
   * oldest. A watcher beyond the limit is refused.
   */
  async function admit(match: StoredMatch, connectionId: string, seat: Seat | null): Promise<boolean> {
    const peers = async (): Promise<Connection[]> =>
      (await connections.list(match.id)).filter((each) => each.seat === seat);
    const before = await peers();
    if (before.some(({ id }) => id === connectionId)) return true;
    // Some of the watchers may have gone. Pushing to all of them finds the closed connections and removes them.
    if (seat === null && before.length >= MAX_WATCHERS) await pusher.announce(match);

    await connections.add(match.id, connectionId, seat);
    const after = await peers();
    const surplus = seat === null ? after.slice(MAX_WATCHERS) : after.slice(0, -MAX_CONNECTIONS_PER_PLAYER);
    await Promise.all(surplus.map(({ id }) => refuseAsFull(match.id, id)));
    return !surplus.some(({ id }) => id === connectionId);
  }

  async function subscribe(connectionId: string, message: Subscribe | null): Promise<void> {
    const match = message && (await matches.get(message.match));
    if (!match?.state.online) {
      return pusher.send(null, connectionId, { type: 'refused', reason: message ? 'not-found' : 'malformed' });
    }
    if (!(await admit(match, connectionId, seatIn(match, message?.key ? visitorOf(message.key) : null)))) return;
    // Read again: a move made while the connection was being stored was not pushed to it.
    await pusher.send(match.id, connectionId, pushOf((await matches.get(match.id)) ?? match));
  }

  return async ({ requestContext, body }) => {
    if (requestContext.eventType === 'MESSAGE') await subscribe(requestContext.connectionId, parse(body));
    return { statusCode: 200 };
  };
}
