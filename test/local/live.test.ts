import { once } from 'node:events';
import { afterAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { MAX_CONNECTIONS_PER_PLAYER, MAX_WATCHERS } from '../../core/limits.ts';
import { Table } from '../../functions/aws/table.ts';
import { Connections } from '../../functions/store/connections.ts';
import { clientConfig } from '../../local/clients.ts';
import { startSystem } from '../../local/system.ts';
import { quietLog, scratch } from '../support/scratch.ts';
import { visitorAt } from '../support/visitor.ts';

const system = await startSystem({ data: scratch(), port: 0, siteFolder: 'dist/web', log: quietLog });
afterAll(() => system.close());
const { site } = system.addresses;
const connections = new Connections(new Table('games', clientConfig(system.dynamodb)));

async function follow({ id }, key, message = JSON.stringify({ action: 'subscribe', match: id, key })) {
  const socket = new WebSocket(`${site.replace('http', 'ws')}/live`);
  const pushes = [];
  socket.on('message', (data) => pushes.push(JSON.parse(data)));
  await once(socket, 'open');
  socket.send(message);
  await once(socket, 'message');
  return {
    pushes,
    sees: (board) => expect.poll(() => pushes.at(-1).match?.board).toBe(board),
    close: () => Promise.all([once(socket, 'close'), socket.close()]),
  };
}

async function room() {
  const host = visitorAt(() => site);
  return { host, match: await host.start({ online: true }) };
}

test('a subscriber gets the match at once and after each move, as a watcher sees it', async () => {
  const { host, match } = await room();
  const player = await follow(match, host.key);
  await host.move(match, 5);
  await player.sees('....X....');
  expect(player.pushes.map(({ match: { version, you } }) => [version, you])).toEqual([
    [1, null],
    [2, null],
  ]);
});

test('a private match cannot be followed, even by its owner, and nonsense is refused', async () => {
  const { host } = await room();
  expect((await follow(await host.start(), host.key)).pushes).toEqual([{ type: 'refused', reason: 'not-found' }]);
  expect((await follow({}, undefined, '{')).pushes).toEqual([{ type: 'refused', reason: 'malformed' }]);
});

test('a closed connection fails no move, and is forgotten', async () => {
  const { host, match } = await room();
  await (await follow(match)).close();
  expect(await connections.list(match.id)).toHaveLength(1);
  expect((await host.move(match, 5)).status).toBe(200);
  expect(await connections.list(match.id)).toEqual([]);
});

test('watchers are limited, never crowd out a player, and free their places by leaving', async () => {
  const { host, match } = await room();
  const watchers = [];
  while (watchers.length < MAX_WATCHERS) watchers.push(await follow(match));
  expect((await follow(match)).pushes).toEqual([{ type: 'refused', reason: 'full' }]);
  const player = await follow(match, host.key);
  await watchers[0].close();
  const latecomer = await follow(match);
  await host.move(match, 1);
  for (const each of [player, latecomer, watchers[1]]) await each.sees('X........');
});

test('a class of 60 that arrives at once all watch by socket', async () => {
  const { host, match } = await room();
  const watchers = await Promise.all(Array.from({ length: 60 }, () => follow(match)));
  await host.move(match, 1);
  for (const each of watchers) await each.sees('X........');
  // On a busy machine, a push whose confirmation is late is sent again.
  const versionsOf = ({ pushes }) => [...new Set(pushes.map(({ match }) => match?.version))];
  expect(watchers.map(versionsOf)).toEqual(Array(60).fill([1, 2]));
});

test("a player's newest connections push out their oldest", async () => {
  const { host, match } = await room();
  const tabs = [];
  while (tabs.length <= MAX_CONNECTIONS_PER_PLAYER) tabs.push(await follow(match, host.key));
  await host.move(match, 1);
  await tabs.at(-1).sees('X........');
  expect(tabs[0].pushes.at(-1)).toEqual({ type: 'refused', reason: 'full' });
});
