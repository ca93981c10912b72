import {
  ApiGatewayManagementApiClient,
  type ApiGatewayManagementApiClientConfig,
  PostToConnectionCommand,
} from '@aws-sdk/client-apigatewaymanagementapi';
import { matchView } from '../api/view.ts';
import type { Log } from '../aws/runtime.ts';
import { statusOf, timeouts } from '../aws/runtime.ts';
import type { Table } from '../aws/table.ts';
import { Connections } from '../store/connections.ts';
import type { StoredMatch } from '../store/matches.ts';
import type { Push } from './messages.ts';

export function pushOf(match: StoredMatch): Push {
  return { type: 'match', match: matchView(match, null) };
}

/**
 * Pushes changes to the pages that subscribe to a match. A page catches up by itself, so a failed push is only logged.
 */
export class Pusher {
  readonly connections: Connections;
  readonly #client: ApiGatewayManagementApiClient;

  constructor(
    table: Table,
    config: ApiGatewayManagementApiClientConfig,
    private readonly log: Log,
  ) {
    this.connections = new Connections(table);
    this.#client = new ApiGatewayManagementApiClient({ ...timeouts(1000), maxAttempts: 2, ...config });
  }

  announce(match: StoredMatch): Promise<void> {
    return this.#sendToAll(match.id, pushOf(match));
  }

  announceDeletion(matchId: string): Promise<void> {
    return this.#sendToAll(matchId, { type: 'refused', reason: 'not-found' });
  }

  async #sendToAll(matchId: string, push: Push): Promise<void> {
    await this.#logFailure(async () => {
      const connections = await this.connections.list(matchId);
      await Promise.all(connections.map(({ id }) => this.send(matchId, id, push)));
    });
  }

  /** If the connection turns out to be closed, it is removed from the match. */
  async send(matchId: string | null, connectionId: string, push: Push): Promise<void> {
    await this.#logFailure(async () => {
      try {
        await this.#client.send(
          new PostToConnectionCommand({ ConnectionId: connectionId, Data: JSON.stringify(push) }),
        );
      } catch (error) {
        if (statusOf(error) !== 410) throw error;
        if (matchId) await this.connections.remove(matchId, connectionId);
      }
    });
  }

  destroy(): void {
    this.#client.destroy();
  }

  async #logFailure(work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => this.log.warn('A push failed', { error }));
  }
}
