/** The judge says so when the end of a file could hold a board that it has not judged. */
import { expect, test } from 'vitest';
import { read } from '../support/boards.ts';

const BOARD = 'XXX\nOO.\n...\n';

test.each([0, 99, 100, 5000])('a board that comes %i lines of notes after q is mentioned', (notes) => {
  expect(read(`${BOARD}q\n${'A note\n'.repeat(notes)}${BOARD}`)).toMatchObject({ boards: ['XXXOO....'], stoppedAt: 4 });
});

test('a few notes after q are not', () => {
  expect(read(`${BOARD}q\nA note\n`).stoppedAt).toBeNull();
});

const SHEET = 'X,X,X\nO,O,\nO,,\n,,\nO,O,O\nX,X,\nX,,\n';

test.each([
  ['three rows a board', `${SHEET},,\n,,\n,,\n,,\n`, [8, 9, 10, 11]],
  ['one board a line', 'X,X,X,O,O,,,,\nO,O,O,X,X,,X,,\n,,,,,,,,\n', [3]],
  ['too few rows to be a board', `${SHEET},,\n`, []],
])('blank rows at the end of a sheet are listed as skipped if they could be an empty board: %s', (_, text, lines) => {
  expect(read(text)).toMatchObject({ boards: { length: 2 }, skippedLines: lines });
});
