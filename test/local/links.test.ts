/** Upload links, from the teacher's command to the student's results. */
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaNode } from 'execa';
import fc from 'fast-check';
import { renderUnicodeCompact } from 'uqr';
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { randomId } from '../../core/ids.ts';
import { MAX_UPLOAD_BYTES } from '../../core/limits.ts';
import { LinkClient } from '../../core/links/client.ts';
import { parseLink } from '../../core/links/link.ts';
import { isBoardFile } from '../../functions/judge/names.ts';
import { placeOf, receiptIdFor } from '../../functions/links/receipt.ts';
import { startSystem } from '../../local/system.ts';
import { BIN } from '../support/command.ts';
import { O_WINS, X_WINS } from '../support/judge.ts';
import { linkTo } from '../support/links.ts';
import { startProxy } from '../support/proxy.ts';
import { folderWith, scratch } from '../support/scratch.ts';
import { SCALE } from '../support/seeds.ts';

const data = scratch();
const logged = [];
const note = (...line) => logged.push(line);
const system = await startSystem({
  data,
  port: 0,
  siteFolder: 'dist/web',
  log: { info: note, warn: note, error: note },
});
const { site } = system.addresses;
afterAll(() => system.close());
afterEach(() => vi.useRealTimers());

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name), { throwIfNoEntry: false })?.isFile(),
  );
const uploadsIn = (folder) => filesUnder(join(data, 'bucket', folder)).filter(isBoardFile);
const inBucket = (key) => readFileSync(join(data, 'bucket', key), 'utf8');

const clientFor = (token, url = site) =>
  new LinkClient((path, init) => fetch(`${url}/api${path}`, init), token, 100_000);
const uploadOf = (text, more) => ({
  name: 'Ann',
  file: 'b.txt',
  content: Buffer.from(text),
  requestId: randomId(),
  ...more,
});

async function newLink(folder) {
  const { token } = await linkTo(system.addresses, folder);
  const client = clientFor(token);
  const submit = async (upload) => client.outcomeOf(await client.upload(upload));
  return { token, client, submit };
}

describe('the commands', () => {
  const { cwd } = folderWith({
    x: `Week 3\n${X_WINS}\nq\n${O_WINS}`,
    bad: 'XXX\nOOXX\n...\n',
    large: Buffer.alloc(MAX_UPLOAD_BYTES + 1),
  });
  const run = (args, options) => execaNode(BIN, args, { cwd, reject: false, ...options });
  const teacher = (...args) => run(['link', ...args, '--data', data]);

  test('a teacher makes a link, a student uploads by it, and the teacher lists and revokes it', async () => {
    const made = await teacher('7b', '--days', '7');
    const [link] = made.stdout.split('\n');
    expect(made.stdout).toContain(renderUnicodeCompact(link, { border: 2 }).replace(/^/gm, '  '));
    expect(made.stderr).toContain('works only on this machine');

    const { stdout, stderr } = await run(['submit', 'x', '--link', link, '--name', 'Zoë Li']);
    const [, folder] = /^Uploaded as (7b\/Zoë Li-\w+)\/x$/m.exec(stderr);
    expect([stdout, inBucket(`${folder}/results.txt`)]).toEqual(['X wins', 'X wins\n']);
    expect(stderr).toMatch(/1 board: .*skipped line 1.*not judged/s);

    const { id, expires } = JSON.parse((await teacher('--list', '7b', '--json')).stdout);
    expect(Math.round((Date.parse(expires) - Date.now()) / 86_400_000)).toBe(7);
    expect((await teacher('--revoke', id)).stderr).toContain('The link to 7b/ is revoked.');
    await expect(clientFor(parseLink(link).token).details()).rejects.toThrow('revoked');
    expect(uploadsIn('7b')).toHaveLength(1);
  });

  test('each mistake ends with its cause', async () => {
    const { link } = await linkTo(system.addresses, 'mistakes/');
    const submit = (file, ...more) => ['submit', file, '--link', link, '--name', 'Bo', ...more];
    const cases = [
      [submit('bad'), 1, 'Error: bad: line 2: '],
      [submit('large'), 1, 'at most 1 MiB'],
      [submit('missing'), 1, 'there is no such file'],
      [submit('x', '--link', link.slice(0, -1)), 1, 'not copied whole'],
      [submit('x', '--link', site), 2, 'not an upload link'],
      [
        submit('x', '--link', link.replace(site, process.env.AWS_ENDPOINT_URL), '--timeout', '1'),
        1,
        'cannot be reached',
      ],
      [['submit', 'x', '--link', link], 2, '--name'],
      [['link', '../8c', '--data', data], 2, 'name a folder of the bucket'],
      [['link', '7b', '--data', cwd], 1, 'No server is running'],
      [['link', '--revoke', 'typo', '--data', data], 1, 'no such link'],
    ];
    const ends = await Promise.all(cases.map(([args]) => run(args)));
    expect(ends).toMatchObject(
      cases.map(([, exitCode, cause]) => ({ exitCode, stdout: '', stderr: expect.stringContaining(cause) })),
    );
  });
});

