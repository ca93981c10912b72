import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gameSuite, serve } from '../support/command.ts';
import { folderWith, scratch } from '../support/scratch.ts';
import { visitorAt } from '../support/visitor.ts';

const SMALL_HEAP = '--max-old-space-size=64';

test.each([
  [['judge', 'huge'], /not a text file/],
  [['analyse', 'huge'], /larger than 16 KiB/],
  [['play', '--profile', 'huge'], /larger than 16 KiB/],
  [['submit', 'huge'], /limit of 5 GiB/],
])('%j refuses a file of 6 GiB in a small heap', (args, message) => {
  const { cwd } = folderWith({ huge: '' });
  truncateSync(join(cwd, 'huge'), 6 * 2 ** 30);
  const { status, stderr } = gameSuite(args, { cwd, env: { ...process.env, NODE_OPTIONS: SMALL_HEAP } });
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
});

test('the server refuses bodies far larger than its heap, or deeply nested, and goes on', async () => {
  const server = await serve(scratch(), { nodeOptions: [SMALL_HEAP] });
  const ada = visitorAt(() => server.site);
  const statuses = [];
  for (const body of [
    ' '.repeat(100 * 2 ** 20),
    `{"game":${'['.repeat(30_000)}${']'.repeat(30_000)}}`,
    { profile: ','.repeat(16_000) },
    {},
  ]) {
    statuses.push((await ada.post('/matches', body)).status);
  }
  await server.kill();
  expect(statuses).toEqual([413, 422, 422, 201]);
});
