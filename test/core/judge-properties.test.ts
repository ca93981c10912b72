import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEPARATOR } from '../../core/text/cells.ts';
import { anyBoard, anyStyle, LAYOUTS, plainVerdict, read, write } from '../support/boards.ts';

/** Starts and ends with a board that has a piece in each row and column: without one, a sheet's blank rows are in doubt. */
const boardsUpTo = (maxLength) =>
  fc.array(anyBoard, { maxLength, size: 'max' }).map((boards) => ['XO.OX.O.X', ...boards, 'XO.OX.O.X']);
const someBoards = boardsUpTo(30);
/** For the properties that read long files, or that run once for each kind of slip. */
const FEWER = { numRuns: fc.readConfigureGlobal().numRuns / 5 };
const someCuts = fc.array(fc.integer({ min: 0, max: 90 }), { maxLength: 40, size: 'max' });

test('any layout, encoding and cutting gives the verdicts of a clean file', () => {
  fc.assert(
    fc.property(someBoards, anyStyle, someCuts, (boards, style, cuts) => {
      const found = read(write(boards, style), { cuts });
      expect(found.problems ?? found.boards.map(plainVerdict)).toEqual(boards.map(plainVerdict));
    }),
  );
});

const verdictsOf = (found) => found.boards?.map(plainVerdict);
const linesOf = (boards, style) =>
  String(write(boards, { ...style, end: '\n', encoding: 'UTF-8', hasLastEnd: false })).split('\n');

/** The lines of a file, with `insert(n)` just above its board n and that board's title, or at the end. */
function withInserted(boards, style, insert) {
  const lines = linesOf(boards, style);
  const gap = LAYOUTS[style.layout].gap === null ? 0 : 1;
  const height = (lines.length + gap) / boards.length;
  const groups = boards.flatMap((_, at) => [...insert(at), ...lines.slice(at * height, (at + 1) * height)]);
  return [...groups, ...insert(boards.length), ''].join('\n');
}

const SYMBOLS = [
  ...['XO*', 'XO#', 'XO?', 'xoe', 'ABC', '120', 'cnn', 'RYe', '×○·', 'X0 '].map((marks) => [...marks]),
  ['❌', '⭕', '⬜'],
  ['cross', 'nought', 'none'],
  ['X', 'O', 'None'],
  ['red', 'blue', ''],
  ['1', '-1', '0'],
  ['true', 'false', 'null'],
];
/** Gives the lines of a board, written in a way that nobody planned for. */
const anyNotation = fc
  .record({
    symbols: fc.constantFrom(...SYMBOLS),
    betweenCells: fc.constantFrom('', ' ', ',', ', ', ';', ' | ', '\t', '/'),
    betweenRows: fc.constantFrom('\n', '\n', ' ', '/', ' / ', ',', '-'),
    before: fc.constantFrom('', '', 'Row N: ', 'N) ', 'Final position ', '['),
    after: fc.constantFrom('', '', ' (checked)', ']'),
  })
  // `### (checked)` is a comment.
  .filter(({ symbols, after }) => symbols[2] !== '#' || after === '')
  // Words need something between them, and a blank needs a separator that shows.
  .filter(({ symbols, betweenCells }) => betweenCells !== '' || symbols.every((symbol) => [...symbol].length === 1))
  .filter(({ symbols, betweenCells, betweenRows, before, after }) => {
    const isPlain = betweenCells === ',' && /[\n,]/.test(betweenRows) && before + after === '';
    return symbols[2].trim() !== '' || isPlain;
  })
  .map(({ symbols, betweenCells, betweenRows, before, after }) => (board) => {
    const cells = [...board].map((mark) => symbols['XO.'.indexOf(mark)]);
    const lines = [0, 3, 6]
      .map((at) => cells.slice(at, at + 3).join(betweenCells))
      .join(betweenRows)
      .split('\n');
    return lines.map((line, at) => before.replace('N', at + 1) + line + after);
  });

test('result N is board N: with a board in any notation anywhere in a file, the results are right or refused', () => {
  // With no piece, a board may be nothing but a drawn line or a gap.
  const anyStray = anyBoard.filter((board) => /X/.test(board) && /O/.test(board));
  fc.assert(
    fc.property(someBoards, anyStyle, anyStray, anyNotation, fc.nat(), (boards, style, stray, notation, pick) => {
      const place = pick % (boards.length + 1);
      const found = read(
        withInserted(boards, style, (at) => (at === place ? notation(stray) : [])),
        { lineNumbers: false },
      );
      if (!found.problems)
        expect(verdictsOf(found), notation(stray).join('⏎')).toEqual(
          boards.toSpliced(place, 0, stray).map(plainVerdict),
        );
    }),
    { numRuns: fc.readConfigureGlobal().numRuns * 3 },
  );
});

