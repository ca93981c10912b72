/**
 * Runs what would ship: the synthesized bundles, with the environment, tables, routes and policies of the templates.
 * The counts of calls are those that docs/deploying.md prices.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { S3 } from '@aws-sdk/client-s3';
import { itemSize } from 'dynalite/db/index.js';
import { execaNode } from 'execa';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../cli/io/api.ts';
import { MAX_CONNECTIONS_PER_PLAYER } from '../../core/limits.ts';
import { clientConfig } from '../../local/clients.ts';
import { s3Event, socketMessageEvent } from '../../local/events.ts';
import { BIN } from '../support/command.ts';
import { folderWith, scratch } from '../support/scratch.ts';
import { everythingOf, storeOneOfEach, systemAt } from '../support/system.ts';
import { TIES, visitorAt } from '../support/visitor.ts';
import { metricsFromLog } from './rehearsal/account.ts';
import { deployGames } from './rehearsal/games.ts';
import { allows } from './rehearsal/iam.ts';
import { deployJudge } from './rehearsal/judge.ts';
import { synthesize } from './synth.ts';

const stacks = await synthesize();
const judging = await deployJudge(stacks.judge);
const games = await deployGames(stacks, judging.s3Url);
const s3 = new S3(clientConfig(judging.uploader.url));
const principals = {
  judge: judging.judge.gate,
  uploader: judging.uploader,
  api: games.api.gate,
  live: games.live.gate,
  operator: games.operator,
};

afterEach(async () => {
  await Promise.all([judging.drain(), games.drain()]);
  for (const [name, { refused }] of Object.entries(principals))
    expect(refused.splice(0), `denied to ${name}`).toEqual([]);
});

afterAll(async () => {
  s3.destroy();
  await Promise.all([judging.close(), games.close()]);
});

const DENIED = { $metadata: { httpStatusCode: 403 } };
const read = async (Key) => (await s3.getObject({ Bucket: judging.bucket, Key })).Body.transformToString();

/** A tie: the longest game, and so the dearest. */
const NINE_MOVES = TIES.classic;
const newVisitor = () => visitorAt(() => games.url);

async function follow({ id }, { key }) {
  const page = await connect(games.url, { match: id, key });
  await page.subscribe();
  return page;
}

function gameSuite(...args) {
  const bucket = ['--bucket', judging.bucket, '--endpoint', judging.uploader.url];
  return execaNode(BIN, [...args, ...bucket], { stripFinalNewline: false });
}

it.runIf(process.env.TEST_LAMBDA_NODE)('runs each bundle on the Node that its template names', () => {
  for (const { resource, version } of [judging.judge, games.api, games.live]) {
    expect(resource.Runtime).toBe(`nodejs${Number.parseInt(version, 10)}.x`);
  }
});

