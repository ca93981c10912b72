import { expect, test } from 'vitest';
import { dailyPuzzle, positionOfPuzzle } from '../../core/puzzle/daily.ts';
import { analyse } from '../../core/solver/analyse.ts';
import { startSite } from '../support/browser.ts';
import { play, solve, visitInAuckland } from '../support/puzzle.ts';

const site = await startSite();

test('on a phone with no network, a wrong move is refuted and the puzzle is then solved', async () => {
  const ada = await visitInAuckland(site, { serviceWorkers: 'allow' });
  await ada.installed();
  await ada.page.context().setOffline(true);
  await ada.page.reload();
  await ada.follow('Solve the puzzle');
  const puzzle = dailyPuzzle('2027-01-31');
  await ada.seesBoard(puzzle.board);

  await play(
    ada,
    analyse(positionOfPuzzle(puzzle)).moves.find(({ value, plies }) => value === 'loss' && plies === 2),
  );
  await ada.sees(/Even plays \d in cell \d and wins/);
  await ada.picture('puzzle-missed');
  const { y, height } = await ada.button('Try again').boundingBox();
  expect([y + height <= 640, await ada.page.evaluate(() => scrollY)]).toEqual([true, 0]);
  await ada.press('Try again');

  await solve(ada, '2027-01-31');
  await ada.picture('puzzle-solved');
  expect(await ada.page.getByLabel('Your result').inputValue()).toMatch(
    /^Game Suite puzzle 2027-01-31 \S+ Solved in 2 tries\. http\S+#\/puzzle$/,
  );
  await ada.follow('Play');
  await ada.sees('Your streak: 1 day');
  await ada.seesScore('0 0 0 0', '0 0 0 0');
});
