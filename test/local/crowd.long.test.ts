import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { randomId } from '../../core/ids.ts';
import { LinkClient } from '../../core/links/client.ts';
import { X_WINS } from '../support/judge.ts';
import { linkTo } from '../support/links.ts';
import { systemAt } from '../support/system.ts';

test('60 students at once, all of one name, each get their own results', async () => {
  const { site, data, addresses } = await systemAt();
  const { token } = await linkTo(addresses, 'crowd/');
  const client = new LinkClient((path, init) => fetch(`${site}/api${path}`, init), token, 100_000);
  async function submit(boards) {
    const upload = { name: 'Ann', file: 'b.txt', content: Buffer.from(boards), requestId: randomId() };
    return client.outcomeOf(await client.upload(upload));
  }

  const counts = Array.from({ length: 60 }, (_, index) => index + 1);
  const outcomes = await Promise.all(counts.map((count) => submit(X_WINS.repeat(count))));
  expect(outcomes.map(({ results }) => results)).toEqual(counts.map((count) => 'X wins\n'.repeat(count)));
  const stored = readdirSync(join(data, 'bucket/crowd'), { recursive: true });
  expect(stored.filter((path) => path.endsWith('b.txt'))).toHaveLength(60);
});
