import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, expect, test } from 'vitest';
import { seeded } from '../../scripts/random.ts';
import { O_WINS, startJudge, X_WINS } from '../support/judge.ts';
import { seeds } from '../support/seeds.ts';

const judge = await startJudge();
const { bucket, upload, deliver, proxies } = judge;
afterEach(() => judge.reset());
afterAll(() => judge.close());

function onEveryCall(fault) {
  proxies.s3.fault = fault;
  proxies.db.fault = fault;
}

test.each([
  ['an error', (call, at) => (call === at ? 'error' : undefined)],
  ['a lost answer', (call, at) => (call === at ? 'lose' : undefined)],
  ['a crash before it', (call, at) => (call >= at ? 'drop' : undefined)],
  ['a crash after it', (call, at) => (call === at ? 'lose' : call > at ? 'drop' : undefined)],
])('%s, at each AWS call in turn, is made good by the next delivery', async (name, faultAt) => {
  await deliver(await upload(`${name}/counted`, X_WINS));
  const total = proxies.s3.calls.length + proxies.db.calls.length;
  expect(total).toBeGreaterThan(5);

  for (let at = 0; at < total; at++) {
    const folder = `${name}/${at}`;
    await deliver(await upload(`${folder}/old`, X_WINS));
    const event = await upload(`${folder}/new`, O_WINS);
    let calls = 0;
    onEveryCall(() => faultAt(calls++, at));
    // The SDK marks each error of a call so, which a bug of ours would lack.
    await expect(deliver(event)).rejects.toHaveProperty('$metadata');
    judge.reset();
    await deliver(event, 2);
    expect(await bucket.get(`${folder}/results.txt`), `call ${at}`).toBe('O wins\n');
  }
});

test.each(seeds(12))(
  'duplicates, disorder, overwrites, deletes and errors leave the newest results (seed %i)',
  async (seed) => {
    const random = seeded(seed);
    const pick = (options) => options[Math.floor(random() * options.length)];
    const folder = `chaos/${seed}`;
    onEveryCall(async () => {
      await sleep(random() * 6);
      return random() < 0.04 ? pick(['error', 'drop', 'lose']) : undefined;
    });
    async function deliverUntilDone(event) {
      await sleep(random() * 60);
      await deliver(event).catch(() => deliverUntilDone(event));
    }

    // Few different contents, so that different uploads often have equal results.
    const CONTENTS = [
      [X_WINS, /^X wins\n$/],
      [O_WINS, /^O wins\n$/],
      ['XX\n', /^Error/],
    ];
    const current = new Map();
    const deliveries = [];
    let newest = null;
    for (let step = 0; step < 8; step++) {
      const key = `${folder}/${pick(['a', 'b', 'c'])}`;
      if (step < 7 && random() < 0.2) {
        await bucket.s3.deleteObject({ Bucket: bucket.name, Key: key });
        current.delete(key);
      } else {
        const [boards, results] = pick(CONTENTS);
        const event = await upload(key, boards);
        deliveries.push(...Array.from({ length: pick([1, 1, 2, 3]) }, () => deliverUntilDone(event)));
        current.set(key, results);
        newest = key;
      }
      await sleep(random() * 20);
    }
    await Promise.all(deliveries);

    for (const [key, results] of current) expect(await bucket.get(`${key}.results.txt`)).toMatch(results);
    expect(await bucket.get(`${folder}/results.txt`)).toBe(await bucket.get(`${newest}.results.txt`));
  },
);

test("a crash at any call loses nothing of a person's own results.txt, and keeps it only once", async () => {
  for (let at = 0, isDone = false; !isDone; at++) {
    const Prefix = `own/${at}/`;
    await bucket.put(`${Prefix}results.txt`, 'my homework');
    const event = await upload(`${Prefix}f`, X_WINS);
    let calls = 0;
    onEveryCall(() => (calls++ >= at ? 'drop' : undefined));
    isDone = await deliver(event).then(
      () => true,
      () => false,
    );
    judge.reset();
    await deliver(event, 2);
    const { Contents } = await bucket.s3.listObjectsV2({ Bucket: bucket.name, Prefix: `${Prefix}results` });
    expect(await Promise.all(Contents.map(({ Key }) => bucket.get(Key)))).toEqual(['my homework', 'X wins\n']);
  }
});
