/** Other users of the machine can reach neither the data folder nor the servers behind the site. */
import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { runningAt } from '../../local/data-folder.ts';
import { scratch } from '../support/scratch.ts';
import { systemAt } from '../support/system.ts';

afterEach(() => vi.restoreAllMocks());

const SIGNED = { authorization: 'AWS4-HMAC-SHA256 Credential=anyone' };
const modeOf = (...path) => (statSync(join(...path)).mode & 0o7777).toString(8);

describe.skipIf(process.platform === 'win32')('the data folder', () => {
  test('is made for its owner alone', async () => {
    const { data } = await systemAt(join(scratch(), 'new'));
    expect(modeOf(data)).toBe('700');
  });

  test('keeps its own mode if it exists, while the data in it is closed to others', async () => {
    const data = scratch();
    const parts = ['tables', 'bucket', 'records', 'scratch'];
    for (const part of parts) mkdirSync(join(data, part));
    for (const part of ['.', ...parts]) chmodSync(join(data, part), 0o755);
    await systemAt(data);
    expect(parts.map((part) => modeOf(data, part))).toEqual(['700', '700', '700', '700']);
    expect([modeOf(data), modeOf(data, 'running.json')]).toEqual(['755', '600']);
  });

  test('lets a group keep a bucket that was shared with it on purpose', async () => {
    const data = scratch();
    mkdirSync(join(data, 'bucket'));
    chmodSync(join(data, 'bucket'), 0o2775);
    await systemAt(data);
    expect(modeOf(data, 'bucket')).toBe('2770');
  });
});

test('the database answers only at the address that is in the data folder', async () => {
  const { dynamodb } = runningAt((await systemAt()).data);
  const headers = { ...SIGNED, 'x-amz-target': 'DynamoDB_20120810.Scan' };
  const scan = async (url) => (await fetch(url, { method: 'POST', headers, body: '{"TableName":"games"}' })).status;
  expect(await scan(new URL(dynamodb).origin)).toBe(403);
  expect(await scan(dynamodb)).toBe(200);
});

describe.skipIf(process.platform !== 'linux')("the bucket's port", () => {
  const NOBODY = 65534;
  const LIST_BUCKETS = `
    const [host, port] = process.argv.slice(1);
    const headers = { ...${JSON.stringify(SIGNED)}, host: 'localhost' };
    require('node:http').get({ host, port, headers, agent: false }, (answer) => answer.pipe(process.stdout));`;

  async function listBuckets({ s3 }, host, options = {}) {
    return (await execa(process.execPath, ['-e', LIST_BUCKETS, host, new URL(s3).port], options)).stdout;
  }

  test("serves the server's own user, with any credentials", async () => {
    expect(await listBuckets(await systemAt(), '127.0.0.1')).toContain('<Name>game-suite</Name>');
  });

  test('serves a client that reaches it through an IPv6 socket, as Java does', async () => {
    expect(await listBuckets(await systemAt(), '::ffff:127.0.0.1')).toContain('<Name>game-suite</Name>');
  });

  test('refuses another user, and says what to do', async () => {
    const system = await systemAt();
    // Only root can start a client as someone else. For any other user, the server is told that it is someone else.
    const isRoot = process.geteuid() === 0;
    if (!isRoot) vi.spyOn(process, 'geteuid').mockReturnValue(NOBODY);
    const answer = await listBuckets(system, '127.0.0.1', isRoot ? { uid: NOBODY, cwd: '/' } : {});
    expect(answer).toMatch(/AccessDenied.*Run this as that user/);
  });
});
