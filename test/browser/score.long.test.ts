import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';
import { heading, loadUs, storedScores } from '../support/profiles.ts';
import { visitorAt, WINS } from '../support/visitor.ts';

const { visit, playing, server } = await startSite();
const ZERO = ['0 0 0 0', '0 0 0 0'];

test.each(['before', 'after'])('a game in a match under Carry on, begun %s the load, is added', async (when) => {
  const ada = when === 'after' ? await loadUs(await visit()) : await visit();
  await ada.start('classic');
  await ada.follow('Leave');
  if (when === 'before') await loadUs(ada);
  await ada.follow(/Two players/);
  await ada.play(...WINS.classic);
  await ada.follow('Leave');
  await ada.seesScore('1 0 0 1', '0 1 0 1');
  expect(await storedScores(ada)).toEqual({ Us: ['1 0 0 1', '0 1 0 1'] });
});

test('a renamed profile goes on as the one profile', async () => {
  const ada = await loadUs(await visit());
  await ada.start('classic');
  await ada.press('Load profile');
  await ada.press('Rename Us');
  await ada.page.keyboard.type('Family\n');
  await ada.press('Close');
  await ada.play(...WINS.classic);
  expect([await heading(ada), await storedScores(ada)]).toEqual(['ProfileFamily', { Family: ['1 0 0 1', '0 1 0 1'] }]);
});

test("other people's older match keeps its own score, and the profile stays loaded until the players say", async () => {
  const ada = await visit();
  await ada.start('classic');
  await ada.page.getByLabel('Name of player 1').fill('Carol');
  await ada.play(1, 4, 2, 5);
  await ada.follow('Leave');
  await loadUs(ada);
  await ada.follow(/Carol/);
  await ada.play(3);
  await ada.sees('Carol (X) wins!');
  await ada.follow('Leave');
  await ada.start('classic');
  expect([await heading(ada), await storedScores(ada)]).toEqual(['ProfileUs', { Us: ZERO }]);

  await ada.press('Unload it');
  await ada.play(...WINS.classic);
  await ada.press('Switch to Numerical TicTacToe');
  await ada.seesScore(...ZERO);
  expect([await heading(ada), await storedScores(ada)]).toEqual(['Profile', { Us: ZERO }]);
});

test('loading the wrong profile and unloading it leaves a match its own names and score', async () => {
  const ada = await visit();
  await ada.start('classic');
  await ada.page.getByLabel('Name of player 1').fill('Carol');
  await ada.play(...WINS.classic);
  await loadUs(ada);
  await ada.press('Unload it');
  await Promise.all([ada.sees('Carol (X) wins!'), ada.seesScore('1 0 0 1', '0 1 0 1')]);
});

test("playing on from a review keeps the players' sides, and the profile of their match", async () => {
  const ada = await loadUs(await visit());
  await ada.start('classic');
  await ada.choose('A plays', 'O');
  await ada.play(1, 4, 2, 5);
  await ada.follow('Leave');
  await ada.openFile('profile', 'Club.txt', 'C 0 0 0 0\nD 0 0 0 0');
  await ada.follow(/Two players/);
  await ada.follow('Analyse');
  await ada.press('Play on with two players');
  await ada.sees('B (X) to move');
  await ada.play(3);
  await ada.sees('B (X) wins!');
  expect(await storedScores(ada)).toEqual({ Club: ZERO, Us: ['0 1 0 1', '1 0 0 1'] });
});

test("a profile's own download opens as that profile, and a file with a shorter name as another", async () => {
  const ada = await loadUs(await visit());
  await ada.press('Save profile');
  const { name, text } = await ada.download('Download file');
  await ada.press('Close');
  await ada.openFile('profile', 'U.txt', 'A 0 0 0 0\nB 0 0 0 0');
  await ada.sees('Loaded the profile “U”');
  await ada.openFile('profile', name, text);
  await ada.sees('Loaded the profile “Us”');
  expect(await storedScores(ada)).toEqual({ U: ZERO, Us: ZERO });
});

test('a stored save keeps the sides, and after opening a file the players choose them', async () => {
  const ada = await loadUs(await visit());
  await ada.start('classic');
  await ada.choose('A plays', 'O');
  await ada.play(9, 1, 8, 2, 4);
  await ada.saveAs('game', 'midway');
  await ada.press('Switch to Numerical TicTacToe');
  await ada.load('game', 'midway');
  await ada.play(3);
  await ada.sees('A (O) wins!');

  await ada.follow('Leave');
  await ada.openFile('game', 'g.csv', 'X\nO,O,\nX,,\n,X,X\n');
  await ada.press('Swap sides');
  await ada.play(3);
  await ada.sees('A (O) wins!');
  expect(await storedScores(ada)).toEqual({ Us: ['2 0 0 2', '0 2 0 2'] });
});

