/** The daily puzzle, as a person on the site solves it. */
import { dailyPuzzle, positionOfPuzzle } from '../../core/puzzle/daily.ts';
import { analyse, bestMoves } from '../../core/solver/analyse.ts';

/** Opens the site at a moment when it is still 30 January in London, and the 31st in Auckland. */
export async function visitInAuckland({ visit, anotherTab }, options) {
  const ada = await visit(null, { viewport: { width: 360, height: 640 }, timezoneId: 'Pacific/Auckland', ...options });
  await ada.page.context().clock.setFixedTime('2027-01-30T20:00:00Z');
  return anotherTab(ada, '');
}

export const play = (ada, { cell, digit }) => ada.play([cell, digit]);

export async function solve(ada, date) {
  const puzzle = dailyPuzzle(date);
  await ada.seesBoard(puzzle.board);
  await play(ada, puzzle.solution);
  await ada.sees('Now finish the game');
  await play(ada, bestMoves(analyse(positionOfPuzzle({ board: await ada.board() })))[0]);
  await ada.sees('Solved!');
}
