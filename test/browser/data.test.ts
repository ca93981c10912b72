import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { VERSION } from '../../core/version.ts';
import { startSite } from '../support/browser.ts';
import { visitorAt, WINS } from '../support/visitor.ts';

const { visit, server } = await startSite();
const ZOE = 'Zoë Lee 2 0 0 2\nBo 0 2 0 2';

async function downloadEverything(person) {
  await person.follow('Your data');
  const { bytes } = await person.download('Download everything', { asBytes: true });
  return Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, file]) => [name, strFromU8(file)]));
}

test('everything is downloaded, past the first page of matches, as files that open again', async () => {
  const ada = await visit();
  await ada.openFile('profile', 'Us.txt', ZOE);
  await ada.start('classic');
  await ada.play(5);
  await ada.saveAs('game', '../A');
  await ada.saveAs('game', '../a');
  await ada.settle();
  const own = visitorAt(() => server.site, await ada.key());
  await Promise.all(Array.from({ length: 30 }, () => own.start()));

  const files = await downloadEverything(ada);
  const inFolder = (folder) => Object.keys(files).filter((name) => name.startsWith(folder));
  expect([inFolder('saves/'), inFolder('matches/').length]).toEqual([['saves/_._a.csv', 'saves/_._A (2).csv'], 62]);
  expect(JSON.parse(files['everything.json']).saves[0].content.game.moves).toEqual([{ cell: 5 }]);
  await ada.sees(`Game Suite ${VERSION}`);

  const bo = await visit();
  await bo.openFile('profile', 'Us.txt', files['profiles/Us.txt']);
  await bo.openFile('game', 'a.csv', files['saves/_._a.csv']);
  await Promise.all([bo.seesBoard('....X....'), bo.seesScore('2 0 0 2', '0 2 0 2'), bo.sees('Zoë Lee plays')]);
});

test('with no server, the download has the unsent games, and says that it may lack others', async () => {
  const ada = await visit();
  await ada.page.route('**/api/**', (route) => route.abort());
  await ada.start('classic');
  await ada.play(...WINS.classic);
  expect(Object.values(await downloadEverything(ada))).toContain('X\nX,X,X\nO,O,\n,,\n');
  await ada.sees('only what is on this device');
});

test('the browser is asked to keep the storage once there is a match, and a visit leaves the cookie alone', async () => {
  const ada = await visit(null);
  await ada.page.addInitScript(() => {
    navigator.storage.persist = async () => {
      window.wasAsked = true;
    };
  });
  const overview = async (load) => {
    const [answer] = await Promise.all([ada.page.waitForResponse('**/overview'), load]);
    return answer.headerValue('set-cookie');
  };
  expect([await overview(ada.page.goto(server.site)), await overview(ada.page.reload())]).toEqual([
    expect.any(String),
    null,
  ]);
  await ada.start('classic');
  expect(await ada.page.evaluate(() => window.wasAsked)).toBe(true);
});
