import { expect, test } from 'vitest';
import { read } from '../support/boards.ts';

const betweenBoards = (text) => `XXX\nOO.\n...\n\n${text}\n\nOOO\nXX.\nX..\n`;

test.each([
  'Top row XOX, middle row OXO, bottom row XOX',
  'First xo- then -x- and finally o-x.',
  'The first row is XXX and the second OO.\nand the last one is ...',
  'top: X O X, middle: O X O\nbottom: X O X',
])('a board whose rows stand inside sentences is not skipped: %j', (text) => {
  expect(read(betweenBoards(text)).problems).toMatch(/^line 5: this text has three rows in it[^\n]*$/);
});

/** A file that is long and regular enough for the fast path, with `text` as the title on line 751. */
function amongTitles(text) {
  const titles = Array.from({ length: 200 }, (_, at) => ['Anna', 'Ben against Clara', 'Dmitri'][at % 3]);
  return titles
    .with(150, text)
    .map((title) => `${title}\nXO.\nOX.\nO.X\n\n`)
    .join('');
}

test('such a board is found among titles that the fast path reads', () => {
  const { problems } = read(amongTitles('Top XOX middle OXO bottom XOX'), { lineNumbers: false });
  expect(problems).toMatch(/^line 751: this text has three rows/);
});

test.each([' ', '\u00a0', '\u200b', '\u3000'])('the fast path stops at a stop word that is followed by %j', (space) => {
  expect(read(amongTitles(`quit${space}`), { lineNumbers: false }).boards).toHaveLength(150);
  expect(read(amongTitles(`end${space}`), { lineNumbers: false }).boards).toHaveLength(150);
});

test.each([
  '--- Round XXX ---',
  'A win is XXX or OOO',
  'Wait ... for a moment ... and then ...',
  '# Top row XOX, middle row OXO, bottom row XOX',
])('a title that cannot be a board is still skipped: %j', (text) => {
  expect(read(betweenBoards(text)).boards).toEqual(['XXXOO....', 'OOOXX.X..']);
});
