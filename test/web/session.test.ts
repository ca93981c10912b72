import { describe, expect, test } from 'vitest';
import { emptyProfile, withName } from '../../core/profile.ts';
import { useApi } from '../support/api.ts';
import { deviceFor } from '../support/devices.ts';
import { tally, WINS } from '../support/visitor.ts';

const api = useApi();

/** Two devices of one visitor, which both have the profile "Us" and a match under it. */
async function twoDevices(moves = []) {
  const ada = api.visitor();
  const [phone, laptop] = [deviceFor(api, ada.key), deviceFor(api, ada.key)];
  const [here, there] = [phone.openTab(), laptop.openTab()];
  const uid = here.store({ list: 'profiles', name: 'Us', content: emptyProfile() });
  here.loadProfile(uid);
  const id = here.start({});
  here.play(id, moves);
  await here.settle();
  await there.sync.refresh();
  const games = async () => (await ada.all('/profiles')).map(({ profile }) => profile[0].total);
  return { ada, phone, here, there, id, uid, games };
}

async function reconnect(device, session) {
  device.setOffline(false);
  await session.settle();
}

test('a tab that has not yet heard of a move in another does not undo it', async () => {
  const { ada, phone, here, id } = await twoDevices([1, 4, 2, 5]);
  const other = phone.openTab();
  here.play(id, [3]);
  other.play(id, [9]);
  await other.settle();
  expect([other.match(id).board, tally(await ada.reload({ id }))]).toEqual(['XXXOO....', ['1 0 0 1', '0 1 0 1']]);
});

test('a game whose answer was lost shows once in its profile, before and after a read', async () => {
  const { phone, here, id, uid } = await twoDevices();
  phone.fault = (path) => path.includes(id) && 'lose';
  here.play(id, WINS.classic);
  const shown = () => here.savedProfile(uid).content[0].total;
  const before = shown();
  await here.sync.run();
  const overview = (await api.visitor(here.replica.key.value).post('/visitor/overview')).body;
  phone.fault = (path) =>
    path.includes(id) ? 'lose' : Response.json({ ...overview, matches: { items: [], cursor: null } });
  await here.sync.refresh();
  here.close();
  expect([before, overview.profiles[0].profile[0].total, shown()]).toEqual([1, 1, 1]);
});

test('a winning move whose answer was lost counts, however much another device has played since', async () => {
  const { phone, here, there, id, games } = await twoDevices([1, 4, 2, 5]);
  phone.fault = () => {
    phone.fault = () => undefined;
    phone.setOffline(true);
    return 'lose';
  };
  here.play(id, [3]);
  await expect.poll(() => here.sync.outage.value?.kind).toBe('offline');
  await there.sync.refresh();
  for (let game = 0; game < 3; game++) {
    there.act(id, { type: 'next' });
    there.play(id, WINS.classic);
  }
  await there.settle();
  await reconnect(phone, here);
  expect([await games(), here.notices()]).toEqual([[4], []]);
});

