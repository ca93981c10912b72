import { expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';
import { heading, loadUs, storedScores } from '../support/profiles.ts';
import { tally, visitorAt, WINS } from '../support/visitor.ts';

const { visit, anotherTab, anotherDevice, server } = await startSite();

test('games that end in two tabs and on another device are all added', async () => {
  const ada = await loadUs(await visit());
  const [tab, phone] = [await anotherTab(ada), await anotherDevice(ada)];
  await phone.load('profile', 'Us');
  for (const person of [ada, tab, phone]) {
    await person.start('classic');
    await person.play(1, 4, 2, 5);
  }
  await Promise.all([ada, tab, phone].map((person) => person.cell(3).dispatchEvent('click')));
  await Promise.all([tab.settle(), phone.settle()]);
  expect(await storedScores(ada)).toEqual({ Us: ['3 0 0 3', '0 3 0 3'] });
});

test.each([
  ['all data', ['Your data'], ['Delete all my data', 'Yes, delete everything'], 0, 'Profile'],
  ['the match', ['Matches'], [/^Delete TicTacToe/, 'Yes, delete'], 0, 'ProfileUs'],
  ['the profile', [], ['Load profile', 'Delete Us', 'Yes, delete'], 1, 'Profile'],
])('deleting %s on another device deletes it here too', async (what, links, buttons, matches, title) => {
  const ada = await loadUs(await visit());
  await ada.start('classic');
  await ada.play(...WINS.classic);
  await ada.follow('Leave');
  const phone = await anotherDevice(ada);
  for (const link of links) await phone.follow(link);
  for (const button of buttons) await phone.press(button);
  const left = async () => [(await ada.stored('matches')).length, (await ada.stored('profiles')).length];
  await expect.poll(left).toEqual([matches, what === 'the match' ? 1 : 0]);

  await ada.page.reload();
  await expect
    .poll(async () => [await ada.page.locator('a.entry').count(), await heading(ada)])
    .toEqual([matches, title]);
  await ada.start('classic');
  await ada.play(...WINS.classic);
  await ada.sees(what === 'the match' ? 'A (X) wins!' : 'X wins!');
  expect(await storedScores(ada)).toEqual(what === 'the match' ? { Us: ['2 0 0 2', '0 2 0 2'] } : {});
});

test('a match against the computer that is open in two tabs gets one reply a move, and counts once', async () => {
  const ada = await loadUs(await visit());
  await ada.start('classic', 'Play the computer');
  await ada.choose('Level', 'perfect');
  const tab = await anotherTab(ada);
  await tab.seesBoard('.........');
  for (let games = 1; games <= 2; games++) {
    // Whatever O does, the computer then has two ways to win.
    await ada.openFile('game', 'g.csv', 'X\nX,,X\n,O,\nO,,X\n');
    await ada.play(4);
    for (const person of [ada, tab]) await person.seesScore(`0 ${games} 0 ${games}`, `${games} 0 0 ${games}`);
  }
  await tab.settle();
  expect(await storedScores(ada)).toEqual({ Us: ['0 2 0 2', '0 0 0 0', '2 0 0 2'] });
  expect([await ada.page.locator('.notices').textContent(), await tab.board()]).toEqual(['', await ada.board()]);
});

test("a device that was left at the computer's turn does not end a game that another has ended", async () => {
  const ada = await visit();
  await expect.poll(ada.key).not.toBeNull();
  const other = visitorAt(() => server.site, await ada.key());
  const match = await other.start({ game: 'X\nO,O,\nX,X,\nX,,\n', computer: 'perfect', side: 'X' });
  await ada.follow('Matches');
  await ada.sees('Under way');
  await other.move(match, 3);
  // The answer comes after the computer has thought.
  await ada.page.route('**/api/matches/*', (route) => setTimeout(() => route.continue().catch(() => {}), 700));
  await ada.follow(/Under way/);
  await ada.sees('The computer wins');
  expect((await ada.stored('matches')).map(tally)).toEqual([['0 1 0 1', '1 0 0 1']]);
});

test('signing out waits for what is unsent, and then leaves nothing for the next person', async () => {
  const ada = await visit();
  await ada.openFile('profile', 'Us.txt', 'Zoë Lee 2 0 0 2\nBo 0 2 0 2');
  await ada.settle();
  const [key, tab] = [await ada.key(), await anotherTab(ada)];
  const [own, context] = [visitorAt(() => server.site, key), ada.page.context()];
  await context.route('**/api/**', (route) => route.abort());
  await ada.start('classic');
  await ada.play(...WINS.classic);
  await ada.follow('Your data');
  await ada.press('Sign out');
  expect(await ada.page.getByLabel('Your recovery link').inputValue()).toContain(key);
  await ada.press('Yes, sign out');
  await ada.sees('You are still signed in');
  expect(await ada.key()).toBe(key);

  await context.unrouteAll();
  await ada.press('Sign out');
  await Promise.all([ada.page.waitForEvent('load'), tab.page.waitForEvent('load'), ada.press('Yes, sign out')]);
  expect((await own.all('/profiles')).map(tally)).toEqual([['3 0 0 3', '0 3 0 3']]);
  for (const person of [ada, tab]) await person.seesScore('0 0 0 0', '0 0 0 0');
  expect(JSON.stringify(await context.storageState())).not.toMatch(new RegExp(`${key}|Zo`));
});

test('a device with unsent changes says that another has deleted everything, and starts afresh', async () => {
  const ada = await visit();
  await ada.start('classic');
  const phone = await anotherDevice(ada, '#/data');
  const key = await ada.key();
  await ada.page.context().setOffline(true);
  await ada.play(...WINS.classic);
  await phone.press('Delete all my data');
  await Promise.all([phone.page.waitForEvent('load'), phone.press('Yes, delete everything')]);
  await ada.page.context().setOffline(false);
  await Promise.all([ada.sees('deleted on another device'), ada.sees('No match here')]);
  expect(await visitorAt(() => server.site, key).all('/matches')).toEqual([]);
});
