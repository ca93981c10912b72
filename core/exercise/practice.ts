/** A board file on which a student can try a program before handing it in. */
import { decidingLine, verdictOf } from '../judge/code.ts';
import { COLUMNS, LINES, ROWS } from '../rules/grid.ts';
import { boardPicker, countLines, hasTwoWinners, isBalanced } from './board-picker.ts';
import { makeBoards, STOP_LINE } from './exact-format.ts';

/**
 * This is mixed into the seed, so that a practice file does not repeat the secret tests of a kit with the same seed.
 */
const PRACTICE_SALT = 0x70726163;

/** About fifty full boards that catch every known mistake except those marked `isExtra`. `seed` is a 32-bit number. */
export function makePracticeFile(seed: number): string {
  const { full, draws, shuffled, sample, wonOn } = boardPicker(seed ^ PRACTICE_SALT);
  const twoLines = full.filter((board) => countLines(board) === 2);
  // When both players have a line, the lines are parallel, so the last row or column can never be the deciding one.
  const twoWinners = [...ROWS.slice(0, 2), ...COLUMNS.slice(0, 2)].flatMap((line) => {
    const decidedHere = twoLines.filter((board) => hasTwoWinners(board) && decidingLine(board) === line);
    const wonByX = decidedHere.filter((board) => verdictOf(board) === 'X wins');
    const wonByO = decidedHere.filter((board) => verdictOf(board) === 'O wins');
    return [...sample(1, wonByX), ...sample(1, wonByO)];
  });
  const wonTwice = twoLines.filter((board) => !hasTwoWinners(board));
  const unbalanced = full.filter((board) => countLines(board) === 1 && !isBalanced(board));
  const unusual = [...twoWinners, ...sample(2, wonTwice), ...sample(2, unbalanced)];
  const middle = shuffled([...wonOn(LINES, 2), ...unusual, ...sample(3, draws)]);
  // The file starts with a win and ends with a draw, to catch a program that does not reset its winner between boards.
  const boards = [...sample(1, wonOn(ROWS, 1)), ...middle, ...sample(1, draws)];
  return makeBoards(boards) + STOP_LINE + makeBoards(sample(2, wonOn(COLUMNS, 1)));
}
