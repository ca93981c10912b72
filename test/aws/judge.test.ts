import { buffer } from 'node:stream/consumers';
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { judge as judgeBoards } from '../../core/judge/judge.ts';
import { describeSummary } from '../../core/judge/summary.ts';
import { Bucket } from '../../functions/judge/bucket.ts';
import { O_WINS, startJudge, X_WINS } from '../support/judge.ts';

const judge = await startJudge();
const { bucket, upload, deliver, proxies } = judge;
afterEach(() => judge.reset());
afterAll(() => judge.close());

const REFUSED = { $metadata: { httpStatusCode: 403 } };
const keysIn = async (Prefix) =>
  (await bucket.s3.listObjectsV2({ Bucket: bucket.name, Prefix })).Contents.map(({ Key }) => Key);

test.each(['', 'week 1/A+B 50% é/'])(
  'a file in the folder "%s" gets its own results and results.txt',
  async (folder) => {
    await deliver(await upload(`${folder}my boards`, X_WINS + O_WINS));
    expect(await bucket.get(`${folder}my boards.results.txt`)).toBe('X wins\nO wins\n');
    expect(await bucket.get(`${folder}results.txt`)).toBe('X wins\nO wins\n');
  },
);

test("results.txt is the newest upload's, though its event came first and the older one's twice", async () => {
  const [older, newer] = [await upload('order/z', X_WINS), await upload('order/a', O_WINS)];
  for (const event of [newer, older, older]) await deliver(event);
  expect([await bucket.get('order/z.results.txt'), await bucket.get('order/results.txt')]).toEqual([
    'X wins\n',
    'O wins\n',
  ]);
});

test('a refused file replaces earlier verdicts with its errors, and is not retried', async () => {
  await deliver(await upload('bad/f.txt', X_WINS));
  await deliver(await upload('bad/f.txt', 'XXX\nO0X\n...\n'));
  expect(await bucket.get('bad/results.txt')).toBe(
    'Error: f.txt: line 2: the digit zero where the letter O belongs (found "O0X")\n',
  );
  await deliver(await upload('bad/f.txt', ''));
  expect(await bucket.get('bad/f.txt.results.txt')).toMatch(/^Error: f.txt: no boards/);
});

test("the judge's own output, litter and S3's test event cost no call", async () => {
  for (const name of ['results.txt', 'a.results.txt', '.DS_Store', 'Thumbs.db', 'Desktop.ini', '~$boards.csv']) {
    await deliver(await upload(`litter/${name}`, X_WINS));
  }
  await deliver({ Service: 'Amazon S3', Event: 's3:TestEvent', Bucket: bucket.name });
  expect(proxies.s3.calls).toEqual([]);
});

test('an upload that was deleted is acknowledged, and leaves results.txt as it is', async () => {
  await deliver(await upload('deleted/first', X_WINS));
  const event = await upload('deleted/second', O_WINS);
  await bucket.s3.deleteObject({ Bucket: bucket.name, Key: 'deleted/second' });
  await deliver(event);
  expect(await keysIn('deleted/')).toEqual(['deleted/first', 'deleted/first.results.txt', 'deleted/results.txt']);
  expect(await bucket.get('deleted/results.txt')).toBe('X wins\n');
});

test('a file that is overwritten while it is judged ends with the new results', async () => {
  const event = await upload('swap/f', X_WINS);
  proxies.s3.fault = async ({ method }) => {
    if (method !== 'PUT') return;
    judge.reset();
    await deliver(await upload('swap/f', O_WINS));
  };
  await deliver(event);
  expect([await bucket.get('swap/f.results.txt'), await bucket.get('swap/results.txt')]).toEqual([
    'O wins\n',
    'O wins\n',
  ]);
});

test('a read that breaks starts again, so that all of it is verified', async () => {
  const event = await upload('broken/f', (X_WINS + O_WINS).repeat(5000));
  let breaks = 3;
  proxies.s3.fault = ({ method }) => (method === 'GET' && breaks-- > 0 ? 'break' : undefined);
  await deliver(event);
  expect(await bucket.get('broken/results.txt')).toBe('X wins\nO wins\n'.repeat(5000));
});

