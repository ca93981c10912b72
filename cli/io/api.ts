/** A client of the games API and its WebSocket, for `smoke` and the tests. */
import { randomBytes } from 'node:crypto';
import { on, once } from 'node:events';
import { WebSocket } from 'ws';
import type { Push, Subscribe } from '../../functions/live/messages.ts';
import { API_PATH, LIVE_STAGE } from '../../functions/site.ts';

/** Like `fetch`, but given a path on the site. */
export type SiteFetch = (path: string, init: RequestInit) => Response | Promise<Response>;

export interface Answer<Body> {
  status: number;
  headers: Headers;
  /** The body is parsed if it is JSON, and is text otherwise. */
  body: Body;
}

export interface ApiClient {
  key: string | null;
  /** Returns the answer, whatever its status. A `body` that is a string is sent as it is, and any other as JSON. */
  call<Body>(method: string, path: string, body?: unknown, headers?: Record<string, string>): Promise<Answer<Body>>;
  /** Returns the body of a successful answer, and throws for any other. */
  request<Body>(method: string, path: string, body?: unknown): Promise<Body>;
}

export function unexpectedAnswer(request: string, status: number, body: unknown): Error {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  return new Error(`${request} answered ${status} ${text.slice(0, 200)}`);
}

/** Calls the API as the visitor with this `key`: a new one by default, and nobody if it is null. */
export function apiClient(send: SiteFetch, key: string | null = randomBytes(24).toString('base64url')): ApiClient {
  const call: ApiClient['call'] = async (method, path, body, headers) => {
    const answer = await send(API_PATH + path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' ? body : (JSON.stringify(body) ?? null),
    });
    const text = await answer.text();
    const isJson = answer.headers.get('content-type')?.includes('json');
    return { status: answer.status, headers: answer.headers, body: isJson ? JSON.parse(text) : text };
  };
  async function request<Body>(method: string, path: string, body?: unknown): Promise<Body> {
    const answer = await call<Body>(method, path, body);
    if (answer.status >= 300) throw unexpectedAnswer(`${method} ${API_PATH}${path}`, answer.status, answer.body);
    return answer.body;
  }
  return { key, call, request };
}

export interface Subscription {
  /** Sends a subscription, as a page does when it connects and at each heartbeat. Returns the push that answers it. */
  subscribe(): Promise<Push>;
  nextPush(): Promise<Push>;
  close(): void;
}

/** Opens a WebSocket for a match. With a `key` it is a player's, and without one a watcher's. */
export async function connect(
  site: string | URL,
  subscription: Omit<Subscribe, 'action'>,
  signal?: AbortSignal,
): Promise<Subscription> {
  // An error reaches whoever is waiting. This listener keeps one that comes later from ending the process.
  const socket = new WebSocket(new URL(`/${LIVE_STAGE}`, site)).on('error', () => {});
  signal?.addEventListener('abort', () => socket.terminate());
  await once(socket, 'open', { signal });
  const messages = on(socket, 'message', { signal });
  const nextPush = async (): Promise<Push> => JSON.parse(String((await messages.next()).value[0]));
  return {
    subscribe() {
      socket.send(JSON.stringify({ action: 'subscribe', ...subscription } satisfies Subscribe));
      return nextPush();
    },
    nextPush,
    close: () => socket.terminate(),
  };
}