test('comments change nothing, however many and wherever they stand between boards', () => {
  const anyComment = fc.constantFrom(
    '#',
    '# note',
    '# note N',
    '% XO. was a typo',
    '# XXX',
    '#Game N,,',
    '# a,"b',
    '@data',
  );
  const someComments = fc.tuple(fc.oneof(fc.nat(3), fc.nat(300)), anyComment);
  fc.assert(
    fc.property(someBoards, anyStyle, fc.array(someComments, { minLength: 1 }), (boards, style, runs) => {
      const commentsAt = (at) => {
        const [length, text] = runs[at % runs.length];
        return Array.from({ length }, (_, index) => text.replace('N', index));
      };
      const found = read(withInserted(boards, style, commentsAt), { lineNumbers: false });
      expect(found.problems ?? verdictsOf(found)).toEqual(boards.map(plainVerdict));
    }),
    FEWER,
  );
});

test('two sheets that differ in their gaps, when joined, are read rightly or refused', () => {
  const GAPS = [[], [''], [',,'], [',,', ',,'], ['# Game'], [',,', 'Next game,,']];
  const sheet = (boards, gap) =>
    boards.flatMap((board) => [...linesOf([board], { layout: 'commas', empty: '' }), ...gap]);
  const anyGap = fc.constantFrom(...GAPS);
  const anyGame = anyBoard.filter((board) => board.replaceAll('.', '').length >= 5);
  const games = fc.array(anyGame, { minLength: 4, maxLength: 80, size: 'max' });
  fc.assert(
    fc.property(games, anyGap, games, anyGap, (first, firstGap, second, secondGap) => {
      const found = read([...sheet(first, firstGap), ...sheet(second, secondGap)].join('\n'), { lineNumbers: false });
      if (firstGap === secondGap && firstGap.length > 0) expect(found.problems).toBeUndefined();
      if (!found.problems) expect(verdictsOf(found)).toEqual([...first, ...second].map(plainVerdict));
    }),
  );
});

const someDamage = fc.array(
  fc.record({
    at: fc.nat(),
    removed: fc.integer({ min: 0, max: 4 }),
    added: fc.constantFrom('', ...'XO.-_ ,|\n\r\tq0#\0b', '\n\n', '---------\n'),
  }),
  { maxLength: 3 },
);

test('on damaged files too, neither the cuts nor the fast path change the answer', () => {
  // Long enough for the fast path, which is left out where line numbers are asked for.
  const manyBoards = boardsUpTo(40).map((boards) => Array(8).fill(boards).flat());
  fc.assert(
    fc.property(manyBoards, anyStyle, someDamage, someCuts, (boards, style, damage, cuts) => {
      let bytes = write(boards, style);
      for (const { at, removed, added } of damage) {
        const place = at % (bytes.length + 1);
        bytes = Buffer.concat([bytes.subarray(0, place), Buffer.from(added), bytes.subarray(place + removed)]);
      }
      const plain = read(bytes);
      expect(read(bytes, { cuts })).toEqual(plain);
      expect(read(bytes, { cuts, lineNumbers: false })).toEqual(plain.lines ? { ...plain, lines: [] } : plain);
    }),
    FEWER,
  );
});

const BETWEEN = `"? ?${SEPARATOR.source} ?"?`;
/** Each takes a line and the place of a piece in it, and gives the lines in its stead. */
const SLIPS = {
  ...Object.fromEntries(
    [...'P0é?', 'XX'].map((stray) => [
      `${stray} for a piece`,
      (line, at) => [line.slice(0, at) + stray + line.slice(at + 1)],
    ]),
  ),
  // With its separator: between two of those, nothing is an empty cell.
  'a lost cell': (line) => [line.replace(new RegExp(`[XO]${BETWEEN}|${BETWEEN}[XO]|[XO]`), '')],
  'a lost row': () => [],
  'a doubled row': (line) => [line, line],
};

test.each(Object.entries(SLIPS))('one slip never gets results, and is pointed at: %s', (_, slip) => {
  fc.assert(
    fc.property(boardsUpTo(50), anyStyle, fc.nat(), (some, anyWay, pick) => {
      const style = { ...anyWay, end: '\n', encoding: 'UTF-8', isLower: false };
      // Boards follow the slip. A sheet's last board with a row lost may be another board with an empty row.
      const text = String(write([...some, ...Array(4).fill('XO.OX.O.X')], style));
      const pieces = [...String(write(some, style)).matchAll(/[XO]/g)];
      const above = text.slice(0, pieces[pick % pieces.length].index).split('\n');
      const lines = text.split('\n');
      const written = slip(lines[above.length - 1], above.at(-1).length);
      const isOfRows = written.length !== 1;
      // With a board on each line, a line more or less is still a sound file.
      fc.pre(!(isOfRows && LAYOUTS[style.layout].gap === null));

      const { problems } = read(lines.toSpliced(above.length - 1, 1, ...written).join('\n'));
      const blamed = Number(/^line (\d+): /.exec(problems)?.[1]);
      expect(Math.abs(blamed - above.length)).toBeLessThanOrEqual(isOfRows ? 12 : 0);
    }),
    FEWER,
  );
});

test('any bytes give results or a refusal', () => {
  const text = fc.string({ unit: fc.constantFrom(...'XO.-_ ,;|\t\n\n\n\r"#qb1é+'), maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(fc.oneof(fc.uint8Array(), text), someCuts, (input, cuts) => {
      const found = read(input, { cuts });
      expect((found.boards ?? found.problems).length).toBeGreaterThan(0);
      expect(found).toEqual(read(input));
    }),
  );
});