test.each([
  ['before', [{ damage: ['XXX', 'OOO'], breaks: true }, undefined]],
  ['after', ['break', { damage: [/XXX(?=\nOO\.\n\.{3}\n\n$)/, 'OOO'] }]],
])('bytes that were damaged %s a break are never judged', async (name, faults) => {
  const event = await upload(`broken/${name}/f`, X_WINS.repeat(50_000));
  proxies.s3.fault = ({ method }) => (method === 'GET' ? faults.shift() : undefined);
  await expect(deliver(event)).rejects.toThrow('Checksum mismatch');
  expect(await keysIn(`broken/${name}/`)).toEqual([`broken/${name}/f`]);
});

test('the uploader is told what was passed over, and never of an earlier upload', async () => {
  await deliver(await upload('told/f', X_WINS));
  expect(await keysIn('told/')).toEqual(['told/f', 'told/f.results.txt', 'told/results.txt']);

  await deliver(await upload('told/f', `Week 3\n${X_WINS}q\n${O_WINS}`));
  expect(await bucket.get('told/results.txt')).toBe('X wins\n');
  expect(await bucket.get('told/f.read-as.txt')).toMatch(/^1 board: .*skipped line 1; stopped by line 6/);

  await deliver(await upload('told/f', 'XX\n'));
  expect(await bucket.get('told/f.read-as.txt')).toMatch(/refused/);
  await deliver(await upload('told/f', O_WINS));
  expect(await bucket.get('told/f.read-as.txt')).toMatch(/^1 board: 0 X wins.*\(read as three rows a board\)/);
});

test.each([
  ['another winner', X_WINS, ['XXX', 'OOO']],
  ['another winner, in a long file', X_WINS.repeat(50_000), ['XXX', 'OOO']],
  ['another winner, before a q', `XXX\nOO.\n...\nq\n${'notes\n'.repeat(100_000)}`, ['XXX', 'OOO']],
  ['a file that would be refused', X_WINS.repeat(50_000), [/OO\./g, 'O0.']],
])('bytes that were damaged on the way into %s are never judged', async (name, boards, damage) => {
  const event = await upload(`damaged/${name}/f`, boards);
  proxies.s3.fault = ({ method }) => (method === 'GET' ? { damage } : undefined);
  await expect(deliver(event)).rejects.toThrow('Checksum mismatch');
  expect(await keysIn(`damaged/${name}/`)).toEqual([`damaged/${name}/f`]);

  judge.reset();
  await deliver(event, 2);
  expect(await bucket.get(`damaged/${name}/results.txt`)).toMatch(/^X wins\n/);
});

test('a read that stalls is asked for again', async () => {
  await bucket.put('stalled', X_WINS.repeat(1000));
  const objects = new Bucket(judge.client, bucket.name, 200);
  const object = await objects.head('stalled');
  let stalls = 1;
  proxies.s3.fault = () => (stalls-- > 0 ? 'stall' : undefined);
  expect(String(await buffer(objects.read(object)))).toBe(X_WINS.repeat(1000));
});

test('results of many parts are written whole, and not at all when the last board is bad', async () => {
  const boards = X_WINS.repeat(1_600_000);
  await deliver(await upload('large/good', boards));
  expect((await bucket.get('large/results.txt')) === 'X wins\n'.repeat(1_600_000)).toBe(true);

  await deliver(await upload('large/bad', `${boards}XX\n`));
  expect(await bucket.get('large/results.txt')).toMatch(/^Error: bad: line 6400001: a short row[^\n]*\n$/);
  expect(proxies.s3.calls.filter(({ method, url }) => method === 'DELETE' && url.includes('uploadId'))).toHaveLength(1);
});

