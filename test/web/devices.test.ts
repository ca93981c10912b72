/** A and B are two devices with one key. */
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_ANSWER_MS, MAX_COUNTED_TALLIES, MAX_TALLIES } from '../../core/limits.ts';
import { emptyProfile } from '../../core/profile.ts';
import { visitorOf } from '../../functions/store/ids.ts';
import { FORMAT } from '../../functions/tables.ts';
import { useApi } from '../support/api.ts';
import { deviceFor } from '../support/devices.ts';
import { tally, WINS } from '../support/visitor.ts';

const api = useApi();

function openOn(visitor) {
  const device = deviceFor(api, visitor.key);
  const session = Object.assign(device.openTab(), { device });
  onTestFinished(session.close);
  return session;
}

async function twoDevices(moves = [], { hasProfile = false } = {}) {
  const ada = api.visitor();
  const [a, b] = [openOn(ada), openOn(ada)];
  if (hasProfile) a.loadProfile(a.store({ list: 'profiles', name: 'Us', content: emptyProfile() }));
  const id = a.start({});
  a.play(id, moves);
  await a.settle();
  await b.sync.refresh();
  const scores = async (list) => (await ada.all(list)).map(tally);
  return { ada, a, b, id, scores };
}

/** `one` does something offline while `other` does something else, which reaches the server first. */
async function apart(one, offline, other, meanwhile) {
  one.device.setOffline(true);
  offline();
  meanwhile();
  await other.settle();
  one.device.setOffline(false);
  await one.settle();
}

function winAgain(session, id) {
  session.act(id, { type: 'next' });
  session.play(id, WINS.classic);
}

test('A plays two more games offline while B only taps Play again: three games in all', async () => {
  const { a, b, id, scores } = await twoDevices(WINS.classic);
  await apart(
    a,
    () => [winAgain(a, id), winAgain(a, id)],
    b,
    () => b.act(id, { type: 'next' }),
  );
  expect(await scores('/matches')).toEqual([['3 0 0 3', '0 3 0 3']]);
});

test('A and B each finish a different win from one position: two games', async () => {
  const { a, b, id, scores } = await twoDevices([1, 4, 2, 5], { hasProfile: true });
  await apart(
    a,
    () => a.play(id, [3]),
    b,
    () => b.play(id, [9, 6]),
  );
  const both = [['1 1 0 2', '1 1 0 2']];
  expect([await scores('/matches'), await scores('/profiles'), a.notices()]).toEqual([both, both, []]);
});

test.each(['before', 'after'])(
  "A saves the match as a profile, and B's game, sent %s that, is added to it",
  async (order) => {
    const { a, b, id, scores } = await twoDevices(WINS.classic);
    const save = () => a.loadProfile(a.store({ list: 'profiles', name: 'Us', content: a.match(id).profile }), id);
    const play = () => winAgain(b, id);
    await (order === 'before' ? apart(a, save, b, play) : apart(b, play, a, save));
    expect(await scores('/profiles')).toEqual([['2 0 0 2', '0 2 0 2']]);
  },
);

test('A swaps sides while B ends that game offline: the match and the profile name one winner', async () => {
  const { a, b, id, scores } = await twoDevices([1, 4, 2, 5], { hasProfile: true });
  await apart(
    b,
    () => b.play(id, [3]),
    a,
    () => a.act(id, { type: 'sides', side: 'O' }),
  );
  const asPlayed = [['1 0 0 1', '0 1 0 1']];
  expect([await scores('/matches'), await scores('/profiles')]).toEqual([asPlayed, asPlayed]);
});

test('a name given on B outlives moves made on A', async () => {
  const { ada, a, b, id } = await twoDevices();
  await apart(
    b,
    () => b.act(id, { type: 'name', seat: 1, name: 'Bo' }),
    a,
    () => a.play(id, [5]),
  );
  expect(await ada.reload({ id })).toMatchObject({ board: '....X....', profile: [{}, { name: 'Bo' }] });
});

test('games from before a profile was loaded, or after it was unloaded, are not added to it', async () => {
  const { a, id, scores } = await twoDevices();
  a.device.setOffline(true);
  winAgain(a, id);
  a.loadProfile(a.store({ list: 'profiles', name: 'Us', content: emptyProfile() }), id);
  winAgain(a, id);
  a.loadProfile(null, id);
  winAgain(a, id);
  a.device.setOffline(false);
  await a.settle();
  expect([(await scores('/matches'))[0][0], (await scores('/profiles'))[0][0]]).toEqual(['3 0 0 3', '1 0 0 1']);
});

test('games in a match that B has deleted reach the profile, and the match stays deleted', async () => {
  const { a, b, id, scores } = await twoDevices(WINS.classic, { hasProfile: true });
  await apart(
    a,
    () => winAgain(a, id),
    b,
    () => b.deleteMatch(id),
  );
  expect([await scores('/matches'), a.match(id), await scores('/profiles')]).toEqual([
    [],
    null,
    [['2 0 0 2', '0 2 0 2']],
  ]);
});

