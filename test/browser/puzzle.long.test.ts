/** The puzzle over simulated days and midnights. */
import { expect, test } from 'vitest';
import { dailyPuzzle } from '../../core/puzzle/daily.ts';
import { startSite } from '../support/browser.ts';
import { solve, visitInAuckland } from '../support/puzzle.ts';

const site = await startSite();
const { visit, anotherTab } = site;

test('the next day has another puzzle and lengthens the streak, and a day without one ends it', async () => {
  const ada = await visitInAuckland(site);
  await ada.follow('Solve the puzzle');
  await solve(ada, '2027-01-31');
  await ada.page.context().clock.setFixedTime('2027-01-31T11:00:01Z');
  await ada.follow('Play');
  await ada.follow('Solve the puzzle');
  await solve(ada, '2027-02-01');
  await ada.sees('Your streak: 2 days');
  // The streak belongs to the browser, and stays when a recovery link changes the key.
  await ada.page.goto(new URL(`#/recover/${'k'.repeat(24)}`, ada.page.url()).href);
  await Promise.all([ada.page.waitForEvent('load'), ada.press('Use this link here')]);
  await ada.follow('See the puzzle');
  await Promise.all([ada.sees('Your streak: 2 days'), ada.sees('adds up to 15')]);
  await ada.page.context().clock.setFixedTime('2027-02-02T11:00:01Z');
  await ada.page.reload();
  await Promise.all([ada.sees('Your streak: 0 days'), ada.sees('Your longest is 2 days')]);
});

test('the puzzle is stored as solved before the page says so, so that leaving at once loses nothing', async () => {
  const ada = await visitInAuckland(site);
  await ada.follow('Solve the puzzle');
  await ada.page.evaluate(() => {
    const observer = new MutationObserver(() => {
      if (!document.body.textContent.includes('Solved!')) return;
      window.storedWhenShown = JSON.parse(localStorage.getItem('game-suite.2.puzzle'));
      observer.disconnect();
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await solve(ada, '2027-01-31');
  expect(await ada.page.evaluate(() => window.storedWhenShown)).toMatchObject({ streak: { days: 1 } });
});

/** Lets the page see that it is a minute into `date` in Auckland. */
async function passMidnight({ page }, date) {
  await page.context().clock.setFixedTime(`${date}T00:01:00+13:00`);
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
}

/** A player with a streak of 3, who has the puzzle of 31 January open and unsolved when that day ends. */
async function midTryAtMidnight() {
  const ada = await visitInAuckland(site);
  const progress = { days: {}, streak: { date: '2027-01-30', days: 3 }, longest: 3 };
  await ada.page.evaluate((text) => localStorage.setItem('game-suite.2.puzzle', text), JSON.stringify(progress));
  await ada.page.reload();
  await ada.follow('Solve the puzzle');
  await ada.sees('one winning move');
  await passMidnight(ada, '2027-02-01');
  return ada;
}

test.each(['stays open', 'is reloaded'])(
  'a try that runs past midnight keeps the streak, when the page %s',
  async (page) => {
    const ada = await midTryAtMidnight();
    if (page === 'is reloaded') await ada.page.reload();
    await ada.sees('Solve this one, and it still counts');
    await ada.picture('puzzle-midnight');
    await solve(ada, '2027-01-31');
    await ada.sees('Your streak: 4 days');
    await ada.press('Go to today’s puzzle');
    await solve(ada, '2027-02-01');
    await ada.sees('Your streak: 5 days');
  },
);

test("yesterday's puzzle still counts for the streak after today's, and Back leads to it", async () => {
  const ada = await midTryAtMidnight();
  await ada.press('Go to today’s puzzle');
  await solve(ada, '2027-02-01');
  await ada.page.goBack();
  await ada.sees('Solve this one, and it still counts');
  await solve(ada, '2027-01-31');
  await ada.sees('Your streak: 5 days');
});

test('pages that are left open move on at midnight, and the review leads back to the puzzle', async () => {
  const ada = await visit(null, { timezoneId: 'Pacific/Auckland' });
  await ada.page.context().clock.install({ time: '2027-01-31T23:50:00+13:00' });
  const [home, puzzle] = [await anotherTab(ada, ''), await anotherTab(ada, '#/puzzle')];
  await solve(puzzle, '2027-01-31');
  await puzzle.follow('See every move’s value');
  await puzzle.page.reload();
  await puzzle.follow('Back to the puzzle');
  await Promise.all([puzzle.sees('You have solved today’s'), home.sees('There is a new one tomorrow')]);
  await ada.page.context().clock.fastForward('11:00');
  await Promise.all([puzzle.seesBoard(dailyPuzzle('2027-02-01').board), home.sees('Can you find it?')]);
});
