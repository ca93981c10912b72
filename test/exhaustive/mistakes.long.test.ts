import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { readBoardFile } from '../../core/exercise/board-file.ts';
import { check, compare, explainWrong } from '../../core/exercise/check.ts';
import { makeKit } from '../../core/exercise/kit.ts';
import { MISTAKES, missedLineSets, resultsOf } from '../../core/exercise/mistakes.ts';
import { makePracticeFile } from '../../core/exercise/practice.ts';
import { verdictOf } from '../../core/judge/code.ts';

const read = (text) => readBoardFile(Buffer.from(text));
const asText = (lines) => [...lines].map((line) => `${line ?? '. wins'}\n`).join('');
const withFiles = (kit) => Promise.all(kit.map(async (each) => ({ ...each, file: await read(each.input) })));

const making =
  (...mistakes) =>
  (file) =>
    asText(resultsOf(mistakes, file));
const PROGRAMS = MISTAKES.map((mistake) => ({ ...mistake, run: making(mistake) }));
const mistake = (start) => [...MISTAKES, ...missedLineSets()].find(({ sentence }) => sentence.startsWith(start));

describe('the kit', () => {
  test('is the same for the same seed, and another seed changes only the secret tests', () => {
    const [one, two] = [makeKit(1, false), makeKit(2, false)];
    expect(makeKit(1, false)).toEqual(one);
    expect(makeKit(1, true).slice(0, one.length)).toEqual(one);
    expect(two.slice(0, 3)).toEqual(one.slice(0, 3));
    expect(two.filter(({ input }, at) => input !== one[at].input).length).toBeGreaterThan(7);
  });

  test('of a seed has the tests that earlier releases gave it', () => {
    const text = makeKit(7, true).map(({ name, input, answer }) => name + input + answer);
    expect(createHash('sha256').update(text.join('')).digest('hex').slice(0, 16)).toBe('2536486b406b78b5');
  });

  test('asks only what the exercise says, and has samples that can be followed by hand', async () => {
    for (const { name, input, answer, file, oldResults } of await withFiles(makeKit(5, false))) {
      expect(input).toMatch(/^([XO]{3}\n){3}(\n([XO]{3}\n){3})*q\n/);
      expect([check(file, answer).verdict, oldResults]).toEqual(['right', undefined]);
      if (name.startsWith('sample/')) expect(file.boards.length).toBeLessThan(4);
    }
  });

  test.each([0, 1, 7, 2027, 2 ** 32 - 1])('of seed %i fails every known mistake in a secret test', async (seed) => {
    const secrets = async (isExtra) =>
      (await withFiles(makeKit(seed, isExtra))).filter(({ name }) => name.startsWith('secret/'));
    const passing = (tests) => PROGRAMS.filter(({ run }) => tests.every(({ file, answer }) => run(file) === answer));
    expect(passing(await secrets(false))).toEqual(PROGRAMS.filter(({ isExtra }) => isExtra));
    expect(passing(await secrets(true))).toEqual([]);
  });

  // Rows with the same results are both named to the student. The extra tests count here, since some mistakes that
  // really differ, such as calling every full board a draw and finding no line at all, look alike without empty cells.
  test('gives different results for any two known mistakes with different sentences', async () => {
    const tests = await withFiles(makeKit(1, true));
    const sentenceOf = new Map();
    for (const { run, sentence } of PROGRAMS) {
      const results = JSON.stringify(tests.map(({ file }) => run(file)));
      expect(sentence, 'two rows give the same results').toBe(sentenceOf.get(results) ?? sentence);
      sentenceOf.set(results, sentence);
    }
  });
});

describe('a practice file', () => {
  test.each([0, 1, 2, 3, 7, 99, 2027, 2 ** 32 - 1])(
    'of seed %i fails every known mistake, and names it',
    async (seed) => {
      const text = makePracticeFile(seed);
      const file = await read(text);
      expect(text).toMatch(/^([XO]{3}\n){3}(\n([XO]{3}\n){3})*q\n/);
      for (const { run, sentence } of PROGRAMS.filter(({ isExtra }) => !isExtra)) {
        const named = sentence.startsWith('never finds any line') ? 'calls every full board a draw' : sentence;
        expect(check(file, run(file))).toMatchObject({ verdict: 'wrong', cause: expect.stringContaining(named) });
      }
    },
  );

  test('has no run of boards from a secret test of the same seed', async () => {
    const { boards } = await read(makePracticeFile(7));
    const secret = makeKit(7, true)
      .map((each) => each.boards.join())
      .join('\n');
    expect(boards.slice(0, -2).filter((_, at) => secret.includes(boards.slice(at, at + 3).join()))).toEqual([]);
    expect(makePracticeFile(8)).not.toBe(makePracticeFile(7));
  });
});

describe('the cause of wrong results', async () => {
  const kits = [await withFiles(makeKit(1, false)), await withFiles(makeKit(1, true))];
  async function diagnosisOf(run, kit = kits[0]) {
    const all = kit.map(({ file }) => compare(file, run(file)));
    const wrong = all.find(({ verdict }) => verdict === 'wrong');
    return { ...explainWrong(wrong, all), firstWrong: wrong.firstWrong };
  }
  const causeOf = async (run, kit) => (await diagnosisOf(run, kit)).text;
  const eachBoard = (change) => (file) => asText(file.boards.map((board, at) => change(verdictOf(board), board, at)));

  test('is the one known mistake that the program makes, for each of them', async () => {
    for (const { run, sentence, isExtra } of PROGRAMS) {
      const needsEmptyCells = isExtra || sentence.startsWith('never finds any line');
      const { mistakes } = await diagnosisOf(run, kits[needsEmptyCells ? 1 : 0]);
      expect(mistakes.map((each) => each.sentence)).toEqual([sentence]);
    }
  });

  test.each([
    ['never checks the columns', 'skips the first board'],
    ['never finds a win on the minor', 'looks for a line of X'],
    ['checks only the rows', 'looks for a line of X'],
    ['never finds a win on the top row or the minor'],
    ['never finds a win on the middle row or the left column', 'lets the last line'],
    ['checks neither', 'looks for a line of O', 'does not stop at q'],
  ])('names each of several mistakes, and first that of the board that is drawn: %s, %s', async (...starts) => {
    const made = starts.map(mistake);
    const { text, mistakes, firstWrong } = await diagnosisOf(making(...made));
    expect(mistakes.map(({ sentence }) => sentence).sort()).toEqual(made.map(({ sentence }) => sentence).sort());
    for (const { sentence } of made) expect(text).toContain(sentence);
    if (firstWrong.cells) expect(mistakes[0].example.cells).toBe(firstWrong.cells);
  });

  test.each([
    [eachBoard((right, board) => (board.split('O').length > 5 ? 'Invalid' : right)), "has more O's than X's"],
    [eachBoard((right, _, at) => (at % 2 ? 'O wins' : right)), 'The first board of each file is always right'],
    [({ boards }) => asText(boards.slice(0, 100).map(verdictOf)), 'stop after 100 boards'],
    [() => 'X wins\nDraw\nO wins\n', 'the same whatever the boards are'],
  ])('is otherwise what was seen, and names no mistake: %$', async (run, seen) => {
    const cause = await causeOf(run);
    expect(cause).toContain(seen);
    expect(cause).not.toContain('match a program');
  });
});
