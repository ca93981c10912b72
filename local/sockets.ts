import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import type { LiveHandler } from '../functions/live/subscriber.ts';
import { socketMessageEvent } from './events.ts';
import { type RequestHandler, readBody } from './http.ts';

const MAX_MESSAGE_BYTES = 128 * 1024;
const IDLE_MS = 10 * 60_000;

/**
 * Stands in for API Gateway's WebSocket API, and for the management endpoint through which the functions push to it.
 */
export class Sockets {
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  readonly #open = new Map<string, WebSocket>();

  readonly endpoint: RequestHandler = async (request, response) => {
    const id = /\/(?:@|%40)connections\/([^/?]+)/.exec(request.url ?? '')?.[1] ?? '';
    const socket = this.#open.get(decodeURIComponent(id));
    const data = await readBody(request, MAX_MESSAGE_BYTES);
    if (request.method !== 'POST') return response.writeHead(405).end();
    if (!data) return response.writeHead(413, { 'x-amzn-errortype': 'PayloadTooLargeException' }).end('{}');
    if (!socket) return response.writeHead(410, { 'x-amzn-errortype': 'GoneException' }).end('{}');
    socket.send(data.toString());
    return response.end();
  };

  accept(request: IncomingMessage, stream: Duplex, head: Buffer, handler: LiveHandler): void {
    this.#server.handleUpgrade(request, stream, head, (socket) => {
      const id = `${randomBytes(11).toString('base64url')}=`;
      const idle = setTimeout(() => socket.close(1001, 'Going away'), IDLE_MS).unref();
      this.#open.set(id, socket);
      socket.on('message', (data) => {
        idle.refresh();
        handler(socketMessageEvent(id, String(data))).catch(() => socket.send('{"message":"Internal server error"}'));
      });
      socket.on('error', () => socket.terminate());
      socket.on('close', () => {
        clearTimeout(idle);
        this.#open.delete(id);
      });
    });
  }

  async close(): Promise<void> {
    for (const socket of this.#open.values()) socket.terminate();
  }
}
