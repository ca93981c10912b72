/** Games at one screen, with a server that is killed or fails, and a connection that drops or loses answers. */
import { describe, expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';
import { TIES, tally, WINS } from '../support/visitor.ts';

const { playing, anotherTab, anotherDevice, server } = await startSite({ ownServer: true });

test.each([
  ['classic', 'X wins!', 'X........', ['1 0 1 2', '0 1 1 2']],
  ['numerical', 'Even wins!', '.7.......', ['0 1 1 2', '1 0 1 2']],
])(
  '%s: a win, a tie, a save and a profile are all there after the server is killed',
  async (kind, headline, saved, score) => {
    const ada = await playing(kind);
    await ada.play(WINS[kind][0]);
    await ada.saveAs('game', 'opening');
    await ada.sees('Saved “opening”');
    await ada.play(...WINS[kind].slice(1));
    await ada.sees(headline);
    await ada.press('Play again');
    await ada.play(...TIES[kind]);
    await ada.sees('It’s a tie');
    await ada.saveAs('profile', 'ours');
    await ada.sees('Saved “ours”');
    await ada.settle();

    await server.restart();
    await ada.page.reload();
    await ada.sees('It’s a tie');
    await ada.seesScore(...score);
    await ada.page.getByRole('link', { name: 'Leave' }).click();
    await ada.load('profile', 'ours');
    await ada.load('game', 'opening');
    await ada.seesBoard(saved);
    await ada.seesScore(...score);
  },
);

describe('a bad connection', () => {
  test('is said, and the moves made meanwhile are all kept, even over a reload', async () => {
    const ada = await playing('classic');
    await ada.page.route('**/api/matches/*', (route) => route.abort());
    await ada.play(...WINS.classic);
    await ada.sees('X wins!');
    await ada.sees('Your moves are kept on this device');
    await ada.page.reload();
    await ada.page.unrouteAll();
    await ada.settle();
    await (await anotherDevice(ada, ada.page.url())).seesScore('1 0 0 1', '0 1 0 1');
  });

  test("in two tabs neither erases the other's moves nor plays them again", async () => {
    const ada = await playing('classic');
    const early = await anotherTab(ada);
    await early.seesBoard('.........');
    await ada.page.context().route('**/api/**', (route) => route.abort());
    await ada.openFile('profile', 'p.txt', 'Ada 0 0 0 0\nBo 0 0 0 0');
    await ada.play(...WINS.classic);
    await ada.press('Play again');
    await ada.play(...WINS.classic);
    await early.press('Play again');
    await early.play(...WINS.classic);
    await ada.seesScore('3 0 0 3', '0 3 0 3');

    await ada.page.context().unrouteAll();
    for (const { page } of [ada, early]) await page.evaluate(() => dispatchEvent(new Event('online')));
    const stored = [...(await ada.stored('matches')), ...(await ada.stored('profiles'))];
    expect(stored.map(tally)).toEqual(Array(2).fill(['3 0 0 3', '0 3 0 3']));
  });

  test('that loses answers doubles nothing', async () => {
    const ada = await playing('classic');
    let requests = 0;
    await ada.page.route('**/api/matches/*', async (route) => {
      const response = await route.fetch();
      await (requests++ % 2 ? route.fulfill({ response }) : route.abort());
    });
    await ada.play(1, 2, 3);
    await ada.press('Undo');
    await ada.settle();
    await ada.page.reload();
    await ada.seesBoard('XO.......');
    // A request may still be in the handler above, which would throw if the page closed under it.
    await ada.page.unrouteAll({ behavior: 'wait' });
  });
});

test('a device that has fallen behind ends the game its own way, and both games count', async () => {
  const ada = await playing('classic');
  await ada.play(1, 4, 2, 5);
  const behind = await anotherDevice(ada, ada.page.url());
  await behind.seesBoard('XX.OO....');
  await behind.page.waitForLoadState('networkidle');
  await ada.play(3);
  await ada.settle();
  await behind.play(9, 6);
  await behind.seesScore('1 1 0 2', '1 1 0 2');
});

test('a match that the server keeps failing on is named, while the others are stored', async () => {
  const ada = await playing('classic');
  await ada.page.clock.install();
  await ada.page.route(`**/api/matches/${ada.page.url().split('/').at(-1)}`, (route) => route.fulfill({ status: 500 }));
  await ada.play(5);
  await ada.follow('Leave');
  await ada.start('numerical');
  const note = ada.page.getByText(/Your match of .* has a change that the server has not taken/);
  await expect.poll(() => ada.page.clock.runFor(10_000).then(() => note.count())).toBe(1);
  await ada.page.unrouteAll();
  await expect.poll(() => ada.page.clock.runFor(10_000).then(() => note.count())).toBe(0);
  expect((await ada.stored('matches')).map(({ board }) => board)).toEqual(['....X....', '.........']);
});