describe('a profile that is replaced', () => {
  const replace = (session, uid) =>
    session.store(
      { list: 'profiles', name: 'Us', content: withName(emptyProfile(), 0, 'Cy') },
      session.savedProfile(uid),
    );
  const stored = async (ada) =>
    (await ada.all('/profiles')).map(({ name, profile: [one] }) => `${name}: ${one.name} ${one.total}`);

  test('stays loaded on another device, and gets the games that were waiting there', async () => {
    const { ada, phone, here, there, id, uid } = await twoDevices();
    phone.setOffline(true);
    here.play(id, WINS.classic);
    replace(there, uid);
    await there.settle();
    await reconnect(phone, here);
    expect([await stored(ada), here.loadedProfile.value.name, here.notices()]).toEqual([['Us: Cy 1'], 'Us', []]);
  });

  test('elsewhere, before the answer to storing it has come, holds nothing up', async () => {
    const { ada, phone, here, there, id } = await twoDevices();
    phone.fault = () => {
      phone.fault = () => undefined;
      phone.setOffline(true);
      return 'lose';
    };
    const uid = here.store({ list: 'profiles', name: 'Club', content: emptyProfile() });
    await expect.poll(() => here.sync.outage.value?.kind).toBe('offline');
    await there.sync.refresh();
    there.store(
      { list: 'profiles', name: 'Club', content: withName(emptyProfile(), 0, 'Cy') },
      there.savedProfile(uid),
    );
    await there.settle();
    here.play(id, WINS.classic);
    phone.setOffline(false);
    await expect.poll(() => stored(ada), { timeout: 5000 }).toEqual(['Club: Cy 0', 'Us: PlayerOne 1']);
  });

  test('offline does not get the games from before, and does get those after', async () => {
    const { ada, phone, here, id, uid } = await twoDevices();
    phone.setOffline(true);
    here.play(id, WINS.classic);
    replace(here, uid);
    here.act(id, { type: 'next' });
    here.play(id, WINS.classic);
    await reconnect(phone, here);
    expect([await stored(ada), here.notices()]).toEqual([['Us: Cy 1'], []]);
  });

  test('is replaced once, though the answer is lost', async () => {
    const { ada, phone, here, id, uid } = await twoDevices();
    const faults = ['lose'];
    phone.fault = () => faults.pop();
    replace(here, uid);
    here.play(id, WINS.classic);
    await here.settle();
    expect([await stored(ada), here.notices()]).toEqual([['Us: Cy 1'], []]);
  });

  test.each([
    ['played under', (there, id) => there.play(id, WINS.classic), ['Us: Cy 0', 'Us (2): PlayerOne 1']],
    [
      'renamed',
      (there, _, uid) => there.renameItem('profiles', there.savedProfile(uid), 'Old'),
      ['Old: PlayerOne 0', 'Us: Cy 0'],
    ],
    ['deleted', (there, _, uid) => there.deleteItem('profiles', there.savedProfile(uid)), ['Us: Cy 0']],
  ])('offline, and meanwhile %s elsewhere, loses neither version', async (_, meanwhile, expected) => {
    const { ada, phone, here, there, id, uid } = await twoDevices();
    phone.setOffline(true);
    replace(here, uid);
    meanwhile(there, id, uid);
    await there.settle();
    await reconnect(phone, here);
    expect(await stored(ada)).toEqual(expected);
  });
});

test('an item that was changed elsewhere is not deleted, and one that only this device changed is', async () => {
  const { phone, here, there, id, uid, games } = await twoDevices();
  phone.setOffline(true);
  here.deleteItem('profiles', here.savedProfile(uid));
  there.play(id, WINS.classic);
  await there.settle();
  await reconnect(phone, here);
  expect([await games(), here.notices()]).toEqual([[1], [expect.stringContaining('was not deleted')]]);
  here.play(here.start({}), WINS.classic);
  here.deleteItem('profiles', here.savedProfile(uid));
  await here.settle();
  expect(await games()).toEqual([]);
});

test('a refresh that is asked for while one is under way follows it', async () => {
  const { ada, phone, here } = await twoDevices();
  phone.fault = async (path, init) => {
    phone.fault = () => undefined;
    const early = await api.request(path, init);
    await ada.start();
    void here.sync.refresh();
    return early;
  };
  await here.sync.refresh();
  expect(here.matches.value).toHaveLength(2);
});

test('a list that lags neither hides a new match nor brings back a deleted one', async () => {
  const { ada, phone, here, id } = await twoDevices();
  const { body: lagging } = await ada.post('/visitor/overview');
  phone.fault = (path) => path.endsWith('/overview') && Response.json(lagging);
  here.deleteMatch(id);
  const next = here.start({});
  await here.sync.refresh();
  expect(here.matches.value.map((match) => match.id)).toEqual([next]);
});

test('a few busy answers are tried again without a word', async () => {
  const phone = deviceFor(api, null, { contents: {} });
  const session = phone.openTab();
  const shown = [];
  session.sync.outage.subscribe((trouble) => shown.push(trouble));
  const statuses = [429, 503, 429, 500];
  phone.fault = () => statuses.length > 0 && Response.json({ message: 'No' }, { status: statuses.pop() });
  await session.sync.refresh().then(session.settle);
  expect([shown, session.replica.key.value]).toEqual([[null], expect.any(String)]);
});

test('a server that cannot store says why, and gets the change when it can', async () => {
  const { phone, here, id, games } = await twoDevices();
  phone.fault = () => Response.json({ code: 'unavailable', message: 'The disk is full.' }, { status: 503 });
  here.play(id, WINS.classic);
  await expect.poll(() => here.sync.outage.value?.message).toBe('The disk is full.');
  phone.fault = () => undefined;
  await here.settle();
  expect([await games(), here.sync.outage.value]).toEqual([[1], null]);
});

test('a full storage loses nothing while the page is open, and says so', async () => {
  const { ada, phone, here, id } = await twoDevices();
  const { removeItem } = phone.storage;
  phone.storage = Object.defineProperty({ ...phone.storage }, 'removeItem', { value: removeItem });
  here.play(id, WINS.classic);
  await here.settle();
  expect([here.replica.storage.isUnavailable.value, (await ada.reload({ id })).result]).toEqual([true, 'X']);
});
