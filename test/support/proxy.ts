import { request as send } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { listen, serverFor } from '../../local/http.ts';

const THROTTLED = JSON.stringify({ __type: 'com.amazonaws.dynamodb.v20120810#ProvisionedThroughputExceededException' });

/**
 * Stands between an SDK client and its server. `proxy.fault(request)` may wait, and may give one of:
 * `refuse` (403), `error` (500), `throttle`, `drop` (before the server sees it), `lose` (after the server acted),
 * `hang` (no answer), `break` or `stall` (half the body), or `{ damage: [from, to] }` (a body that fails its
 * checksum, and that `breaks` too if that is set).
 */
export async function startProxy(target) {
  const proxy = { fault: () => undefined, calls: [] };
  const service = await listen(
    serverFor(async (request, response) => {
      const body = await buffer(request);
      const call = { method: request.method, url: request.url, headers: request.headers, body };
      call.name = request.headers['x-amz-target']?.split('.')[1] ?? request.method;
      proxy.calls.push(call);
      const fault = await proxy.fault(call);
      if (fault === 'drop') return response.destroy();
      if (fault === 'hang') return undefined;
      if (fault === 'refuse' || fault === 'error') return response.writeHead(fault === 'error' ? 500 : 403).end();
      if (fault === 'throttle')
        return response.writeHead(400, { 'content-type': 'application/x-amz-json-1.0' }).end(THROTTLED);

      const { expect: _, ...headers } = request.headers;
      const answer = await new Promise((resolve, reject) => {
        const path = new URL(target).pathname.replace(/\/$/, '') + request.url;
        // A new connection each time, since MinIO closes one unannounced after refusing a write.
        const options = { method: request.method, path, headers, agent: false };
        send(target, options, resolve).on('error', reject).end(body);
      });
      const content = await buffer(answer);
      if (fault === 'lose') return response.destroy();
      if (fault?.damage) {
        const checksum = Buffer.from(crc32(content).toString(16).padStart(8, '0'), 'hex').toString('base64');
        response.writeHead(answer.statusCode, { ...answer.headers, 'x-amz-checksum-crc32': checksum });
        const damaged = String(content).replace(...fault.damage);
        if (fault.breaks) return response.write(damaged.slice(0, damaged.length / 2), () => response.destroy());
        return response.end(damaged);
      }
      response.writeHead(answer.statusCode, answer.headers);
      if (fault !== 'break' && fault !== 'stall') return response.end(content);
      return response.write(content.subarray(0, content.length / 2), () => fault === 'break' && response.destroy());
    }),
  );
  return Object.assign(proxy, service);
}