describe('the judge', () => {
  it('judges an upload, in three runs', async () => {
    const Key = 'week 3/é+%.txt';
    const calls = await principals.judge.count(async () => {
      await s3.putObject({ Bucket: judging.bucket, Key, Body: 'XXX\nOO.\n...\n\nXOX\nXOO\nOXX\n' });
      expect(await judging.drain()).toBe(3);
    });
    expect(await read(`${Key}.results.txt`)).toBe('X wins\nDraw\n');
    expect(await read('week 3/results.txt')).toBe('X wins\nDraw\n');
    expect(calls).toEqual({ HeadObject: 6, GetObject: 1, PutObject: 1, CopyObject: 1, PutItem: 1, GetItem: 2 });
    await expect.poll(judging.judge.logged).toContainEqual(expect.objectContaining({ message: 'Judged', key: Key }));
  });

  it("keeps a person's own results.txt, with no right to tags", async () => {
    await s3.putObject({ Bucket: judging.bucket, Key: 'own/results.txt', Body: 'my homework' });
    await s3.putObject({ Bucket: judging.bucket, Key: 'own/boards.txt', Body: 'XXX\nOO.\n...\n' });
    await judging.drain();
    const { Contents } = await s3.listObjectsV2({ Bucket: judging.bucket, Prefix: 'own/results' });
    expect(await Promise.all(Contents.map(({ Key }) => read(Key)))).toEqual(['my homework', 'X wins\n']);
  });

  it("gives no folder to someone in a role, who could choose another's session name", async () => {
    const gate = await judging.gateFor('OwnFolderPolicyArn', { 'aws:userid': 'AROAEXAMPLE:ada' });
    onTestFinished(() => gate.close());
    const theirs = new S3(clientConfig(gate.url));
    for (const Prefix of ['home/AROAEXAMPLE:ada/', 'home/ada/']) {
      const [Bucket, Key] = [judging.bucket, `${Prefix}boards`];
      await expect(theirs.putObject({ Bucket, Key, Body: '' })).rejects.toMatchObject(DENIED);
      await expect(theirs.getObject({ Bucket, Key })).rejects.toMatchObject(DENIED);
      await expect(theirs.listObjectsV2({ Bucket, Prefix })).rejects.toMatchObject(DENIED);
    }
  });

  it('confines a user with the own-folder policy to a folder in which all works', async () => {
    const gate = await judging.gateFor('OwnFolderPolicyArn', { 'aws:username': 'ada', 'aws:userid': 'AIDAEXAMPLE' });
    onTestFinished(() => gate.close());
    const [Bucket, own, others] = [judging.bucket, 'home/ada/', 'home/adam/'];
    const { cwd } = folderWith({ boards: 'XXX\nOO.\n...\n' });
    const submit = (key) =>
      execaNode(BIN, ['submit', 'boards', '--key', key, '--bucket', Bucket, '--endpoint', gate.url], { cwd });
    const theirs = new S3(clientConfig(gate.url));
    await s3.putObject({ Bucket, Key: `${others}.notes`, Body: 'private' });

    expect((await submit(own)).stdout).toBe('X wins');
    await judging.drain();
    await theirs.deleteObject({ Bucket, Key: `${own}boards` });
    expect((await theirs.listObjectsV2({ Bucket, Prefix: own })).KeyCount).toBe(2);

    await expect(submit(others)).rejects.toThrow('Cannot use the bucket');
    for (const call of [
      () => theirs.getObject({ Bucket, Key: `${others}.notes` }),
      () => theirs.deleteObject({ Bucket, Key: `${others}.notes` }),
      () => theirs.copyObject({ Bucket, Key: `${own}.copy`, CopySource: `${Bucket}/${others}.notes` }),
      () => theirs.listObjectsV2({ Bucket, Prefix: 'home/' }),
      () => theirs.listObjectsV2({ Bucket }),
    ])
      await expect(call()).rejects.toMatchObject(DENIED);
  });

  it("acknowledges S3's test event, and the event of a file that is gone", async () => {
    judging.send({ Service: 'Amazon S3', Event: 's3:TestEvent', Bucket: judging.bucket });
    judging.send(s3Event(judging.bucket, { key: 'gone/a', size: 1, etag: '0', uploadedAt: new Date().toISOString() }));
    expect(await judging.drain()).toBe(2);
    await expect(read('gone/results.txt')).rejects.toThrow(expect.objectContaining({ name: 'NoSuchKey' }));
  });

  describe('given a file whose results take several parts', () => {
    const boards = 800_000;
    const file = join(scratch(), 'large.txt');
    beforeAll(() => writeFileSync(file, 'OOO\nXX.\nX..\n\n'.repeat(boards)));

    it('abandons its parts when one fails, and gets through on the next delivery, and needs its whole policy for that', async () => {
      principals.judge.failNext('UploadPart');
      async function submit() {
        const { stdout } = await gameSuite('submit', file);
        expect(stdout === 'O wins\n'.repeat(boards)).toBe(true);
        await judging.drain();
      }
      const calls = await principals.judge.count(async () =>
        expect(await principals.judge.unusedBy(submit)).toEqual([]),
      );
      expect(calls).toMatchObject({ AbortMultipartUpload: 1, ChangeMessageVisibility: 1, CompleteMultipartUpload: 1 });
    });

    it('lets an uploader abandon their parts too, which with the smoke test needs their whole policy', async () => {
      principals.uploader.failNext('UploadPart');
      const unused = await principals.uploader.unusedBy(async () => {
        await expect(gameSuite('submit', file)).rejects.toThrow('Cannot use the bucket');
        await gameSuite('smoke', games.url);
      });
      expect(unused).toEqual([]);
    });
  });
});