test('a match that the profile no longer remembers adds only its new games', async () => {
  const { ada, a, id, scores } = await twoDevices(WINS.classic, { hasProfile: true });
  const [{ name, profile, revision }] = await ada.all('/profiles');
  const counted = Array.from({ length: MAX_COUNTED_TALLIES }, (_, index) => ({ id: `${index}`, results: [1, 0, 0] }));
  const { body } = await ada.post('/profiles', { name, profile, replaces: revision, counted });
  expect(body.counted).toEqual(counted);
  winAgain(a, id);
  await a.settle();
  expect(await scores('/profiles')).toEqual([['2 0 0 2', '0 2 0 2']]);
});

test.each(['writes', 'reads'])(
  'a match that expired adds only its new games, if the device %s first',
  async (first) => {
    const { ada, a, id, scores } = await twoDevices(WINS.classic, { hasProfile: true });
    // In the meantime the match has left the table, and the profile has forgotten its tally.
    const [{ name, profile, revision }] = await ada.all('/profiles');
    const counted = Array.from({ length: MAX_COUNTED_TALLIES }, (_, index) => ({ id: `${index}`, results: [1, 0, 0] }));
    await ada.post('/profiles', { name, profile, replaces: revision, counted });
    await api.restore((await api.items()).filter(({ pk }) => !pk.includes(id)));
    a.device.clockError = Date.parse(a.match(id).expiresAt) - Date.now() + 1000;

    a.device.fault = (_, { method }) => (first === 'reads' && method === 'PUT' ? 'drop' : undefined);
    winAgain(a, id);
    await a.sync.refresh(id);
    a.device.fault = () => undefined;
    await a.settle();
    const two = [['2 0 0 2', '0 2 0 2']];
    expect([await scores('/matches'), await scores('/profiles')]).toEqual([two, two]);
  },
);

test('a match with too many tallies still gives its game to the profile, and can be deleted', async () => {
  const { ada, a, id, scores } = await twoDevices([], { hasProfile: true });
  const tallies = Array.from({ length: MAX_TALLIES }, (_, device) => ({
    device: `${device}`,
    profileUid: null,
    computer: null,
    results: [0, 0, 1],
    earlier: [0, 0, 1],
  }));
  expect((await ada.call('PUT', `/matches/${id}`, { ...a.match(id), tallies })).status).toBe(200);
  a.device.setOffline(true);
  a.play(id, WINS.classic);
  a.deleteMatch(id);
  a.device.setOffline(false);
  await expect.poll(() => a.sync.retryNow().then(() => a.replica.hasPending())).toBe(false);
  expect([await scores('/matches'), await scores('/profiles')]).toEqual([[], [['1 0 0 1', '0 1 0 1']]]);
});

test("a program's games in a match of the site are counted once, by the program", async () => {
  const { ada, a, id, scores } = await twoDevices(WINS.classic, { hasProfile: true });
  const match = await ada.play((await ada.act(await ada.reload({ id }), 'next')).body, WINS.classic);
  await ada.post(`/profiles/~${match.profileUid}/games`, { winner: 0, device: 'program', sequence: 1 });
  winAgain(a, id);
  await a.settle();
  const three = [['3 0 0 3', '0 3 0 3']];
  expect([await scores('/matches'), await scores('/profiles')]).toEqual([three, three]);
});

describe('online', () => {
  async function withFriend() {
    const [a, friend] = [openOn(api.visitor()), api.visitor()];
    const id = a.start({ online: true });
    await a.settle();
    await friend.post(`/matches/${id}/join`);
    await a.sync.refresh(id);
    const friendPlays = async (cell) => friend.move(await friend.reload({ id }), cell);
    return { a, friend, id, friendPlays };
  }

  test('a resignation made offline stands, though the friend has moved', async () => {
    const { a, friend, id, friendPlays } = await withFriend();
    a.play(id, [1]);
    await a.settle();
    a.device.setOffline(true);
    a.act(id, { type: 'resign' });
    await friendPlays(5);
    a.device.setOffline(false);
    await a.settle();
    expect([await friend.reload({ id }), a.notices()]).toMatchObject([{ board: 'X...O....', result: 'O' }, []]);
  });

  test('after a restore, a move takes a few requests, and the player is told and shown where the game is', async () => {
    const { a, id, friendPlays } = await withFriend();
    const backup = await api.items();
    a.play(id, [1]);
    await a.settle();
    await friendPlays(5);
    await a.sync.refresh(id);
    await api.restore(backup);
    a.device.requests = [];
    a.play(id, [2]);
    await a.settle();
    expect([a.device.requests.length, a.match(id).board, a.notices()]).toEqual([
      2,
      '.........',
      [expect.stringMatching(/not taken/)],
    ]);
  });
});

