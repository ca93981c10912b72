import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorCode } from '../core/error-code.ts';
import { StartError } from './errors.ts';
import { isEveryNetwork, urlOf } from './network.ts';

export const HOST = '127.0.0.1';

export type RequestHandler = (request: IncomingMessage, response: ServerResponse) => unknown;

export interface Service {
  url: string;
  close(): Promise<void>;
}

export function isLoopbackHost(host: string): boolean {
  return /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host);
}

/**
 * Guards against DNS rebinding, in which a web page points its own host name at 127.0.0.1 to reach a local server. Its
 * requests still carry that name in `Host`.
 */
export function hasLoopbackHost({ headers }: IncomingMessage): boolean {
  return isLoopbackHost(headers.host ?? '');
}

/**
 * Tells an AWS client from a web page. A client sends an `Authorization` header with every request. A browser lets a
 * page send that header only after a CORS preflight request, which we refuse. The signature itself is not verified.
 */
export function isFromAwsClient(request: IncomingMessage): boolean {
  const { origin, authorization = '' } = request.headers;
  return hasLoopbackHost(request) && origin === undefined && authorization.startsWith('AWS4-');
}

export function serverFor(handler: RequestHandler): Server {
  // Uploads may take long, and a client must not find that an idle connection closed under it.
  return createServer({ requestTimeout: 0, keepAliveTimeout: 120_000 }, async (request, response) => {
    try {
      await handler(request, response);
    } catch {
      response.destroy();
    }
  });
}

export async function listen(server: Server, port = 0, host = HOST): Promise<Service> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const anotherPort = 'Choose another with --port, or any free one with --port 0.';
    const message = {
      EADDRINUSE: `Port ${port} is taken by another program. ${anotherPort}`,
      EACCES: `Port ${port} needs more rights than you have. ${anotherPort}`,
      EADDRNOTAVAIL: `This machine does not have the address ${host}. --host alone uses all that it has.`,
    }[errorCode(error)];
    throw message ? new StartError(message) : error;
  }
  return {
    url: urlOf(isEveryNetwork(host) ? HOST : host, (server.address() as AddressInfo).port),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/**
 * Serves AWS clients on a free port. Any user of the machine can connect to a port, so the returned address ends in a
 * secret, as in `http://127.0.0.1:41234/SECRET`, and a request without it is refused. `handler` does not see the secret.
 */
export async function listenPrivately(handler: RequestHandler): Promise<Service> {
  const secretPath = `/${randomBytes(16).toString('hex')}`;
  const { url, close } = await listen(
    serverFor((request, response) => {
      if (!request.url?.startsWith(secretPath) || !isFromAwsClient(request)) return response.writeHead(403).end();
      request.url = request.url.slice(secretPath.length);
      return handler(request, response);
    }),
  );
  return { url: url + secretPath, close };
}

/** Reads a whole body. If it is longer than `maxBytes`, the rest is read and dropped, and the result is null. */
export async function readBody(body: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size <= maxBytes) chunks.push(chunk);
  }
  return size > maxBytes ? null : Buffer.concat(chunks);
}