test('a retry after a lost answer leaves one file, and other content under the same id overwrites nothing', async () => {
  const { token, submit } = await newLink('retried/');
  const proxy = await startProxy(site);
  onTestFinished(() => proxy.close());
  const faults = ['lose', 'drop', 'error', 'lose'];
  proxy.fault = () => faults.shift();
  const upload = uploadOf(X_WINS);
  const { key } = await clientFor(token, proxy.url).upload(upload);
  expect([proxy.calls.length, uploadsIn('retried').length]).toEqual([5, 1]);

  expect((await submit({ ...upload, content: Buffer.from(O_WINS) })).results).toBe('O wins\n');
  expect(inBucket(key)).toBe(X_WINS);
});

describe('the holder of a link', () => {
  test("cannot read another's results, by their name, their folder or their receipt under another link", async () => {
    const [{ client }, other] = [await newLink('private/'), await newLink('private/')];
    const receipt = await client.upload(uploadOf(X_WINS));
    await client.outcomeOf(receipt);
    const ask = async (token, id) =>
      (await fetch(`${site}/api/results/${id}`, { headers: { authorization: `Bearer ${token}` } })).json();
    const [names] = receipt.id.split('.');
    const tag = /-(\w+)\//.exec(receipt.key)[1];

    expect(await ask(other.token, receipt.id)).toEqual({ state: 'waiting' });
    expect(await ask(other.token, `${names}.${tag}${tag}`)).toEqual({ state: 'waiting' });
    expect(await ask(other.token, Buffer.from(receipt.key).toString('base64url'))).toMatchObject({ code: 'not-found' });
    expect(await ask('', receipt.id)).toMatchObject({ code: 'unauthorized' });
  });

  test("is not given the results of a file that the teacher puts in the upload's folder", async () => {
    const { client } = await newLink('shared/');
    const receipt = await client.upload(uploadOf(X_WINS));
    await client.outcomeOf(receipt);
    writeFileSync(join(data, 'bucket', receipt.key.replace('b.txt', 'secret.txt')), O_WINS);
    await expect.poll(() => inBucket(receipt.key.replace('b.txt', 'results.txt'))).toBe('O wins\n');
    expect((await client.outcomeOf(receipt)).results).toBe('X wins\n');
  });

  test('can reach only a board file in a folder of its own, whatever the names', () => {
    const parts = fc.constantFrom('/', '\\', '.', '..', ' ', '\0', 'a', '五', ':', '.link-', 'results.txt', '~');
    const anyName = fc.oneof(fc.string({ unit: parts }), fc.string({ unit: 'binary', maxLength: 80 }));
    fc.assert(
      fc.property(anyName, anyName, (name, file) => {
        const asSent = receiptIdFor(uploadOf('', { name, file }));
        const madeUp = `${Buffer.from(`${name}/${file}`).toString('base64url')}.${'0'.repeat(32)}`;
        for (const { key } of [asSent, madeUp].flatMap((id) => placeOf('7b/.link-0', id) ?? [])) {
          expect(key).toMatch(/^7b\/[^/\0]+-[\da-f]{16}\/[^/\\\0]+$/);
          expect(isBoardFile(key)).toBe(true);
        }
      }),
    );
  });

  test.each([
    ['../8c', 'results.txt', /^names\/_\._8c-\w+\/boards\.txt$/],
    ['Zoë <b>', 'C:\\Users\\zoe\\week 3.txt', /^names\/Zoë _b_-\w+\/week 3\.txt$/],
    ['五'.repeat(60), `${'五'.repeat(56)}.txt`, /^names\/五{60}-\w+\/五{56}\.txt$/],
    ['a+b&c=%41', '.link-0', /^names\/a\+b&c=%41-\w+\/boards\.txt$/],
  ])('called %s, with the file %s, is judged', async (name, file, key) => {
    const { client } = await newLink('names/');
    const receipt = await client.upload(uploadOf(X_WINS, { name, file }));
    expect([receipt.key, (await client.outcomeOf(receipt)).results]).toEqual([expect.stringMatching(key), 'X wins\n']);
  });

  test('cannot use it for a folder into which its record has been copied', async () => {
    const { token } = await newLink('original/');
    cpSync(join(data, 'bucket/original'), join(data, 'bucket/copy'), { recursive: true });
    const moved = token.replace(/^[^.]+/, Buffer.from('copy/').toString('base64url'));
    await expect(clientFor(moved).upload(uploadOf(X_WINS))).rejects.toThrow('revoked');
  });
});