describe('a server that is restored', () => {
  test('from a copy a few moves old gets the game as this device has it, in one request', async () => {
    const { ada, a, id } = await twoDevices([1]);
    const backup = await api.items();
    for (const cell of [4, 2]) await Promise.all([a.play(id, [cell]), a.settle()]);
    await api.restore(backup);
    a.device.requests = [];
    a.play(id, [5]);
    await a.settle();
    expect([a.device.requests.length, (await ada.reload({ id })).board]).toEqual([1, 'XX.OO....']);
  });

  test('is sent the games and the matches that it lost, with no further move', async () => {
    const { a, id, scores } = await twoDevices([], { hasProfile: true });
    const backup = await api.items();
    for (const each of [id, a.start({})]) a.play(each, WINS.classic);
    await a.settle();
    await api.restore(backup);
    await a.sync.refresh();
    expect([(await scores('/matches')).flat(), await scores('/profiles')]).toEqual([
      ['1 0 0 1', '0 1 0 1', '1 0 0 1', '0 1 0 1'],
      [['2 0 0 2', '0 2 0 2']],
    ]);
  });

  test('lists a lost match again on a device that found it gone, once the other has sent it back', async () => {
    const { a, b, id } = await twoDevices(WINS.classic);
    await api.restore((await api.items()).filter(({ pk }) => !pk.includes(id)));
    await b.sync.refresh();
    expect(b.matches.value).toEqual([]);
    await a.sync.refresh();
    await b.sync.refresh();
    expect([b.matches.value.map(tally), [...b.remote.missing.value]]).toEqual([[['1 0 0 1', '0 1 0 1']], []]);
  });
});

test.each([
  [500, /has a fault/],
  [403, /A filter/],
])(
  'while one match always gets a %i the rest goes on, and its change is shown and arrives later',
  async (status, cause) => {
    const { ada, a, id } = await twoDevices();
    a.device.fault = (path) => path.includes(id) && new Response('<h1>No</h1>', { status });
    a.play(id, [5]);
    await expect.poll(() => a.sync.stuck.value).toMatchObject([{ resourceId: id, error: { message: cause } }]);

    const [sent, read] = [a.start({}), (await ada.start()).id];
    await a.sync.refresh();
    expect([(await ada.reload({ id: sent })).id, a.match(read).id, a.sync.outage.value]).toEqual([sent, read, null]);
    a.device.fault = () => undefined;
    await expect.poll(async () => [(await ada.reload({ id })).board, a.sync.stuck.value]).toEqual(['....X....', []]);
  },
);

test('a server that is rolled back to a release without the route loses no game', async () => {
  const { a, id, scores } = await twoDevices();
  a.device.fault = (_, { method }) => method === 'PUT' && Response.json({ code: 'not-found' }, { status: 404 });
  a.play(id, WINS.classic);
  await a.sync.refresh();
  a.device.fault = () => undefined;
  await a.settle();
  expect(await scores('/matches')).toEqual([['1 0 0 1', '0 1 0 1']]);
});

test('a read does not wait for a change that gets no answer', async () => {
  const { ada, a, id } = await twoDevices();
  a.device.fault = (_, { method }) => method === 'PUT' && new Promise(() => {});
  a.play(id, [5]);
  const other = await ada.start();
  void a.sync.refresh();
  await expect.poll(() => a.match(other.id)).not.toBeNull();
});

test('A deletes everything while B has unsent changes: B says so, and stores nothing under that key', async () => {
  const { ada, b, id } = await twoDevices([], { hasProfile: true });
  b.device.setOffline(true);
  b.play(id, WINS.classic);
  b.start({ online: true });
  b.store({ list: 'profiles', name: 'Club', content: emptyProfile() });
  await ada.delete('/visitor');
  b.device.setOffline(false);
  await b.settle();
  const left = (await api.items()).filter((item) => JSON.stringify(item).includes(visitorOf(ada.key)));
  expect([left.map(({ sk }) => sk), b.matches.value, b.notices()]).toEqual([
    ['deleted'],
    [],
    [expect.stringMatching(/was deleted/)],
  ]);
  await expect.poll(() => b.replica.key.value).toMatch(/^[\w-]{22}$/);
});

test('items of a later format, as after a rollback, are left out of the lists, and the rest is listed', async () => {
  const { ada, a, id } = await twoDevices([], { hasProfile: true });
  const later = [await ada.start(), (await ada.post('/profiles', { name: 'Later', profile: emptyProfile() })).body];
  for (const item of await api.items())
    if (item.id === later[0].id || item.uid === later[1].uid) await api.putItem({ ...item, format: FORMAT + 1 });
  const { body } = await ada.post('/visitor/overview');
  expect([body.matches.items, body.profiles]).toMatchObject([[{ id }], [{ name: 'Us' }]]);
  await a.sync.refresh();
  expect(a.sync.outage.value).toBeNull();
});

test('a server that keeps losing a write says that it is busy, well before the page gives up', async () => {
  const ada = api.visitor();
  const { uid } = (await ada.post('/profiles', { name: 'Us', profile: emptyProfile() })).body;
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const started = Date.now();
  api.proxy.fault = async ({ name }) => {
    if (name !== 'PutItem') return;
    vi.setSystemTime(Date.now() + 2000);
    await api.putItem({ ...(await api.items()).find((item) => item.uid === uid), revision: `rival${Date.now()}` });
  };
  const { body } = await ada.post(`/profiles/~${uid}/name`, { seat: 0, name: 'Ada' });
  expect([body.message, Date.now() - started < MAX_ANSWER_MS / 2]).toEqual([expect.stringMatching(/busy/), true]);
});
