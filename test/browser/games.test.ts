import { expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';
import { gameSuite } from '../support/command.ts';
import { loadUs, storedScores } from '../support/profiles.ts';
import { folderWith } from '../support/scratch.ts';
import { WINS } from '../support/visitor.ts';

const { visit, playing } = await startSite();

test('both games can be played by keyboard alone', async () => {
  const ada = await visit();
  const type = async (...keys) => {
    for (const key of keys) await ada.page.keyboard.press(key);
  };
  await ada.button('Start TicTacToe Game').press('Enter');
  await ada.seesBoard('.........');
  await type('1', '4', '2', '5', '3');
  await ada.sees('X wins!');
  await ada.button('Play again').press('Enter');
  await ada.seesBoard('.........');
  await type('ArrowRight', 'Space');
  await ada.seesBoard('.....X...');
  await ada.button('Switch to Numerical TicTacToe').press('Enter');
  await ada.sees('Odd to move');
  await type('7', 'ArrowLeft', '3', '0', 'ArrowUp', '5');
  await ada.seesBoard('5..07....');
  expect(await ada.page.getByRole('status').textContent()).toBe('Odd played 5 in cell 1. Even to move');
});

test('players choose sides and starter, name themselves, and undo move by move', async () => {
  const ada = await playing('classic');
  await ada.page.getByLabel('Name of player 1').fill('<b>Ada</b>');
  await ada.page.keyboard.press('Enter');
  await ada.choose('<b>Ada</b> plays', 'O');
  await ada.choose('First move', 'O');
  await ada.play(9, 8);
  await ada.press('Undo');
  await ada.press('Undo');
  await ada.play(...WINS.classic);
  await ada.sees('<b>Ada</b> (O) wins!');
  await ada.seesScore('1 0 0 1', '0 1 0 1');
});

test.each([
  ['classic', '1\ny\ng\n5\n', '....X....', 1, '9', 'X\nO,,\n,X,\n,,X\n'],
  ['numerical', '4\ny\ng\n5 5\n', '....5....', [1, 0], '9 1', 'O\n0,,\n,5,\n,,1\n'],
])('%s: a game goes from the console to the site and back', async (_, input, board, move, typed, saved) => {
  const there = folderWith({});
  gameSuite(['play'], { cwd: there.cwd, input });
  const ada = await visit();
  await ada.openFile('game', 'g', there.read('assets/g'));
  await ada.seesBoard(board);
  await ada.play(move);
  await ada.press('Save game');
  const back = folderWith({ 'assets/g': (await ada.download('Download file')).text });
  gameSuite(['play'], { cwd: back.cwd, input: `2\ng\ny\ng\n${typed}\n` });
  expect(back.read('assets/g')).toBe(saved);
});

test('games in two matches that are played in turn are both added, and a download has them', async () => {
  const ada = await loadUs(await visit());
  await ada.start('classic');
  await ada.play(1, 4, 2, 5);
  await ada.press('Switch to Numerical TicTacToe');
  await ada.play(...WINS.numerical);
  await ada.sees('B (Even) wins!');
  await ada.page.goBack();
  await ada.play(3);
  await ada.seesScore('1 1 0 2', '1 1 0 2');
  expect(await storedScores(ada)).toEqual({ Us: ['1 1 0 2', '1 1 0 2'] });
  await ada.press('Save profile');
  expect((await ada.download('Download file')).text).toContain('PlayerOne    1   1   0   2');
});
