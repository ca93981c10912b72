import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEVICE_FORMAT } from '../../web/state/record-names.ts';
import { upgrade } from '../../web/state/upgrade.ts';
import { useApi } from '../support/api.ts';
import { deviceFor } from '../support/devices.ts';
import { tally, WINS } from '../support/visitor.ts';

const api = useApi();
const FORMATS = Array.from({ length: DEVICE_FORMAT }, (_, index) => index + 1);
const fixture = (format) => JSON.parse(readFileSync(`test/fixtures/format-${format}/browser.json`, 'utf8'));

describe('what a release kept in the browser', () => {
  /** `server` lists the requests that make what the server had at the time. */
  async function restored(format, change = () => {}) {
    const { server, localStorage } = fixture(format);
    const ada = api.visitor(JSON.parse(localStorage['game-suite.key']));
    await api.restore([]);
    for (const [path, body, method = 'POST'] of server)
      expect((await ada.call(method, path, body)).status).toBeLessThan(300);
    await change(ada, localStorage);
    const device = deviceFor(api, ada.key, { contents: localStorage });
    const session = device.openTab();
    await upgrade(session);
    await session.sync.refresh().then(session.settle);
    const profiles = Object.fromEntries((await ada.all('/profiles')).map((item) => [item.name, tally(item)]));
    return { ada, device, session, profiles };
  }

  test.each(FORMATS)('in format %i opens whole, and its unsent game arrives once', async (format) => {
    const { ada, device, session, profiles } = await restored(format);
    expect([profiles, session.loadedProfile.value.name]).toEqual([{ Us: ['2 0 0 2', '0 2 0 2'] }, 'Us']);
    expect([(await ada.all('/matches'))[0].board, session.notices()]).toEqual(['XXXOO....', []]);
    expect(Object.keys(device.storage).filter((key) => /desk|pending|outbox/.test(key))).toEqual([]);
  });

  test.each([1, 2])('in format %i stays while the storage is too full for its new form', async (format) => {
    const { localStorage } = fixture(format);
    const device = deviceFor(api, JSON.parse(localStorage['game-suite.key']), { contents: localStorage });
    device.isFull = true;
    const session = device.openTab();
    await upgrade(session);
    session.close();
    expect({ ...device.storage }).toEqual(localStorage);
  });

  test('in format 1 is kept beside a stored profile that has changed since', async () => {
    const { profiles } = await restored(1, async (ada) => {
      const [{ revision }] = await ada.all('/profiles');
      await ada.post('/profiles', { name: 'Us', replaces: revision, profile: 'A 1 1 0 2\nB 1 1 0 2' });
    });
    expect(profiles).toEqual({ Us: ['1 1 0 2', '1 1 0 2'], 'Us (2)': ['2 0 0 2', '0 2 0 2'] });
  });

  describe('in format 2', () => {
    const MATCH = '-vBSN-B1yPgI0CNZ_EMUEe';
    const oneGame = ['1 0 0 1', '0 1 0 1'];

    /** The old page had sent this many of the game's last three moves, and had no answer to the last that it sent. */
    const sent = (count) => async (ada, stored) => {
      const entries = Object.entries(stored)
        .filter(([name]) => name.includes('outbox'))
        .map(([name, text]) => ({ ...JSON.parse(text), record: name }))
        .sort((a, b) => a.at - b.at);
      for (const [index, { id: requestId, action, uid, winner, record }] of entries.slice(0, count).entries()) {
        const { body: match } = action
          ? await ada.act(await ada.reload({ id: MATCH }), 'moves', { ...action, requestId })
          : await ada.post(`/profiles/~${uid}/games`, { winner, requestId, device: 'old', sequence: 1 });
        if (index === count - 1) break;
        delete stored[record];
        const { tallies: _, changedAt: __, ...inFormat2 } = match;
        stored[`game-suite.2.match.${MATCH}`] = JSON.stringify({ match: inFormat2, seenAt: 0 });
      }
    };

    test.each([0, 1, 2, 3, 4])('counts its game once, when %i of its requests had arrived', async (count) => {
      const { ada, session, profiles } = await restored(2, sent(count));
      expect([tally(await ada.reload({ id: MATCH })), profiles.Us[0], session.notices()]).toEqual([
        oneGame,
        '2 0 0 2',
        [],
      ]);
      expect(await ada.all('/saves')).toMatchObject([{ name: 'TicTacToe', board: 'XXXOO....' }]);
    });

    test('keeps its game though the match has moved on elsewhere', async () => {
      const { ada, profiles } = await restored(2, async (visitor) =>
        visitor.move(await visitor.reload({ id: MATCH }), 9),
      );
      expect([tally(await ada.reload({ id: MATCH })), profiles.Us[0]]).toEqual([oneGame, '2 0 0 2']);
    });

    test('shows its unsent game with no network', async () => {
      const device = deviceFor(api, null, { contents: fixture(2).localStorage });
      device.setOffline(true);
      const session = device.openTab();
      await upgrade(session);
      expect([session.match(MATCH).result, session.loadedProfile.value.content[0].wins]).toEqual(['X', 2]);
    });
  });

  const DAMAGE = ['{', '7', '{}', '[{}]', '"text"', '{"profile":[],"match":{},"id":"a","type":"act"}'];
  test.each(FORMATS.flatMap((format) => DAMAGE.map((text) => [format, text])))(
    'in format %i, damaged to %s, leaves a site that works',
    async (format, text) => {
      const { ada, session } = await restored(format, (_, stored) => {
        for (const key of Object.keys(stored)) if (key !== 'game-suite.key') stored[key] = text;
      });
      const id = session.start({});
      session.play(id, WINS.classic);
      await session.settle();
      expect([session.matches.value.length, (await ada.reload({ id })).result]).toEqual([2, 'X']);
    },
  );
});
