/** Each route gets a request that works, and then that request with random parts spoiled. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createApi } from '../../../functions/api/app.ts';
import { useApi } from '../../support/api.ts';
import { SCALE } from '../../support/seeds.ts';

const api = useApi();
const GAME = 'X\nX,O,\n,,\n,,\n';
const PROFILE = 'a 1 1 1 3\nb 1 1 1 3';
const ROUTES = createApi({})
  .openAPIRegistry.definitions.filter(({ type }) => type === 'route')
  .map(({ route }) => route)
  // The routes with tags need a bucket, and have tests of their own.
  .filter(({ tags }) => !tags);

/** Enough for any route, since each ignores the fields that it does not know. */
const GOOD_BODY = { game: GAME, profile: PROFILE, name: 'new', cell: 9, seat: 0, side: 'X' };
const GOOD_GAME = { winner: 0, device: 'd', sequence: 1 };

const anyValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.integer({ min: -1, max: 10 }),
  fc.string({ unit: 'binary' }),
  fc.constantFrom('X', 'odd', 'hard', 'numerical', 'tie', GAME, PROFILE, '\ud800'),
);
const anyPathPart = fc.option(fc.stringMatching(/^[\w%~-]{1,20}$/), { freq: 2 });

const opponent = api.visitor();

/** Makes something that the route can act on. */
async function targetFor(ada, path) {
  const [, list, , action] = path.replace('/api', '').split('/');
  if (list === 'saves' || list === 'profiles') return (await ada.post(`/${list}`, { ...GOOD_BODY, name: 'old' })).body;
  if (action === 'join') return opponent.start({ online: true });
  if (action === 'undo') return ada.play(await ada.start(), [1]);
  if (action !== 'resign' && action !== 'rematch') return ada.start({ game: GAME });
  const joined = (await ada.post(`/matches/${(await opponent.start({ online: true })).id}/join`)).body;
  return action === 'resign' ? joined : (await opponent.act(joined, 'resign')).body;
}

async function send({ method, path, request, responses }, { fields, id, query } = {}) {
  const ada = api.visitor();
  const target = await targetFor(ada, path);
  const url = path.replace('/api', '').replace('{id}', id ?? target.id);
  const good = method === 'put' ? target : { ...GOOD_BODY, ...GOOD_GAME, version: target.version };
  const body = request?.body && { ...good, ...fields };
  const everything = async () => ({ ...(await ada.post('/visitor/overview')).body, key: null });
  const before = await everything();
  const answer = await ada.call(method.toUpperCase(), query ? `${url}?cursor=${query}&revision=${query}` : url, body);

  const [content] = Object.values((responses[answer.status] ?? responses.default).content ?? {});
  // Parsing drops unknown fields, so this also finds any that the schema leaves out.
  expect(content ? content.schema.parse(answer.body) : '').toEqual(answer.body);
  if (answer.status >= 300) expect(await everything(), 'A refusal changes nothing').toEqual(before);
  const isValid = !body || bodySchemaOf({ request }).safeParse(JSON.parse(JSON.stringify(body))).success;
  return { status: answer.status, isValid };
}

const bodySchemaOf = ({ request }) => request?.body?.content['application/json'].schema;

test.each(ROUTES.map((route) => [route.method, route.path, route]))(
  '%s %s answers in its documented shape, and refuses a bad body or an unknown id',
  async (_method, path, route) => {
    expect((await send(route)).status).toBeLessThan(300);
    const names = Object.keys(bodySchemaOf(route)?.shape ?? { unknown: 0 });
    const fields = fc.dictionary(fc.constantFrom(...names), anyValue, { maxKeys: 2 });
    await fc.assert(
      fc.asyncProperty(fc.record({ fields, id: anyPathPart, query: anyPathPart }), async (spoiled) => {
        const { status, isValid } = await send(route, spoiled);
        if (!isValid) expect(status).toBe(422);
        else if (spoiled.id && path.includes('{id}')) expect([404, 422]).toContain(status);
        else expect([200, 201, 204, 403, 409, 422]).toContain(status);
      }),
      { numRuns: 6 * SCALE },
    );
  },
);
