import { expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';

const { visit, against } = await startSite();

test('after a lost game, the review opens at the move that lost it, and plays on from there', async () => {
  const ada = await against('classic', 'perfect', 'O');
  await ada.openFile('game', 'g.csv', 'X\nX,X,\n,O,\n,,\n');
  await ada.sees('Your turn (O)');
  await ada.page.getByRole('switch', { name: 'Move values' }).click();
  await ada.button('Cell 9, empty, loses in 2').click();
  await ada.sees('The computer wins');
  await ada.page.getByRole('link', { name: 'See where you lost it' }).click();
  await ada.sees('This is the move that lost the game. O turned a tie into a loss with cell 9. Better was cell 3');
  // By keyboard: Next stands where the link to the review did, and so quick a click there is ignored as a double tap.
  await ada.button('Next').press('Enter');
  await ada.seesBoard('XX..O...O');

  const friend = await visit(await ada.page.getByLabel('Link to this position').inputValue());
  await friend.seesBoard('XX..O...O');
  await ada.follow('Back to the game');
  await ada.follow('See where you lost it');
  await ada.sees('This is the move that lost');
  await ada.press('Play on against the computer');
  await ada.sees('Your turn (O)');
  expect([await ada.board(), await ada.score()]).toEqual(['XX..O....', ['0 0 0 0', '0 0 0 0']]);
});

test('a save remembers the level and the side', async () => {
  const ada = await against('numerical', 'easy', 'Even');
  await ada.sees('Your turn');
  await ada.saveAs('game', 'later');
  await ada.sees('Saved');
  await ada.page.getByRole('link', { name: 'Leave' }).click();
  await ada.load('game', 'later');
  await ada.sees('Your turn (Even)');
  await ada.page.getByRole('rowheader', { name: 'Odd Computer (easy)' }).waitFor();
});

test('a damaged or impossible link says so', async () => {
  await (await visit('#/review?board=XX')).sees('The link is damaged');
  await (await visit('#/review?board=XXX......')).sees('No game reaches this position');
});
