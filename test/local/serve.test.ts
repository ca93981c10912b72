import {
  appendFileSync,
  chmodSync,
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { S3 } from '@aws-sdk/client-s3';
import { execaNode } from 'execa';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { MAX_OBJECT_BYTES } from '../../core/limits.ts';
import { clientConfig } from '../../local/clients.ts';
import { startDynamoDb } from '../../local/dynamodb/server.ts';
import { listen, serverFor } from '../../local/http.ts';
import { ObjectRecords } from '../../local/s3/records.ts';
import { BIN, freePortPair, gameSuite, serve } from '../support/command.ts';
import { O_WINS, X_WINS } from '../support/judge.ts';
import { folderWith, scratch } from '../support/scratch.ts';
import { visitorAt } from '../support/visitor.ts';

const { cwd: data, read } = folderWith({});
const server = await serve(data, { port: await freePortPair() });
afterAll(() => server.kill());
const s3 = new S3(clientConfig(server.s3));
const put = (Key, Body) => s3.putObject({ Bucket: server.bucket, Key, Body });
const inBucket = (key) => join(data, 'bucket', key);
const becomes = (key, text) => expect.poll(() => read(`bucket/${key}`)).toEqual(text);

const recordOf = (key) => new ObjectRecords(join(data, 'records')).get(key);

/** As `cp -p` does: into the file that is there, if there is one. */
function copyKeepingDate(from, to) {
  const { atime, mtime } = statSync(from);
  writeFileSync(to, readFileSync(from));
  utimesSync(to, atime, mtime);
}

const SIGNED = { authorization: 'AWS4-HMAC-SHA256 Credential=local' };
/** Unlike `fetch`, this sends the path and headers as they are. */
const statusOf = (url, options) =>
  new Promise((resolve, reject) =>
    request(url, options, (answer) => resolve(answer.resume().statusCode))
      .on('error', reject)
      .end(),
  );

describe('the bucket folder', () => {
  test('an upload is a plain file, and its results appear beside it', async () => {
    await put('sdk/boards.txt', X_WINS);
    await becomes('sdk/results.txt', 'X wins\n');
    expect(read('bucket/sdk/boards.txt')).toBe(X_WINS);
  });

  test('a file that is copied in is judged, and again when it is edited', async () => {
    mkdirSync(inBucket('copied'));
    for (const [boards, results] of [
      [X_WINS, 'X wins\n'],
      [O_WINS, 'O wins\n'],
    ]) {
      writeFileSync(inBucket('copied/boards.txt'), boards);
      await becomes('copied/results.txt', results);
    }
  });

  test('a folder that is moved in is newer than what it replaces, and changing permissions makes nothing newer', async () => {
    const prepared = folderWith({ 'moved/old': X_WINS });
    await put('moved/gone', O_WINS);
    await becomes('moved/results.txt', 'O wins\n');
    rmSync(inBucket('moved'), { recursive: true });
    renameSync(join(prepared.cwd, 'moved'), inBucket('moved'));
    await becomes('moved/results.txt', 'X wins\n');

    await put('moved/new', O_WINS);
    const before = recordOf('moved/old');
    chmodSync(inBucket('moved/old'), 0o600);
    await expect.poll(() => recordOf('moved/old').permissions).not.toBe(before.permissions);
    expect(recordOf('moved/old').uploadedAt).toBe(before.uploadedAt);
    await becomes('moved/results.txt', 'O wins\n');
  });

  test('arrival decides which file is the newest, not the date that it brings, even if it was there before', async () => {
    const { cwd } = folderWith({ x: X_WINS, o: O_WINS });
    utimesSync(join(cwd, 'x'), new Date('2001-01-01'), new Date('2001-01-01'));
    utimesSync(join(cwd, 'o'), new Date('2099-01-01'), new Date('2099-01-01'));
    mkdirSync(inBucket('dated'));
    for (const name of ['o', 'x', 'o', 'x']) {
      copyKeepingDate(join(cwd, name), inBucket(`dated/${name}`));
      await becomes('dated/results.txt', `${name.toUpperCase()} wins\n`);
    }
  });

  test("a person's own results.txt is kept, and so is an edit of ours, but ours is not for having moved", async () => {
    const kept = (folder) =>
      readdirSync(inBucket(folder)).flatMap((name) =>
        name.includes('.kept-') ? read(`bucket/${folder}/${name}`) : [],
      );
    cpSync(folderWith({ boards: X_WINS, 'results.txt': 'my homework' }).cwd, inBucket('homework'), { recursive: true });
    await becomes('homework/results.txt', 'X wins\n');
    expect(kept('homework')).toEqual(['my homework']);
    await expect.poll(() => server.log).toMatch(/Kept homework\/results.txt: .* homework\/results\.kept-\w{8}\.txt/);

    chmodSync(inBucket('homework/results.txt'), 0o600);
    renameSync(inBucket('homework'), inBucket('renamed'));
    await put('renamed/boards', O_WINS);
    await becomes('renamed/results.txt', 'O wins\n');
    expect(kept('renamed')).toEqual(['my homework']);

    // File times advance in steps of some milliseconds. After this wait, the edit gets a later time than the results.
    await sleep(20);
    appendFileSync(inBucket('renamed/results.txt'), 'my notes');
    await put('renamed/boards', X_WINS);
    await becomes('renamed/results.txt', 'X wins\n');
    expect(kept('renamed').sort()).toEqual(['O wins\nmy notes', 'my homework']);
  });

  test.runIf(process.platform === 'linux')('a file is not judged while its writer only pauses', async () => {
    mkdirSync(inBucket('slow'));
    const file = openSync(inBucket('slow/boards.txt'), 'w');
    writeSync(file, 'XXX\nOO');
    // Files are taken in the order of their changes, so once this one is judged, the other has been passed over.
    writeFileSync(inBucket('after-slow'), X_WINS);
    await becomes('after-slow.results.txt', 'X wins\n');
    expect(recordOf('slow/boards.txt')).toBeUndefined();
    writeSync(file, '.\n...\n');
    closeSync(file);
    await becomes('slow/results.txt', 'X wins\n');
  });

  test('an object over 5 GiB is refused without being read, uploaded or copied in', async () => {
    const headers = { ...SIGNED, 'content-length': MAX_OBJECT_BYTES + 1 };
    expect(await statusOf(server.s3, { method: 'PUT', path: '/game-suite/huge', headers })).toBe(400);
    mkdirSync(inBucket('huge'));
    writeFileSync(inBucket('huge/sparse'), '');
    truncateSync(inBucket('huge/sparse'), MAX_OBJECT_BYTES + 1);
    await becomes('huge/results.txt', 'Error: sparse: the file is larger than 5 GiB; split it\n');
  });

  test.skipIf(process.platform === 'win32')('no key leaves the folder, by dots or through a link', async () => {
    const outside = folderWith({ private: 'text' });
    symlinkSync(outside.cwd, inBucket('link'));
    const call = (method, key) => statusOf(server.s3, { method, path: `/game-suite/${key}`, headers: SIGNED });
    const statuses = [
      ['PUT', '../escaped'],
      ['PUT', 'a/%2e%2e%2f%2e%2e%2fescaped'],
      ['GET', '../running.json'],
      ['PUT', 'link/new'],
      ['GET', 'link/private'],
      ['DELETE', 'link/private'],
    ];
    expect(await Promise.all(statuses.map(([method, key]) => call(method, key)))).toEqual([
      400, 400, 404, 403, 403, 403,
    ]);
    expect([existsSync(join(data, 'escaped')), readdirSync(outside.cwd)]).toEqual([false, ['private']]);
    expect(await statusOf(server.site, { path: '/../../package.json' })).toBe(404);
  });

  test.skipIf(process.platform === 'win32')(
    'a file that is copied in with too long a name gets an error, in its turn',
    async () => {
      await put('long/short', X_WINS);
      await becomes('long/results.txt', 'X wins\n');
      for (const name of ['n'.repeat(244), '五'.repeat(85)]) {
        writeFileSync(inBucket(`long/${name}`), X_WINS);
        await becomes(
          'long/results.txt',
          `Error: ${name}: the name is too long: a board file's name is at most 243 bytes; rename it\n`,
        );
      }
      renameSync(inBucket(`long/${'n'.repeat(244)}`), inBucket('long/renamed'));
      await becomes('long/results.txt', 'X wins\n');
    },
  );

  test.skipIf(process.platform === 'win32')(
    'of many names that are too long, the newest has the last word',
    async () => {
      const names = [...'abcdefghijklmnopqrst'].map((letter) => letter.repeat(244));
      mkdirSync(inBucket('many-long'));
      for (const name of names) writeFileSync(inBucket(`many-long/${name}`), X_WINS);
      await expect.poll(() => names.every((name) => recordOf(`many-long/${name}`)?.isHandled)).toBe(true);
      expect(read('bucket/many-long/results.txt')).toContain(names.at(-1));
    },
  );

  test('a key that a folder cannot hold is refused, saying why', async () => {
    await put('clash', X_WINS);
    await expect(put('clash/inner', X_WINS)).rejects.toThrow('both a file and a folder');
    await expect(put('n'.repeat(250), X_WINS)).rejects.toThrow('at most 243 bytes');
  });
});

test('a web page on another origin can use neither the bucket nor the table', async () => {
  const table = await startDynamoDb(scratch());
  for (const url of [server.s3, table.url]) {
    const asPages = [{}, { ...SIGNED, origin: 'http://other.test' }, { ...SIGNED, host: 'rebound.test' }];
    expect(await Promise.all(asPages.map((headers) => statusOf(url, { headers })))).toEqual([403, 403, 403]);
  }
  expect(await statusOf(server.s3, { headers: SIGNED })).toBe(200);
  await expect(new DynamoDB(clientConfig(table.url)).describeTable({ TableName: 'none' })).rejects.toThrow(
    'no table none',
  );
  expect(await statusOf(server.site, { headers: { host: 'rebound.test' } })).toBe(403);
  await table.close();
});

test('a taken port and a locked data folder each get a clear message', () => {
  const { port } = new URL(server.site);
  expect(gameSuite(['serve', '--data', scratch(), '--port', port])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(`^Port ${port} is taken.*--port 0.\n$`),
  });
  expect(gameSuite(['serve', '--data', data, '--port', '0'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`in use by another game-suite (at ${server.site})`),
  });
});