describe('the games', () => {
  it('plays a match with a read and a write for each move, and lists it', async () => {
    const visitor = newVisitor();
    const calls = await principals.api.count(async () => visitor.play(await visitor.start(), NINE_MOVES));
    expect(calls).toEqual({ GetItem: 9, PutItem: 11 });
    expect(await visitor.all('/matches')).toMatchObject([{ result: 'tie', profile: [{ ties: 1 }, { ties: 1 }] }]);
  });

  it.each([
    ['/saves', 'game', 'O\n7,,\n2,,\n9,,\n'],
    ['/profiles', 'profile', 'PlayerName W L T TG\nPlayerOne 3 1 0 4\nPlayerTwo 1 3 0 4\n'],
  ])('stores, renames, exports and deletes in %s', async (path, field, text) => {
    const visitor = newVisitor();
    const stored = await visitor.request('POST', path, { name: 'first', [field]: text });
    const { id } = await visitor.request('POST', `${path}/${stored.id}/rename`, { name: 'Zoë 五' });
    expect(await visitor.all(path)).toMatchObject([{ name: 'Zoë 五' }]);
    const file = await visitor.request('GET', `${path}/${id}/file`);
    expect(file.split(/\s+/)).toEqual(text.split(/\s+/));
    await visitor.request('DELETE', `${path}/${id}`);
    expect(await visitor.all(path)).toEqual([]);
  });

  it("keeps a visitor's key in a cookie that is only for HTTPS", async () => {
    const visitor = newVisitor();
    const [cookie] = (await visitor.call('POST', '/visitor/overview', {})).headers.getSetCookie();
    expect(cookie).toContain('; Secure');
    const headers = { cookie: cookie.split(';')[0] };
    const { body } = await newVisitor().call('POST', '/visitor/overview', { keyIsNew: true }, headers);
    expect(body.key).toBe(visitor.key);
  });

  it('passes the smoke test, with the uploader policy', async () => {
    const { stdout } = await gameSuite('smoke', games.url);
    expect(stdout).toMatch(/^(ok .*\n)+$/);
    expect(stdout).toContain('a board file is judged');
    await games.drain();
  });
});

describe('online play', () => {
  async function hosted() {
    const host = newVisitor();
    return { host, match: await host.start({ online: true }) };
  }

  it('pushes every move to both players', async () => {
    const players = [newVisitor(), newVisitor()];
    let match = null;
    const starting = await principals.api.count(async () => {
      const { id } = await players[0].start({ online: true });
      match = await players[1].request('POST', `/matches/${id}/join`, {});
    });
    const pages = [];
    const subscribing = await principals.live.count(async () => {
      for (const player of players) pages.push(await follow(match, player));
      await games.drain();
    });
    const moving = await principals.api.count(async () => {
      for (const [turn, cell] of NINE_MOVES.entries()) {
        match = await players[turn % 2].play(match, [cell]);
        for (const page of pages) expect((await page.nextPush()).match.board).toBe(match.board);
      }
    });
    expect(starting).toEqual({ GetItem: 1, PutItem: 4, Query: 1 });
    expect(subscribing).toEqual({ GetItem: 4, Query: 4, PutItem: 2, PostToConnection: 2 });
    expect(moving).toEqual({ GetItem: 9, PutItem: 9, Query: 9, PostToConnection: 18 });
    const { item } = principals.api.calls.findLast(({ operation }) => operation === 'PutItem');
    expect(itemSize(item), 'the match at its largest, against one write unit').toBeLessThanOrEqual(1024);
  });

  it("answers a page's heartbeat with the match, and writes nothing", async () => {
    const { host, match } = await hosted();
    const page = await follow(match, host);
    const calls = await principals.live.count(async () => expect((await page.subscribe()).match.id).toBe(match.id));
    expect(calls).toEqual({ GetItem: 2, Query: 1, PostToConnection: 1 });
  });

  it('accepts a handshake without a call to AWS', async () => {
    const { requestContext } = socketMessageEvent('new=', '');
    const event = { requestContext: { ...requestContext, routeKey: '$connect', eventType: 'CONNECT' }, headers: {} };
    const calls = await principals.live.count(async () =>
      expect(await games.live.invoke(event)).toEqual({ statusCode: 200 }),
    );
    expect(calls).toEqual({});
  });

  it("turns away a player's oldest page when they open one too many, and needs its whole policy for that", async () => {
    const { host, match } = await hosted();
    const unused = await principals.live.unusedBy(async () => {
      const oldest = await follow(match, host);
      for (let count = 0; count < MAX_CONNECTIONS_PER_PLAYER; count++) await follow(match, host);
      expect(await oldest.nextPush()).toEqual({ type: 'refused', reason: 'full' });
    });
    expect(unused).toEqual([]);
  });

  it('keeps a move whose push fails, and logs the line that the alarm counts', async () => {
    const { host, match } = await hosted();
    await follow(match, host);
    principals.api.failNext('PostToConnection');
    expect((await host.play(match, [5])).board).toBe('....X....');

    const { LogGroup } = games.api.resource.LoggingConfig;
    const filter = stacks.games.one(
      'AWS::Logs::MetricFilter',
      ({ LogGroupName, id }) => LogGroupName === LogGroup && id.includes('FailedPushes'),
    );
    const [, field, value] = /^\{ \$\.(\w+) = "(.+)" \}$/.exec(filter.FilterPattern);
    await expect.poll(games.api.logged).toContainEqual(expect.objectContaining({ [field]: value }));
  });
});

