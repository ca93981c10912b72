import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { marshall } from '@aws-sdk/util-dynamodb';
import { execaNode } from 'execa';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { backupBytes, itemsIn } from '../../cli/backup/file.ts';
import { visitorOf } from '../../functions/store/ids.ts';
import { FORMAT } from '../../functions/tables.ts';
import { clientConfig } from '../../local/clients.ts';
import { BIN } from '../support/command.ts';
import { expectedOf, RELEASES } from '../support/fixtures.ts';
import { inProcess } from '../support/in-process.ts';
import { startProxy } from '../support/proxy.ts';
import { folderWith, scratch } from '../support/scratch.ts';
import { everythingOf, SAVED_GAME, storeOneOfEach, systemAt } from '../support/system.ts';

afterEach(() => vi.useRealTimers());

/** Runs the command on a data folder, or on a table if one is named. It gives the lines printed, or throws the message. */
async function command(name, file, { data, table, endpoint }) {
  const place = table ? ['--table', table, '--endpoint', endpoint] : ['--data', data];
  const { status, stdout, stderr } = await inProcess([name, file, ...place]);
  if (status !== 0) throw new Error(stderr);
  return stdout.trimEnd().split('\n');
}
async function backup(place, file = join(scratch(), 'games.backup')) {
  await command('backup', file, place);
  return file;
}
const restore = (file, place) => command('restore', file, place);
const fileOf = async (items) => join(folderWith({ backup: await buffer(backupBytes([items])) }).cwd, 'backup');

test('the command backs up a running server for its owner alone, and restores it into a new folder, once', async () => {
  const system = await systemAt();
  const ada = system.visitor();
  await storeOneOfEach(ada, 'Zoë\u00a0五');
  await ada.start({ online: true });
  const cwd = scratch();
  const run = async (...args) => (await execaNode(BIN, args, { cwd })).stdout;

  expect(await run('backup', 'copy', '--data', system.data)).toBe('Backed up 2 matches, 1 save and 1 profile to copy');
  if (process.platform !== 'win32') expect(statSync(join(cwd, 'copy')).mode & 0o777).toBe(0o600);
  expect(await run('restore', 'copy', '--data', 'new/folder')).toBe('Restored 2 matches, 1 save and 1 profile.');
  expect(await run('restore', 'copy', '--data', 'new/folder')).toContain(
    'or newer there: 2 matches, 1 save and 1 profile.',
  );
  expect(await everythingOf((await systemAt(join(cwd, 'new/folder'))).visitor(ada.key))).toEqual(
    await everythingOf(ada),
  );
});

test.each(RELEASES)(
  'what was stored in %s goes through a backup into a table in which its visitors have other things',
  async (release) => {
    const { madeAt, visitors } = expectedOf(release);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.parse(madeAt) + 60_000, shouldAdvanceTime: true });
    const data = scratch();
    cpSync(`test/fixtures/${release}/data`, data, { recursive: true });
    const system = await systemAt();
    for (const key of Object.keys(visitors)) await storeOneOfEach(system.visitor(key), 'Other');

    await restore(await backup({ data }), system);
    for (const [key, lists] of Object.entries(visitors)) {
      for (const [path, items] of Object.entries(lists)) {
        const found = await system.visitor(key).all(path);
        expect(found).toHaveLength(items.length + 1);
        expect(found.filter(({ id }) => items.some((item) => item.id === id))).toMatchObject(items);
      }
    }
  },
);