test('a failure brings the retry forward, and the last one is written in place of stale results', async () => {
  await deliver(await upload('failing/f', X_WINS));
  const event = await upload('failing/f', O_WINS);
  proxies.s3.fault = ({ method }) => (method === 'GET' ? 'refuse' : undefined);

  await expect(deliver(event, 1)).rejects.toMatchObject(REFUSED);
  expect(JSON.parse(proxies.sqs.calls[0].body)).toMatchObject({ ReceiptHandle: 'receipt', VisibilityTimeout: 5 });
  expect(await bucket.get('failing/results.txt')).toBe('X wins\n');

  await expect(deliver(event, 3)).rejects.toMatchObject(REFUSED);
  expect(await bucket.get('failing/results.txt')).toMatch(/^Error: f: the judge failed/);
});

test('a last failure does not replace verdicts that another worker wrote', async () => {
  const event = await upload('twice/f', X_WINS);
  await deliver(event);
  proxies.s3.fault = ({ method }) => (method === 'GET' ? 'refuse' : undefined);
  await expect(deliver(event, 3)).rejects.toMatchObject(REFUSED);
  expect(await bucket.get('twice/results.txt')).toBe('X wins\n');
});

test('the log says how a file was read, in the words of the command', async () => {
  const boards = `# Week 1\n${X_WINS}`;
  await deliver(await upload('logged/f', boards));
  const summary = describeSummary(await judgeBoards([Buffer.from(boards)], () => {}));
  expect(summary).toContain('skipped');
  expect(judge.logged).toEqual([expect.objectContaining({ message: 'Judged', key: 'logged/f', summary })]);
});

describe("a person's own results file", () => {
  const keptIn = async (folder) => (await keysIn(folder)).filter((key) => key.includes('.kept-'));
  const keptContents = async (folder) => (await Promise.all((await keptIn(folder)).map(bucket.get))).sort();

  test.each(['results.txt', 'f.results.txt'])('%s is kept once, logged, and not judged', async (name) => {
    const folder = `own ${name}/`;
    await deliver(await upload(folder + name, 'my homework'));
    await deliver(await upload(`${folder}f`, X_WINS));
    await deliver(await upload(`${folder}f`, O_WINS));
    expect([await bucket.get(folder + name), await keptContents(folder)]).toEqual(['O wins\n', ['my homework']]);
    const [kept] = await keptIn(folder);
    expect(judge.logged.filter(({ message }) => message === 'Kept')).toMatchObject([{ key: folder + name, kept }]);

    judge.reset();
    await deliver(await upload(kept, X_WINS));
    expect(proxies.s3.calls).toEqual([]);
  });

  test('never overwrites one that was kept before, even if that has been edited', async () => {
    async function handIn(homework) {
      await bucket.put('again/results.txt', homework);
      await deliver(await upload('again/f', X_WINS));
    }
    await handIn('first');
    await bucket.put((await keptIn('again/'))[0], 'first, edited');
    for (const homework of ['first', 'second', 'second']) await handIn(homework);
    expect(await keptContents('again/')).toEqual(['first', 'first, edited', 'second']);
  });

  // The MinIO of the conformance tests is older than S3's conditions on a copy's destination.
  const names = process.env.TEST_S3_ENDPOINT ? ['f.results.txt'] : ['f.results.txt', 'results.txt'];
  test.each(
    names.flatMap((name) => [
      [name, 'no results'],
      [name, 'our results'],
    ]),
  )('%s is kept though it arrives just before the judge writes over %s', async (name, before) => {
    const folder = `race/${name}/${before}/`.replace(' ', '-');
    if (before === 'our results') await deliver(await upload(`${folder}f`, O_WINS));
    proxies.s3.fault = async ({ method, url }) => {
      if (method !== 'PUT' || !url.includes(`${folder}${name}?`)) return;
      judge.reset();
      await bucket.put(folder + name, 'my homework');
    };
    await deliver(await upload(`${folder}f`, X_WINS));
    expect([await bucket.get(folder + name), await keptContents(folder)]).toEqual(['X wins\n', ['my homework']]);
  });
});
