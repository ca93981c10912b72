import { parse } from 'content-disposition';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_STORED } from '../../../core/limits.ts';
import { visitorOf, visitorPartition } from '../../../functions/store/ids.ts';
import { useApi } from '../../support/api.ts';

const api = useApi();
const GAME = 'O\n7,,\n2,,\n9,,\n';
const PROFILE = 'PlayerName   W   L   T   TG\nPlayerOne    3   1   0   4\nPlayerTwo    1   3   0   4\n';

/** The API gives up on long work after some seconds. With its clock stopped, a slow machine cannot fail a test. */
function stopTheClock() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
}

describe.each([
  ['/saves', { game: GAME }, GAME],
  ['/profiles', { profile: PROFILE }, PROFILE],
])('%s', (path, content, text) => {
  const store = (visitor, name, more) => visitor.post(path, { name, ...content, ...more });
  const names = async (visitor) => (await visitor.all(path)).map(({ name }) => name);

  test('one is stored, renamed, downloaded and deleted, and nobody else sees it', async () => {
    const ada = api.visitor();
    const { id } = (await store(ada, 'first')).body;
    expect((await api.visitor().get(`${path}/${id}`)).status).toBe(404);
    const renamed = (await ada.post(`${path}/${id}/rename`, { name: 'second' })).body;
    expect([await names(ada), (await ada.get(`${path}/${renamed.id}/file`)).body]).toEqual([['second'], text]);
    expect((await ada.delete(`${path}/${renamed.id}`)).status).toBe(204);
    expect(await names(ada)).toEqual([]);
  });

  test('two tabs cannot silently overwrite each other', async () => {
    const ada = api.visitor();
    const { id, revision } = (await store(ada, 'shared')).body;
    expect((await store(ada, 'shared')).body.code).toBe('exists');
    expect((await store(ada, 'shared', { replaces: revision })).status).toBe(201);
    expect((await store(ada, 'shared', { replaces: revision })).body.code).toBe('stale');
    expect((await ada.delete(`${path}/${id}?revision=${revision}`)).body.code).toBe('stale');
  });

  test('a rename keeps the uid, and one onto a taken name keeps both', async () => {
    const ada = api.visitor();
    const { id, uid } = (await store(ada, 'a')).body;
    await store(ada, 'b');
    expect((await ada.post(`${path}/${id}/rename`, { name: 'b' })).body.code).toBe('exists');
    await ada.post(`${path}/${id}/rename`, { name: 'c' });
    expect([await names(ada), (await ada.get(`${path}/~${uid}`)).body.name]).toEqual([['b', 'c'], 'c']);
  });

  test.each([0, 1, 2])('a rename that fails at its call %i to the table leaves one copy', async (failing) => {
    const ada = api.visitor();
    const { id } = (await store(ada, 'a')).body;
    let calls = 0;
    api.proxy.fault = () => (calls++ >= failing ? 'refuse' : undefined);
    const { status } = await ada.post(`${path}/${id}/rename`, { name: 'b' });
    api.proxy.fault = () => undefined;
    expect(await names(ada)).toEqual([status === 200 ? 'b' : 'a']);
  });

  test.each([0, 1].flatMap((call) => ['b', 'c'].map((name) => [call, name])))(
    'a rename to b, crossed at its call %i by a rename to %s, leaves one copy',
    async (crossedAt, name) => {
      const ada = api.visitor();
      const { id } = (await store(ada, 'a')).body;
      let [calls, rival] = [0, null];
      api.proxy.fault = async () => {
        if (calls++ === crossedAt) rival = await ada.post(`${path}/${id}/rename`, { name });
      };
      await ada.post(`${path}/${id}/rename`, { name: 'b' });
      expect([rival.status, await names(ada)]).toEqual([200, [name]]);
    },
  );

  test('of many that are stored under one name at once, one is kept, and a repeat succeeds', async () => {
    const ada = api.visitor();
    const ids = ['a', 'b', 'c', 'd'];
    const statuses = () => Promise.all(ids.map(async (requestId) => (await store(ada, 'x', { requestId })).status));
    const first = await statuses();
    expect([first.toSorted(), await statuses(), await names(ada)]).toEqual([[201, 409, 409, 409], first, ['x']]);
  });

  test('with keepBoth, all that are stored under one name at once are kept, each once', async () => {
    const ada = api.visitor();
    const ids = ['a', 'b', 'c', 'a'];
    await Promise.all(ids.map((requestId) => store(ada, 'x', { requestId, keepBoth: true })));
    expect(await names(ada)).toEqual(['x', 'x (2)', 'x (3)']);
  });

  test('a name stays text, in the list and in the download header', async () => {
    const ada = api.visitor();
    const name = `../<b>"é"; 50%/#?😀`;
    const { id } = (await store(ada, name)).body;
    expect(await names(ada)).toEqual([name]);
    const header = (await ada.get(`${path}/${id}/file`)).headers.get('content-disposition');
    expect(header).toMatch(/^attachment; [ -~]+$/);
    expect(parse(header).parameters.filename).toMatch(/^_\.__b__é_; 50%_#_😀\.(csv|txt)$/);
    for (const bad of ['', '   ', 'a\0b', 'x'.repeat(61)])
      expect((await store(ada, bad)).body.message).toMatch(/^A name/);
  });
});

test('a visitor can keep a limited number of saves, listed in pages, and can delete everything', async () => {
  stopTheClock();
  const [ada, other] = [api.visitor(), api.visitor()];
  const names = Array.from({ length: MAX_STORED }, (_, index) => `game ${index}`);
  const { uid } = (await ada.post('/saves', { name: names[0], game: GAME })).body;
  const first = (await api.items()).find((item) => item.uid === uid);
  for (const [index, name] of names.entries())
    if (index > 0) await api.putItem({ ...first, name, uid: `${index}`, sk: `save@${index}` });
  for (const visitor of [ada, other]) await visitor.post('/profiles', { name: 'ours', profile: PROFILE });
  await ada.start();
  const listed = await ada.all('/saves');
  expect(listed.map(({ name }) => name)).toEqual(names.sort());
  expect((await ada.post('/saves', { name: 'one more', game: GAME })).body.code).toBe('too-many');
  expect((await ada.post('/saves', { name: listed[0].name, replaces: listed[0].revision, game: GAME })).status).toBe(
    201,
  );

  expect((await ada.delete('/visitor')).body).toEqual({ done: true });
  expect([await ada.all('/saves'), await ada.all('/profiles'), await ada.all('/matches')]).toEqual([[], [], []]);
  expect(await other.all('/profiles')).toHaveLength(1);
});

test('100 saves that one visitor sends at once are all stored', async () => {
  stopTheClock();
  const ada = api.visitor();
  const sent = Array.from({ length: 100 }, (_, index) => ada.post('/saves', { name: `game ${index}`, game: GAME }));
  expect((await Promise.all(sent)).map(({ status }) => status)).toEqual(Array(100).fill(201));
  expect(await ada.all('/saves')).toHaveLength(100);
});

test('items of formats 1 and 2 keep their names and uids, and can be replaced, renamed and deleted', async () => {
  const ada = api.visitor();
  const pk = visitorPartition(visitorOf(ada.key));
  const content = { game: (await ada.start()).game, computer: null };
  const entries = [
    { name: 'renamed', uid: 'one', sk: 'save#first' },
    { name: 'second', uid: 'two', sk: 'save@2' },
    { name: 'third', uid: 'three', sk: 'save@3' },
  ];
  for (const sk of ['save#first', 'save@2', 'save@3', 'save@never-named'])
    await api.putItem({ pk, sk, content, revision: 'r', updatedAt: '2026-01-01T00:00:00.000Z', format: 2 });
  await api.putItem({ pk, sk: 'save!names', entries, revision: 'n', format: 2 });

  await ada.post('/saves', { name: 'renamed', replaces: 'r', game: GAME });
  await ada.post('/saves/~two/rename', { name: 'later' });
  await ada.delete('/saves/~three');
  expect(await ada.all('/saves')).toMatchObject([
    { name: 'later', uid: 'two', revision: 'r' },
    { name: 'renamed', uid: 'one', kind: 'numerical' },
  ]);
});

test('a save keeps its moves, the level and the side, and playing on does not change it', async () => {
  const ada = api.visitor();
  const match = await ada.play(await ada.start({ computer: 'hard', side: 'O' }), [5, 1]);
  const { id } = (await ada.post('/saves', { name: 'vs', game: match.game, computer: { level: 'hard', side: 'O' } }))
    .body;
  await ada.move(match, 9);
  expect((await ada.get(`/saves/${id}`)).body).toMatchObject({
    board: 'O...X....',
    game: match.game,
    computer: { level: 'hard', side: 'O' },
  });
});

test('a game that the rules forbid cannot be saved', async () => {
  const save = async (board, next, moves) =>
    (await api.visitor().post('/saves', { name: 'x', game: { start: { kind: 'classic', board, next }, moves } })).body
      .code;
  expect([
    await save('XX.......', 'O', []),
    await save('X........', 'X', []),
    await save('1........', 'O', []),
    await save('X........', 'O', [{ cell: 1 }]),
  ]).toEqual(['impossible', 'impossible', 'unreadable', 'illegal']);
});

describe('deleting everything', () => {
  test('finds a match that is too new for the indexes', async () => {
    const ada = api.visitor();
    const query = api.table.query.bind(api.table);
    const lagging = vi
      .spyOn(api.table, 'query')
      .mockImplementation((ask, most) => (ask.IndexName ? [] : query(ask, most)));
    onTestFinished(() => lagging.mockRestore());
    const own = await ada.start();
    const shared = await api.visitor().start({ online: true });
    await ada.post(`/matches/${shared.id}/join`);
    expect((await ada.delete('/visitor')).body).toEqual({ done: true });
    expect([(await ada.reload(own)).code, (await ada.reload(shared)).you]).toEqual(['not-found', null]);
  });

  test('finds what another device adds meanwhile', async () => {
    const ada = api.visitor();
    await ada.start();
    api.proxy.fault = async ({ name }) => {
      if (name !== 'DeleteItem') return;
      api.proxy.fault = () => undefined;
      await ada.start();
      await ada.post('/saves', { name: 'late', game: GAME });
    };
    expect((await ada.delete('/visitor')).body).toEqual({ done: true });
    expect([await ada.all('/matches'), await ada.all('/saves')]).toEqual([[], []]);
  });
});