describe('a refusal says which limit it met', () => {
  test('the size of a file, to the byte', async () => {
    const { token, submit } = await newLink('sizes/');
    const boards = Math.floor(MAX_UPLOAD_BYTES / 10);
    const largest = 'XXXOO....\n'.repeat(boards).padEnd(MAX_UPLOAD_BYTES, '\n');
    expect((await submit(uploadOf(largest))).results === 'X wins\n'.repeat(boards)).toBe(true);
    const put = (body, type) =>
      fetch(`${site}/api/uploads/${randomId()}?name=Ann`, {
        method: 'PUT',
        headers: { authorization: `Bearer ${token}`, 'content-type': type },
        body,
      }).then((answer) => answer.json());
    expect((await put(`${largest}\n`, 'application/octet-stream')).message).toContain('at most 1 MiB');
    expect((await put(X_WINS, 'text/plain')).message).toContain('as application/octet-stream');
    expect(uploadsIn('sizes')).toHaveLength(1);
  });

  test('the days of the link', async () => {
    const { client } = await newLink('old/');
    const { expires } = await client.details();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.parse(expires) });
    await expect(client.upload(uploadOf(X_WINS))).rejects.toThrow(`expired on ${expires.slice(0, 10)}`);
  });

  test.each([
    [' ', 'cannot be empty'],
    ['n'.repeat(61), 'at most 60 characters'],
  ])('the name "%s"', async (name, cause) => {
    await expect((await newLink('names/')).client.upload(uploadOf(X_WINS, { name }))).rejects.toThrow(cause);
  });
});

test('a spoiled token, name or receipt is answered, and never with a fault of the server', async () => {
  const { token } = await newLink('spoiled/');
  const text = fc.string({ unit: 'binary', maxLength: 70 });
  const asId = text.map((each) => `${Buffer.from(each).toString('base64url')}.${'0'.repeat(32)}`);
  const inUrl = fc.oneof(text.map(encodeURIComponent), fc.stringMatching(/^[%\dA-F.]{1,12}$/));
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.constant(token), asId), inUrl, inUrl, asId, async (bearer, name, file, id) => {
      const headers = { authorization: `Bearer ${bearer}`, 'content-type': 'application/octet-stream' };
      for (const answer of [
        await fetch(`${site}/api/uploads/${randomId()}?name=${name}&file=${file}`, {
          method: 'PUT',
          headers,
          body: '',
        }),
        await fetch(`${site}/api/results/${id}`, { headers }),
      ])
        expect(answer.status, await answer.text()).toBeOneOf([200, 401, 404, 422]);
    }),
    { numRuns: 40 * SCALE },
  );
});

test('the secret is in no file, no log and no URL', async () => {
  const { token } = await newLink('secret/');
  const proxy = await startProxy(site);
  onTestFinished(() => proxy.close());
  const client = clientFor(token, proxy.url);
  await client.outcomeOf(await client.upload(uploadOf(X_WINS)));
  const files = filesUnder(data).filter((name) => !name.startsWith('scratch') && !name.endsWith('.new'));
  const everything = [
    files,
    files.map((name) => readFileSync(join(data, name), 'latin1')),
    logged,
    proxy.calls.map(({ url }) => url),
  ];
  expect(JSON.stringify(everything).includes(token.slice(-32))).toBe(false);
});
