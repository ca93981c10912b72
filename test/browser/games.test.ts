import { describe, expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';
import { gameSuite } from '../support/command.ts';
import { folderWith } from '../support/scratch.ts';
import { WINS } from '../support/visitor.ts';

const { visit, playing } = await startSite();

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
