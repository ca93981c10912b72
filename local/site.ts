/** Stands in for CloudFront. It serves the site's files, with `/api/*` and the WebSocket on the same origin. */
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import sirv from 'sirv';
import { MAX_UPLOAD_BYTES } from '../core/limits.ts';
import type { LiveHandler } from '../functions/live/subscriber.ts';
import {
  API_PATH,
  ASSET_CACHING,
  ASSETS_FOLDER,
  LIVE_STAGE,
  PAGE_CACHING,
  SECURITY_HEADERS,
} from '../functions/site.ts';
import { httpEvent } from './events.ts';
import { type Hosts, hostRefusal, protocolOf } from './hosts.ts';
import { readBody, serverFor } from './http.ts';
import type { Sockets } from './sockets.ts';

export type ApiHandler = (event: APIGatewayProxyEventV2) => Promise<APIGatewayProxyStructuredResultV2>;

export interface SiteParts extends Hosts {
  /** The folder that holds the built site. */
  folder: string;
  api: ApiHandler;
  live: LiveHandler;
  sockets: Sockets;
  /** Called with the reason whenever a request is refused for its host name. */
  onRefused?: (reason: string) => void;
}

async function callApi(parts: SiteParts, request: IncomingMessage, response: ServerResponse): Promise<void> {
  // No route accepts a body larger than an upload. A larger one is not kept in memory: the API gets a blank body that
  // is one byte over the limit, and refuses it with its usual message.
  const sent = (await readBody(request, MAX_UPLOAD_BYTES)) ?? Buffer.alloc(MAX_UPLOAD_BYTES + 1);
  const event = httpEvent(request, sent, protocolOf(request, parts));
  const { statusCode = 200, headers = {}, cookies, body = '', isBase64Encoded } = await parts.api(event);
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, String(value));
  if (cookies?.length) response.setHeader('set-cookie', cookies);
  response.statusCode = statusCode;
  response.end(Buffer.from(body, isBase64Encoded ? 'base64' : 'utf8'));
}

export function siteServer(parts: SiteParts): Server {
  const { folder, live, sockets, onRefused } = parts;
  function refusalOf(request: IncomingMessage): string | null {
    const reason = hostRefusal(request, parts);
    if (reason) onRefused?.(reason);
    return reason;
  }
  const sendFile = sirv(folder, {
    // This looks at the folder for each request, so a new build is served without a restart.
    dev: true,
    setHeaders: (response, path) =>
      response.setHeader('cache-control', path.startsWith(`/${ASSETS_FOLDER}/`) ? ASSET_CACHING : PAGE_CACHING),
  });
  const server = serverFor((request, response) => {
    response.setHeaders(new Map(Object.entries(SECURITY_HEADERS)));
    const refusal = refusalOf(request);
    if (refusal) return response.writeHead(403, { 'content-type': 'text/plain; charset=utf-8' }).end(`${refusal}\n`);
    return request.url?.startsWith(`${API_PATH}/`) ? callApi(parts, request, response) : sendFile(request, response);
  });
  return server.on('upgrade', (request, stream, head) => {
    if (!refusalOf(request) && request.url === `/${LIVE_STAGE}`) sockets.accept(request, stream, head, live);
    else stream.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
}
