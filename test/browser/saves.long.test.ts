import { expect, test } from 'vitest';
import { ENCODINGS } from '../support/boards.ts';
import { startSite } from '../support/browser.ts';
import { WINS } from '../support/visitor.ts';

const { visit, withASave, server } = await startSite();

test('a bad file names its cause and leaves the game alone; a good one shows its notice and open turn', async () => {
  const ada = await withASave();
  await ada.openFile('game', 'bad.csv', 'X\nX,X,\n,,X\n,,\n');
  await ada.sees(/“bad.csv” was not loaded.*X has 3 pieces/);
  await ada.press('Close');
  expect(await ada.board()).toBe('....X....');

  await ada.openFile('game', 'odd.csv', ENCODINGS['UTF-16LE']('E\r\nX;O;\r\n;;\r\n;;\r\n'));
  await ada.sees('Line 1 says that E moved last');
  await ada.press('Let O move');
  await ada.play(9);
  await ada.settle();
  await ada.page.reload();
  await ada.seesBoard('XO......O');
});

test('switching games starts at zero, and offers to save the score that was left', async () => {
  const ada = await visit();
  await ada.start('classic');
  await ada.play(...WINS.classic);
  await ada.press('Switch to Numerical TicTacToe');
  await ada.seesScore('0 0 0 0', '0 0 0 0');
  await ada.press('Save that one');
  expect((await ada.download('Download file')).text).toContain('PlayerOne    1   0   0   1');
});

test('after switching there and back, the first score is still offered', async () => {
  const ada = await visit();
  await ada.start('classic');
  await ada.play(...WINS.classic);
  await ada.press('Switch to Numerical TicTacToe');
  await ada.press('Switch to TicTacToe');
  await ada.sees('The TicTacToe match that you left has 1 game');
  await ada.follow('Go back to it');
  await ada.seesScore('1 0 0 1', '0 1 0 1');
});

test('"Save it first" leads back to the load, for a game from a file too', async () => {
  const ada = await withASave();
  await ada.openFile('game', 'g.csv', 'X\nX,,\n,,\n,,\n');
  await ada.seesBoard('X........');
  await ada.press('Load game');
  await ada.sees('Loading takes the place of the game under way');
  await ada.press('Save it first');
  await ada.press('Save');
  await ada.button('Load mine').waitFor();
  expect(await ada.button('Save it first').count()).toBe(0);
  await ada.press('Load mine');
  await ada.seesBoard('....X....');
  expect((await ada.stored('saves')).map(({ board }) => board)).toEqual(['X........', '....X....']);
});

test('saves outlive a purge of script storage', async () => {
  const ada = await withASave();
  await ada.page.evaluate(() => localStorage.clear());
  await ada.page.goto(server.site);
  await ada.load('game', 'mine');
  await ada.seesBoard('....X....');
});

test('a recovery link brings saves to another device, after a warning about those there', async () => {
  const ada = await withASave();
  await ada.page.getByRole('link', { name: 'Your data' }).click();
  await ada.press('Show my recovery link');
  const phone = await withASave('on the phone');
  await phone.page.goto(await ada.page.getByLabel('Your recovery link').inputValue());
  await phone.sees('This browser has 1 saved game, 1 match of its own');
  await Promise.all([phone.page.waitForEvent('load'), phone.press('Use this link here')]);
  await phone.load('game', 'mine');
  await phone.seesBoard('....X....');
});

test('a profile with a name that is not UTF-8 loads, with a notice', async () => {
  const ada = await visit();
  await ada.openFile('profile', 'p.txt', Buffer.from('Zoë 1 0 0 1\nBo 0 1 0 1', 'latin1'));
  await Promise.all([ada.sees('has a character that is not UTF-8'), ada.seesScore('1 0 0 1', '0 1 0 1')]);
});