describe('an upload link', () => {
  // In UTF-16, which would not survive being passed on as text.
  const boards = Buffer.from('\ufeffXXX\r\nOO.\r\n...\r\n', 'utf16le');
  const { cwd } = folderWith({ 'é.txt': boards });

  /** A teacher with the uploader policy makes a link, and a student with no credentials uses it. */
  async function uploadByLink(folder) {
    const { parameters } = JSON.parse(stacks.site.one('Custom::AWS').Create);
    await s3.putObject({ ...parameters, Body: games.url });
    const { link } = JSON.parse((await gameSuite('link', folder, '--json')).stdout);
    const submit = ['submit', 'é.txt', '--link', link, '--name', 'Zoë'];
    return { link, ...(await execaNode(BIN, submit, { cwd, extendEnv: false })) };
  }

  /** The totals of the metrics that the API's log feeds. */
  function usageSoFar() {
    const totals = {};
    for (const line of games.api.logged())
      for (const { name, value } of metricsFromLog(stacks.games, games.api.resource, line))
        totals[name] = (totals[name] ?? 0) + value;
    return totals;
  }
  const usageSince = (before) =>
    Object.fromEntries(Object.entries(usageSoFar()).map(([name, total]) => [name, total - (before[name] ?? 0)]));

  it('takes a file to its results.txt, is counted for the spending cap, and is in no log', async () => {
    const before = usageSoFar();
    const { link, stdout } = await uploadByLink('7b/');
    expect(stdout).toBe('X wins');
    const { Contents } = await s3.listObjectsV2({ Bucket: judging.bucket, Prefix: '7b/Zoë-' });
    expect(Contents.map(({ Key }) => Key.split('/')[2])).toEqual(['results.txt', 'é.txt', 'é.txt.results.txt']);
    expect(await read(Contents[0].Key)).toBe('X wins\n');
    await expect.poll(() => usageSince(before)).toMatchObject({ uploads: 1, uploadedBytes: boards.length });
    expect(usageSince(before).bucketReads).toBeGreaterThan(0);
    expect(JSON.stringify([games.api.logged(), judging.judge.logged()])).not.toContain(link.slice(-32));

    expect((await gameSuite('link', '--list', '7b')).stdout).toMatch(/^\w{10} +until .* 7b\/\n$/);
    await gameSuite('link', '--revoke', link);
    await expect(execaNode(BIN, ['submit', 'é.txt', '--link', link, '--name', 'Eve'], { cwd })).rejects.toThrow(
      'revoked',
    );
  });

  it('counts large requests and large answers for the spending cap too', async () => {
    const before = usageSoFar();
    expect((await newVisitor().call('POST', '/matches', ' '.repeat(600 * 1024))).status).toBe(413);
    const largeAnswerBytes = (await (await fetch(`${games.url}/api/openapi.json`)).arrayBuffer()).byteLength;
    await expect.poll(() => usageSince(before)).toMatchObject({ extraRequestUnits: 1, largeAnswerBytes });
  });

  it("needs, with the games, the API's whole policy, which reads no board file and deletes none", async () => {
    const unused = await principals.api.unusedBy(async () => {
      await uploadByLink('8c/');
      await gameSuite('smoke', games.url);
      expect(await (await fetch(`${games.url}/api/health`)).json()).toMatchObject({ table: 'ok', bucket: 'ok' });
    });
    expect(unused).toEqual([]);
    const resource = `arn:aws:s3:::${judging.bucket}/8c/boards.txt`;
    for (const action of ['s3:GetObject', 's3:DeleteObject'])
      expect(allows(principals.api.grants, { action, resource })).toBe(false);
  });
});

it('takes a backup from a laptop into the deployed table and back, with nothing lost, under the backup policy', async () => {
  const cwd = scratch();
  const run = (...args) => execaNode(BIN, args, { cwd });
  const deployed = ['--table', stacks.games.output('TableName'), '--endpoint', games.operator.url];
  const laptop = await systemAt();
  const [onLaptop, resident] = [laptop.visitor(), newVisitor()];
  const onAws = visitorAt(() => games.url, onLaptop.key);
  const match = await storeOneOfEach(onLaptop, 'Zoë');
  await storeOneOfEach(resident, 'Ann');

  const unused = await principals.operator.unusedBy(async () => {
    await run('backup', 'there', '--data', laptop.data);
    await run('restore', 'there', ...deployed);
    expect(await everythingOf(onAws)).toEqual(await everythingOf(onLaptop));
    await onAws.play(match, [1]);
    await storeOneOfEach(onAws, 'Added');
    await run('restore', 'there', ...deployed);
    await run('backup', 'back', ...deployed);
  });
  await run('restore', 'back', '--data', laptop.data);
  for (const visitor of [onAws, resident])
    expect(await everythingOf(laptop.visitor(visitor.key))).toEqual(await everythingOf(visitor));
  expect([(await onLaptop.reload(match)).board, unused]).toEqual(['O...X....', []]);
});