test('after kill -9, matches are still there and whatever was unjudged is judged', async () => {
  const ada = visitorAt(() => server.site);
  const match = await ada.play(await ada.start(), [5]);
  await put('done/boards', X_WINS);
  await put('again/o', O_WINS);
  await becomes('again/results.txt', 'O wins\n');
  await put('again/x', X_WINS);
  await expect.poll(() => ['done/boards', 'again/x'].map((key) => recordOf(key).isHandled)).toEqual([true, true]);
  await put('crash/long', X_WINS.repeat(2_000_000));
  await server.kill();
  expect(read('bucket/crash/results.txt')).toBeNull();
  writeFileSync(inBucket('while-down'), O_WINS);
  copyKeepingDate(inBucket('again/o'), inBucket('again/o'));

  await server.start();
  await expect.poll(() => read('bucket/crash/results.txt')?.length).toBe('X wins\n'.length * 2_000_000);
  await becomes('while-down.results.txt', 'O wins\n');
  await becomes('again/results.txt', 'O wins\n');
  expect(await ada.reload(match)).toEqual(match);
  expect(server.log.match(/done\/boards/g)).toHaveLength(1);
});

describe('submit', () => {
  const { cwd } = folderWith({ x: X_WINS, o: O_WINS, bad: 'XX\n', '.hidden': O_WINS });
  const submit = (...args) => gameSuite(['submit', '--data', data, ...args], { cwd });

  test("prints this upload's results, never those of the one before", () => {
    expect(submit('x', '--key', 'same/key')).toMatchObject({ status: 0, stdout: 'X wins\n' });
    expect(submit('o', '--key', 'same/key')).toMatchObject({ status: 0, stdout: 'O wins\n' });
    expect(submit('.hidden')).toMatchObject({
      stdout: 'O wins\n',
      stderr: expect.stringMatching(/submitted\/.*\/boards.txt.results.txt/),
    });
  });

  test("says that a person's own results.txt will be kept", async () => {
    await put('mine/results.txt', 'my homework');
    expect(submit('x', '--key', 'mine/').stderr).toContain('will keep that file as mine/results.kept-*.txt');
    await becomes('mine/results.txt', 'X wins\n');
    expect(submit('x', '--key', 'mine/').stderr).not.toContain('keep');
  });

  test.each([
    ['never answers', () => {}, /^Cannot use the bucket deployed: it does not answer/],
    [
      'takes the file and gives no results',
      (request, response) => response.writeHead(request.method === 'PUT' ? 200 : 404, { etag: '"1"' }).end(),
      /^The file was uploaded, but no results came in 1 s.*15 minutes.*judge-throttled/s,
    ],
  ])('ends, with a cause, when a deployed bucket %s', async (_, handler, message) => {
    const bucket = await listen(serverFor(handler));
    onTestFinished(() => bucket.close());
    const args = ['submit', 'x', '--bucket', 'deployed', '--endpoint', bucket.url, '--timeout', '1'];
    expect(await execaNode(BIN, args, { cwd, reject: false })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(message),
    });
  });

  test("says that the site's address is no bucket, with or without a key", () => {
    for (const more of [[], ['--key', 'mine/']])
      expect(submit('x', '--endpoint', server.site, ...more).stderr).toMatch(
        / is not a bucket\. If that is the site's address.*next port/,
      );
  });

  test('fails with the cause for a bad file, a missing one, and a system that is not there', () => {
    expect(submit('bad')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^Error: bad: line 1: a short row/),
    });
    expect(submit('none').stderr).toBe('Cannot read none: there is no such file or folder.\n');
    expect(submit('x', '--endpoint', process.env.AWS_ENDPOINT_URL).stderr).toMatch(
      /^Nothing answers at .*game-suite serve/,
    );
    expect(submit('x', '--bucket', 'another', '--endpoint', server.s3).stderr).toMatch(
      /^Cannot use the bucket another: /,
    );
  });
});

test('smoke passes on a running system and leaves nothing behind, and fails on what is no site', () => {
  const { status, stdout } = gameSuite(['smoke', server.site, '--bucket', server.bucket, '--data', data]);
  expect([status, stdout.match(/^ok/gm).length, existsSync(inBucket('smoke'))]).toEqual([0, 5, false]);
  expect(gameSuite(['smoke', server.s3])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^FAILED +the site loads: GET \/ answered 403/),
  });
});

test('the first page asks for at most 30 KB of gzipped JavaScript, under a content security policy', async () => {
  const page = await fetch(server.site);
  const scripts = [...(await page.text()).matchAll(/"(\/assets\/[^"]+\.js)"/g)].map(
    ([, path]) => gzipSync(readFileSync(`dist/web${path}`)).length,
  );
  expect(scripts.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(30_000);
  expect(page.headers.get('content-security-policy')).toContain("default-src 'none'");
});