describe('a restore into a table that has data', () => {
  test('brings the newer copy of each item, whichever side has it', async () => {
    const [laptop, server] = [await systemAt(), await systemAt()];
    const onLaptop = laptop.visitor();
    const onServer = server.visitor(onLaptop.key);
    const [first, second] = [await storeOneOfEach(onLaptop, 'Ann'), await onLaptop.start()];
    await restore(await backup(laptop), server);

    await onLaptop.play(first, [1]);
    await onServer.play(second, [9]);
    const [save] = await onServer.all('/saves');
    await onServer.request('POST', `/saves/${save.id}/rename`, { name: 'Renamed' });
    expect(await restore(await backup(laptop), server)).toEqual([
      'Restored 1 match, 0 saves and 0 profiles.',
      'Already there, or newer there: 1 match, 1 save and 1 profile.',
    ]);
    expect(await everythingOf(onServer)).toMatchObject([
      [{ board: '........X' }, { board: 'O...X....' }],
      [{ name: 'Renamed' }],
      [{ name: 'Ann' }],
    ]);
  });

  test('does not undo a move that is made between its read and its write', async () => {
    const [laptop, server] = [await systemAt(), await systemAt()];
    const ada = laptop.visitor();
    const match = await ada.start();
    await restore(await backup(laptop), server);
    await ada.play(match, [1]);

    const proxy = await startProxy(server.dynamodb);
    proxy.fault = async ({ body }) =>
      void (String(body).includes('#a0') && (await server.visitor(ada.key).move(match, 9)));
    await restore(await backup(laptop), { table: 'games', endpoint: proxy.url });
    await proxy.close();
    expect((await server.visitor(ada.key).reload(match)).board).toBe('........X');
  });

  test('keeps both of two saves with one name', async () => {
    const [laptop, server] = [await systemAt(), await systemAt()];
    const { key } = laptop.visitor();
    await laptop.visitor(key).request('POST', '/saves', { name: 'Ours', game: SAVED_GAME });
    await server.visitor(key).request('POST', '/saves', { name: 'Ours', game: 'X\n,,\n,X,\n,,\n' });
    await restore(await backup(laptop), server);
    const saves = await server.visitor(key).all('/saves');
    expect(saves.map(({ name, board }) => `${name} ${board}`)).toEqual(['Ours X........', 'Ours (2) ....X....']);
  });

  test('lists the saves of format 2 from both sides, though each side has its own list of names', async () => {
    const system = await systemAt();
    const ada = system.visitor();
    await ada.request('POST', '/saves', { name: 'model', game: SAVED_GAME });
    const db = new DynamoDB(clientConfig(system.dynamodb));
    const { content } = (await db.scan({ TableName: 'games' })).Items.find((item) => item.content);
    const common = { pk: `visitor#${visitorOf(ada.key)}`, format: 2, revision: 'r' };
    const withOneSave = (name) => [
      marshall({ ...common, sk: 'save!names', entries: [{ name, uid: name.repeat(22), sk: `save@${name}` }] }),
      { ...marshall({ ...common, sk: `save@${name}`, updatedAt: '2026-01-01T00:00:00.000Z' }), content },
    ];
    for (const name of ['a', 'b', 'a']) await restore(await fileOf(withOneSave(name)), system);
    expect((await ada.all('/saves')).map(({ name }) => name)).toEqual(['a', 'b', 'model']);
  });

  test('brings back a deleted save, but nothing of someone who has deleted everything', async () => {
    const system = await systemAt();
    const [careless, leaver] = [system.visitor(), system.visitor()];
    await Promise.all([storeOneOfEach(careless, 'Ann'), storeOneOfEach(leaver, 'Cy')]);
    const [file, before] = [await backup(system), await everythingOf(careless)];
    await careless.request('DELETE', `/saves/${before[1][0].id}`);
    await leaver.request('DELETE', '/visitor');

    expect(await restore(file, system)).toContain(
      'Left out, since their owners have deleted everything: 1 match, 1 save and 1 profile.',
    );
    expect([await everythingOf(careless), await everythingOf(leaver)]).toEqual([before, [[], [], []]]);
  });

  test('keeps what a program has stored with its key after deleting everything', async () => {
    const [laptop, server] = [await systemAt(), await systemAt()];
    const ada = laptop.visitor();
    await ada.request('DELETE', '/visitor');
    await restore(await backup(laptop), server);
    await storeOneOfEach(ada, 'Ann');
    await restore(await backup(laptop), server);
    expect(await everythingOf(server.visitor(ada.key))).toEqual(await everythingOf(ada));
  });
});

