/**
 * Two devices with two tabs each play in the same matches at once, in a random order. The network drops, repeats and
 * loses requests, one match can fail for a long time, and the server is restored from an earlier copy. The model is
 * only a count of the games that ended on a screen.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { winningSeat } from '../../core/match/match.ts';
import { emptyProfile } from '../../core/profile.ts';
import { positionOf } from '../../core/rules/game.ts';
import { legalMoves } from '../../core/rules/position.ts';
import { seeded } from '../../scripts/random.ts';
import { useApi } from '../support/api.ts';
import { deviceFor } from '../support/devices.ts';
import { seeds } from '../support/seeds.ts';
import { tally } from '../support/visitor.ts';

const api = useApi();
const STEPS = 100;

const asTally = ([one, two, ties]) => [
  `${one} ${two} ${ties} ${one + two + ties}`,
  `${two} ${one} ${ties} ${one + two + ties}`,
];

const CASES = ['no profile', 'two profiles', 'a match saved as a profile midway'].flatMap((mode) =>
  seeds(2).map((seed) => [mode, seed]),
);

test.each(CASES)('with %s, each game counts once, for its winner (seed %i)', async (mode, seed) => {
  // The steps have a generator of their own, so that they do not depend on the timing of the network's faults.
  const [random, network] = [seeded(seed), seeded(seed + 1000)];
  const pick = (options, by = random) => options[Math.floor(by() * options.length)];
  await api.restore([]);
  const ada = api.visitor();
  const uids = [];
  for (const name of mode === 'two profiles' ? ['Us', 'Club'] : [])
    uids.push((await ada.post('/profiles', { name, profile: emptyProfile() })).body.uid);

  const devices = [true, false].map((hasLocks) => deviceFor(api, ada.key, { hasLocks }));
  for (const device of devices) device.tabs = [device.openTab(), device.openTab()];
  const allTabs = () => devices.flatMap((device) => device.tabs);
  onTestFinished(() => allTabs().forEach((tab) => void tab.close()));
  const [first] = allTabs();
  const shared = first.start({});
  await first.sync.run();
  for (const tab of allTabs()) await tab.sync.refresh();
  for (const tab of allTabs()) tab.loadProfile(uids[0] ?? null);

  let failing = null;
  let backup = await api.items();
  for (const device of devices) {
    device.fault = (path) =>
      path.includes(failing)
        ? new Response('<h1>Blocked</h1>', { status: pick([403, 500], network) })
        : pick(['drop', 'lose', 'lose', 'twice', null, null, null, null], network);
  }

  /** Wins of each seat, and ties, by the id of a match or the uid of a profile. */
  const finished = new Map([shared, ...uids].map((id) => [id, [0, 0, 0]]));
  const anyMatch = (tab) => pick([shared, pick([...finished.keys()].filter((id) => tab.match(id)))]);

  function play(tab) {
    const id = anyMatch(tab);
    if (tab.match(id).result) tab.act(id, { type: 'next' });
    if (pick([true, false, false])) tab.act(id, { type: 'sides', side: pick(tab.match(id).sides) });
    for (let moves = pick([1, 3, 9, 9]); moves > 0 && !tab.match(id).result; moves--)
      tab.act(id, { type: 'move', ...pick(legalMoves(positionOf(tab.match(id).game))) });
    const winner = winningSeat(tab.match(id));
    if (winner === null) return;
    for (const counts of [id, tab.match(id).profileUid].map((each) => finished.get(each)))
      if (counts) counts[winner === 'tie' ? 2 : winner]++;
  }
  function start(tab) {
    finished.set(tab.start({ kind: pick(['classic', 'numerical']) }), [0, 0, 0]);
  }
  /** No request is under way while `work` has the table. */
  async function withServerStopped(work) {
    const wereOffline = devices.map(({ isOffline }) => isOffline);
    for (const device of devices) device.setOffline(true);
    await Promise.all(devices.map((device) => device.answered()));
    await work();
    for (const [index, device] of devices.entries()) device.setOffline(wereOffline[index]);
  }
  const backUp = () =>
    withServerStopped(async () => {
      backup = await api.items();
    });
  const steps = [
    ...Array(8).fill(play),
    start,
    (tab) => uids.length > 0 && tab.loadProfile(pick(uids), anyMatch(tab)),
    (tab) => void tab.sync.refresh(),
    (tab) => void tab.sync.refresh(shared),
    (_, device) => device.setOffline(!device.isOffline),
    (_, device) => Object.assign(device, { clockError: pick([-3_600_000, 0, 3_600_000]) }),
    (tab) => {
      failing = pick([null, anyMatch(tab)]);
    },
    backUp,
    () => withServerStopped(() => api.restore(backup)),
    (tab, device) => {
      tab.close();
      device.tabs = [...device.tabs.filter((each) => each !== tab), device.openTab()];
    },
  ];

  let saved = null;
  for (let step = 0; step < STEPS; step++) {
    const device = pick(devices);
    const tab = pick(device.tabs);
    tab.hearFromOtherTabs();
    if (mode.includes('midway') && step === STEPS / 2) {
      saved = tab.store({ list: 'profiles', name: 'Us', content: tab.match(shared).profile });
      tab.loadProfile(saved, shared);
      tab.loadProfile(null);
      device.setOffline(false);
      // A restore brings back games, but not a profile that is newer than the copy.
      await expect.poll(() => ada.all('/profiles')).toHaveLength(1);
      await backUp();
    } else await pick(steps)(tab, device);
    await sleep(pick([0, 2, 15]));
  }

  failing = null;
  for (const device of devices) Object.assign(device, { fault: () => undefined }).setOffline(false);
  for (const _ of ['to send', 'to read what the others sent']) {
    for (const tab of allTabs()) await tab.sync.refresh().then(tab.settle);
  }

  if (saved) finished.set(saved, finished.get(shared));
  const expected = Object.fromEntries([...finished].map(([id, counts]) => [id, asTally(counts)]));
  const scores = (matches, profiles) =>
    Object.fromEntries([
      ...matches.map((match) => [match.id, tally(match)]),
      ...profiles.map(({ uid, profile, content }) => [uid, tally({ profile: profile ?? content })]),
    ]);
  expect(scores(await ada.all('/matches'), await ada.all('/profiles'))).toEqual(expected);
  const { game } = await ada.reload({ id: shared });
  for (const tab of allTabs()) {
    expect(scores(tab.matches.value, tab.items.profiles.value)).toEqual(expected);
    expect([tab.match(shared).game, tab.notices()]).toEqual([game, []]);
  }
  expect(Math.max(...finished.get(shared))).toBeGreaterThan(3);
});
