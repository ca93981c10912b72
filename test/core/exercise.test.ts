import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readBoardFile } from '../../core/exercise/board-file.ts';
import { check } from '../../core/exercise/check.ts';
import { makeCsv } from '../../core/exercise/csv.ts';
import { departuresFromExactFormat, makeBoards } from '../../core/exercise/exact-format.ts';

const read = (text) => readBoardFile(Buffer.from(text));
const asText = (lines) => lines.map((line) => `${line ?? '. wins'}\n`).join('');

describe('a results file', async () => {
  const [X, O, D] = ['XXXOOXOXO', 'OXXOXOOOX', 'XOXXOOOXX'];
  const file = await read(`${makeBoards([X, O, D, X, X, O, D, O])}q\n`);
  const right = 'X wins\nO wins\nDraw\nX wins\nX wins\nO wins\nDraw\nO wins\n';
  const lines = right.trimEnd().split('\n');

  test.each([right, right.trimEnd(), ...['\r\n', '\r', '\r\r\n'].map((end) => right.replaceAll('\n', end))])(
    'is right as %j',
    (text) => {
      expect(check(file, text)).toEqual({
        verdict: 'right',
        cause: null,
        firstWrong: null,
        wrongBoards: 0,
        mistakes: [],
      });
    },
  );

  test.each([
    [right.toUpperCase(), 'format', /case of the letters.*"X WINS" should be "X wins"/],
    [right.replaceAll('Draw', "It's a tie!"), 'format', /wording.*should be "Draw"/],
    [right.replaceAll('Draw', 'Empate'), 'format', /"Empate" should be "Draw"/],
    [right.replace(/(\w) wins/g, 'Winner: $1'), 'format', /wording/],
    [right.replaceAll('\n', ' \n'), 'format', /extra spaces/],
    [right.replaceAll('\n', '\n\n'), 'format', /Line 2 is an extra blank line/],
    [right.replaceAll('\n', ''), 'format', /all on one line/],
    [`Results\n${right}`, 'format', /Line 1, "Results", is an extra line/],
    [`${right}\n`, 'format', /Line 9 is an extra blank line/],
    [`${right}X wins: 3\nO wins: 3\nDraw: 2\n`, 'format', /Line 9, "X wins: 3", is an extra line/],
    [right.replaceAll('O', '0'), 'format', /digit zero in place of the letter O/],
    [right.replaceAll('X', '\u0425'), 'format', /Cyrillic letter \(U\+0425\) that only looks like the letter X/],
    [right.replaceAll(' ', '\u00a0'), 'format', /no-break space/],
    [right.replaceAll(' ', '\t'), 'format', /has a tab/],
    [right.replaceAll('wins', 'wi\u200bns'), 'format', /invisible character \(U\+200B\)/],
    [right.replaceAll('\n', '\0\n'), 'format', /null character/],
    [right.replaceAll('X', '\x1b[31mX\x1b[0m'), 'format', /colour codes/],
    [right + 'Draw\n'.repeat(5000), 'wrong', /5,008 results for 8 boards/],
    [asText(lines.toSpliced(1, 1)), 'wrong', /1 missing line.*slipped by one: a line is missing at or before board 2/],
    [asText(lines.toSpliced(1, 0, 'Draw')), 'wrong', /1 extra line.*slipped by one/],
    [asText(['Draw', ...lines.slice(0, -1)]), 'wrong', /slipped by one/],
    [asText(lines.slice(0, -1)), 'wrong', /1 missing line.*misses the last board/],
    [`${right}Draw\n`, 'wrong', /1 extra line/],
    ['\x1b[2J\x00', 'wrong', /No line is a result: the first is "\ufffd\[2J\ufffd"/],
    [' \n', 'no-results', /empty/],
    [null, 'no-results', /no such file/],
  ])('%j is %s', (text, verdict, cause) => {
    expect(check(file, text)).toMatchObject({ verdict, cause: expect.stringMatching(cause) });
  });

  test('has no result if it is one message, though the first board is a draw', async () => {
    const { cause } = check(await read(makeBoards([D, X, O])), 'File not found\n');
    expect(cause).toMatch(/No line is a result/);
  });

  test('has its first wrong board found, and its wrong boards counted', () => {
    const wrongAt = fc.uniqueArray(fc.nat(7), { minLength: 1 });
    fc.assert(
      fc.property(wrongAt, (places) => {
        const written = lines.map((line, at) => (places.includes(at) ? (line === 'Draw' ? 'O wins' : 'Draw') : line));
        const at = Math.min(...places);
        expect(check(file, asText(written))).toMatchObject({
          verdict: 'wrong',
          wrongBoards: places.length,
          firstWrong: { board: at + 1, cells: file.boards[at], want: lines[at], got: written[at] },
        });
      }),
    );
  });
});

test.each([
  ['XXX\nOO.\n...\n\nXOX\nXOO\nOXX\nq\nanything\r\n', []],
  ['XXX\nOOX\nOXO\nq', []],
  [
    '\ufeffXXX\r\nOOX\r\nOXO\r\nq\r\n',
    [
      [null, /byte order mark/],
      [null, /carriage return/],
    ],
  ],
  ['XXX\nOOX\nOXO\n', [[null, /does not end with q/]]],
  ['XXX\nOOX\nOXO\n\nq\n', [[5, /straight after a board/]]],
  ['XXX\nOOX\nOXO\nQ\n', [[4, /small q/]]],
  ['XXX\nOOX\nOXO\nXXX\nOOX\nOXO\nq\n', [[4, /blank line is missing/]]],
  [
    '\n# One\nXXX \nOOX\nOXO\nq\n',
    [
      [1, /only between/],
      [2, /three marks/],
      [3, /three marks/],
    ],
  ],
])('%j departs from the exact format at %j', (text, expected) => {
  expect(departuresFromExactFormat(Buffer.from(text))).toMatchObject(
    expected.map(([line, cause]) => ({ line, cause: expect.stringMatching(cause) })),
  );
});

test("a student's text is never a formula in a spreadsheet", () => {
  expect(makeCsv([['=1+1', ' @x', 'a;-b', 'say "hi", twice', 3, null]])).toBe(
    `'=1+1,' @x,"a;'-b","say ""hi"", twice",3,\n`,
  );
  expect(makeCsv([['José']])).toBe('\ufeffJosé\n');
});