test.each([true, false])("the computer's games are on its own level's row (profile loaded: %s)", async (isLoaded) => {
  const ada = isLoaded ? await loadUs(await visit()) : await visit();
  await ada.start('classic', 'Play the computer');
  await ada.choose('Level', 'easy');
  await ada.openFile('game', 'g.csv', 'O\nX,X,\nO,O,\n,,\n');
  await ada.play(3);
  await ada.seesScore('1 0 0 1', '0 1 0 1');
  await ada.page.getByRole('radio', { name: 'perfect' }).click();
  await ada.page.getByRole('rowheader', { name: 'Computer (perfect)' }).waitFor();
  await ada.seesScore(isLoaded ? '1 0 0 1' : '0 0 0 0', '0 0 0 0');

  await ada.page.goto(server.site);
  await ada.sees(`${isLoaded ? 'A' : 'PlayerOne'} 1 – 0 Computer (easy)`);
  const names = await ada.page.getByRole('rowheader').allTextContents();
  expect(names).toEqual(isLoaded ? ['A', 'B', 'Computer (easy)'] : ['PlayerOne', 'Computer (perfect)']);
  expect(await storedScores(ada)).toEqual(isLoaded ? { Us: ['1 0 0 1', '0 0 0 0', '0 1 0 1'] } : {});
});

test('a score that is saved goes on by itself, and a file of the same name does not replace it', async () => {
  const ada = await visit();
  await ada.start('classic');
  await ada.play(...WINS.classic);
  await ada.saveAs('profile', 'Us');
  await ada.press('Play again');
  await ada.play(...WINS.classic);
  await ada.openFile('profile', 'Us.txt', 'A 0 0 0 0\nB 0 0 0 0');
  await ada.sees('Your stored “Us” is unchanged');
  expect(await storedScores(ada)).toEqual({ Us: ['2 0 0 2', '0 2 0 2'], 'Us (2)': ZERO });
});

test('the profile and the unsent moves that format 1 left in a browser arrive', async () => {
  const fixture = JSON.parse(readFileSync('test/fixtures/format-1/browser.json', 'utf8'));
  const before = visitorAt(() => server.site, JSON.parse(fixture.localStorage['game-suite.key']));
  for (const [path, body] of fixture.server) await before.post(path, body);
  const localStorage = Object.entries(fixture.localStorage).map(([name, value]) => ({ name, value }));
  const ada = await visit('', { storageState: { cookies: [], origins: [{ origin: server.site, localStorage }] } });
  await ada.sees('A (X) won');
  await expect.poll(() => heading(ada)).toBe('ProfileUs');
  expect(await storedScores(ada)).toEqual({ Us: ['2 0 0 2', '0 2 0 2'] });
});

describe('faults that other such games have had', () => {
  test('a ninth-move win is no tie, and clicks after it score nothing', async () => {
    const ada = await playing('classic');
    await ada.play(1, 2, 4, 3, 6, 5, 8, 9, 7);
    await ada.sees('X wins!');
    await ada.press('Play again');
    await ada.play(...WINS.classic);
    await ada.cell(9).click({ force: true });
    await ada.page.keyboard.press('8');
    await ada.settle();
    expect([await ada.board(), await ada.score()]).toEqual(['XXXOO....', ['2 0 0 2', '0 2 0 2']]);
  });

  test('a double click places one mark, and starts one match', async () => {
    const ada = await visit();
    await ada.button('Start TicTacToe Game').dblclick();
    await ada.cell(1).evaluate((cell) => [cell.click(), cell.click()]);
    await ada.settle();
    expect(await ada.board()).toBe('X........');
    await ada.page.goBack();
    await expect.poll(() => ada.page.locator('a.entry').count()).toBe(1);
  });

  test('a finished game that is loaded is not counted again', async () => {
    const ada = await playing('classic');
    await ada.openFile('game', 'won.csv', 'X\nX,X,X\nO,O,\n,,\n');
    await ada.sees('X wins!');
    await ada.settle();
    expect(await ada.score()).toEqual(['0 0 0 0', '0 0 0 0']);
  });
});
