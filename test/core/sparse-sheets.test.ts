import { expect, test } from 'vitest';
import { read, write } from '../support/boards.ts';

const [EMPTY, FULL] = ['.........', 'XO.OX.O.X'];
/** Between blank lines, three blank rows could be a board or a gap, so each empty board doubles the possible readings. */
const BOARDS = Array(30).fill([FULL, EMPTY]).flat().concat(FULL);
const STYLES = [
  { layout: 'commas', empty: '' },
  { layout: 'packed', empty: '-' },
];

test.each(STYLES)('a file with many empty boards between blank lines is read: $layout', (style) => {
  expect(read(write(BOARDS, style)).boards).toEqual(BOARDS);
});

test.each(STYLES)('such a file is refused if its last board has a row too many: $layout', (style) => {
  const text = String(write(BOARDS, style));
  const lastRow = text.trimEnd().split('\n').at(-1);
  expect(read(text + lastRow).problems).toMatch(/^line \d+: /);
});

test('a sheet whose boards can each lie in three places is refused as ambiguous', () => {
  const loose = ',,\n,,\nX,O,X\n,,\n,,\n\n';
  expect(read(loose.repeat(30)).problems).toMatch(/^line 1: ambiguous/);
});
