import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codeOf } from '../../core/judge/code.ts';
import { RecordMatcher } from '../../core/judge/fast/matcher.ts';
import { RECORDS_WASM } from '../../core/judge/fast/records.wasm.ts';
import { templateOf } from '../../core/judge/fast/template.ts';
import { isTitle } from '../../core/text/titles.ts';
import { assemble } from '../../scripts/assemble.ts';

const BOARDS = ['XO.OX.O.X', 'O.X.OX.XO', '.XOX.OXO.'];
const titled = (board, title) => `\n${title}\n${board.replace(/.../g, '$&\n')}`;
const inSheet = (board, label) => `${[...board].join().replaceAll('.', '')},${label}\r\n`;

/** Gives a function that reads some records by the template of three others. */
function loopFor(write, texts) {
  const loop = new RecordMatcher();
  loop.load(templateOf(BOARDS.map((board, at) => ({ record: write(board, texts[at]), code: codeOf(board) }))));
  return (...records) => {
    const { written } = new TextEncoder().encodeInto(records.map((each) => write(...each)).join(''), loop.input);
    return [...loop.read(0, written).codes];
  };
}

test('a template takes other cells and numbers, and stops at the first record that differs otherwise', () => {
  const read = loopFor(titled, ['Board 9:', 'Board 10:', 'Board 11:']);
  const first = ['x........', 'Board 12345:'];
  expect(read(first, ['.O.......', 'Board 4:'])).toEqual([1, 6]);
  expect(read(first, ['..P......', 'Board 4:'])).toEqual([1]);
  expect(read(first, ['.........', 'Board 4:'])).toEqual([1]);
  expect(read(first, ['..X......', 'Board 4O:'])).toEqual([1]);
  expect(read(first, ['..X......', 'Board 120120120:'])).toEqual([1]);
});

test('a template takes blank cells, and labels of any length', () => {
  const read = loopFor(inSheet, ['X wins', 'Draw', 'Zoë and Kimberley']);
  expect(read(['X........', 'O wins'], ['.O......X', 'Christopher'], ['X.P......', 'Draw'])).toEqual([1, 6567]);
  expect(read(['X........', 'XO.'])).toEqual([]);
});

test('the loop takes no words for a title that the parser would not', () => {
  const read = loopFor(titled, ['Anna', 'Ben against Clara', 'Dmitri']);
  const word = fc.oneof(
    fc.constantFrom('Game', 'of', 'Kim', 'cross', 'none', 'end', 'quit', 'XO.', 'X', '5', '12'),
    fc.string({ unit: fc.constantFrom(...'xo.-cne'), minLength: 1, maxLength: 10 }),
  );
  let taken = 0;
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 10 }), (words) => {
      const title = words.join(' ');
      if (read([BOARDS[0], title]).length === 0) return;
      taken++;
      expect([isTitle(title), /^(end|quit)$/.test(title)]).toEqual([true, false]);
    }),
    { numRuns: 3000 },
  );
  expect(taken).toBeGreaterThan(50);
});

test('the committed WebAssembly is what its text assembles to', async () => {
  expect(RECORDS_WASM).toBe(await assemble());
});
