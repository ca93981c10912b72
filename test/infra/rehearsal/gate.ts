import { once } from 'node:events';
import { request as send } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listen, serverFor } from '../../../local/http.ts';
import { callOf } from './calls.ts';
import { allows, unused } from './iam.ts';

async function forward({ method, url, headers: { expect: _, ...headers } }, body, to) {
  const path = new URL(to).pathname.replace(/\/$/, '') + url;
  const [answer] = await once(send(to, { method, path, headers, agent: false }).end(body), 'response');
  return answer;
}

/**
 * AWS as one principal sees it. It records every call, refuses what `grants` do not allow, and hands the rest to the
 * stand-in that `services` names.
 */
export async function startGate(grants, services) {
  const calls = [];
  const needs = [];
  const refused = [];
  const faults = new Set();

  function permits(need) {
    needs.push(need);
    if (allows(grants, need)) return true;
    refused.push(`${need.action} on ${need.resource}`);
    return false;
  }

  async function answer(request, response) {
    const body = await buffer(request);
    const call = callOf(request, body);
    calls.push(call);
    if (!call.needs.every(permits)) return response.writeHead(403).end();
    if (faults.delete(call.operation)) return response.writeHead(400).end();

    const reply = await forward(request, body, services[call.service]);
    if (reply.statusCode === 404 && call.ifMissing && !permits(call.ifMissing)) return response.writeHead(403).end();
    return reply.pipe(response.writeHead(reply.statusCode, reply.headers));
  }

  const server = await listen(
    serverFor((request, response) =>
      answer(request, response).catch((error) => {
        refused.push(error.message);
        response.writeHead(400).end();
      }),
    ),
  );

  return {
    ...server,
    grants,
    calls,
    refused,
    /** Points an address at AWS to this gate, and leaves any other text alone. */
    redirect: (text) => text.replace(/^https:\/\//, `${server.url}/`),
    /** The next such call fails, in a way that the SDK does not retry. */
    failNext: (operation) => faults.add(operation),
    /** The grants that no call during `work` needed. */
    async unusedBy(work) {
      const start = needs.length;
      await work();
      return unused(grants, needs.slice(start));
    },
    /** How many of each call were made during `work`. */
    async count(work) {
      const start = calls.length;
      await work();
      const counts = {};
      for (const { operation } of calls.slice(start)) counts[operation] = (counts[operation] ?? 0) + 1;
      return counts;
    },
  };
}