describe('a backup file', () => {
  const items = ['a', 'é\u2028\n'].map((name) => marshall({ pk: 'p', sk: `save@${name}`, format: FORMAT }));
  async function read(content) {
    const file = await open(join(folderWith({ content }).cwd, 'content'));
    const found = [];
    try {
      for await (const item of itemsIn(file, '')) found.push(item);
      return found;
    } finally {
      await file.close();
    }
  }

  test('is refused when cut off anywhere, or with any bit changed that carries meaning', async () => {
    const bytes = await buffer(backupBytes([items]));
    // Its last byte is a line end, which nothing needs.
    const anywhere = fc.nat(bytes.length - 2);
    await fc.assert(
      fc.asyncProperty(anywhere, fc.nat(7), async (at, bit) => {
        await expect(read(bytes.subarray(0, at))).rejects.toThrow('Nothing was restored');
        await expect(read(bytes.with(at, bytes[at] ^ (1 << bit)))).rejects.toThrow('Nothing was restored');
      }),
    );
  });

  test("reads the same with Windows's line ends, a byte order mark or blank lines at its end", async () => {
    const text = String(await buffer(backupBytes([items])));
    for (const variant of [text, text.replaceAll('\n', '\r\n'), `\ufeff${text}`, `${text}\n\n`, text.trimEnd()])
      expect(await read(variant)).toEqual(items);
  });

  test.each([
    ['a line removed', (text) => text.replace(/\n.*/, ''), 'cut off or changed'],
    ['another after it', (text) => text + text, 'added to its end'],
    ['a later format', (text) => text.replace(':1,', ':2,'), 'a later release made it'],
    ['boards in it', () => 'XXX\nOO.\n...\n', 'not a backup'],
    [
      'an item of a later format',
      () => buffer(backupBytes([[marshall({ pk: 'p', sk: 's', format: FORMAT + 1 })]])),
      'items of format',
    ],
  ])('with %s is refused before the folder is even made', async (_, spoil, cause) => {
    const { cwd } = folderWith({ file: await spoil(String(await buffer(backupBytes([items])))) });
    await expect(restore(join(cwd, 'file'), { data: join(cwd, 'data') })).rejects.toThrow(cause);
    expect(readdirSync(cwd)).toEqual(['file']);
  });
});

describe('a slip', () => {
  test('of backing up an empty system over the only backup keeps that backup', async () => {
    const system = await systemAt();
    await storeOneOfEach(system.visitor(), 'Ann');
    const cwd = scratch();
    const file = await backup(system, join(cwd, 'only'));
    chmodSync(file, 0o644);
    const content = readFileSync(file, 'utf8');
    await backup(await systemAt(), file);
    const [, kept] = readdirSync(cwd).sort();
    expect(readFileSync(join(cwd, kept), 'utf8')).toBe(content);
    if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test('of naming another file, a folder, a data folder that is not there or a wrong table changes nothing', async () => {
    const system = await systemAt();
    const { cwd, read } = folderWith({ essay: 'my essay' });
    const [file, typo] = [join(cwd, 'new'), join(cwd, 'typo')];
    await expect(backup(system, join(cwd, 'essay'))).rejects.toThrow('is not a backup');
    await expect(backup(system, cwd)).rejects.toThrow('it is a folder');
    await expect(backup({ data: typo }, file)).rejects.toThrow('has no database');
    await expect(backup({ table: 'typo', endpoint: system.dynamodb }, file)).rejects.toThrow('no such table');
    await expect(restore(cwd, system)).rejects.toThrow('it is a folder');
    expect([readdirSync(cwd), read('essay'), existsSync(typo)]).toEqual([['essay'], 'my essay', false]);
  });

  test('of a table that stops answering leaves the earlier backup in its place', async () => {
    const system = await systemAt();
    const cwd = scratch();
    const file = await backup(system, join(cwd, 'nightly'));
    const proxy = await startProxy(system.dynamodb);
    proxy.fault = () => 'refuse';
    await expect(backup({ table: 'games', endpoint: proxy.url }, file)).rejects.toThrow('Cannot use the table');
    await proxy.close();
    expect(readdirSync(cwd)).toEqual(['nightly']);
  });
});
