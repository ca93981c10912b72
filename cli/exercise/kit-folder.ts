/**
 * A kit on disk. As in Kattis's problem packages, a test is `data/sample/NAME.in` or `data/secret/NAME.in`, with its
 * right results in `NAME.ans`. If a test starts with a `results.txt` already in place, that file is in `NAME.files/`.
 */
import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type BoardFile, readBoardFile } from '../../core/exercise/board-file.ts';
import { check } from '../../core/exercise/check.ts';
import { departuresFromExactFormat, STOP_LINE } from '../../core/exercise/exact-format.ts';
import { type KitTest, MAX_SEED, makeKit } from '../../core/exercise/kit.ts';
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import { EMPTY } from '../../core/rules/grid.ts';
import { decodeText } from '../../core/text/decode.ts';
import { counted, printable } from '../../core/words.ts';
import { Failure, say, withFileErrors } from '../failure.ts';
import { loadBoardFile, readWhole } from './files.ts';

export interface TestCase {
  /** Such as `sample/1-three-results`. */
  name: string;
  /** Students have the samples, so feedback may show all that a program did with them. */
  isSample: boolean;
  input: Uint8Array;
  file: BoardFile;
  /** The content of a `results.txt` that exists before the program starts. */
  oldResults: Uint8Array | null;
}

export const STATEMENT_NAME = 'statement.md';
/** Anyone with the seed can regenerate the secret tests, so it is kept among them. */
export const SEED_PATH = join('data', 'secret', 'seed.txt');

export interface TestFeature {
  description: string;
  holds: (test: TestCase) => boolean;
}

/**
 * Cases that a test may contain although the standard statement omits them. `mention` matches a statement that covers
 * one.
 */
export const UNSTATED_RULES: (TestFeature & { mention: RegExp })[] = [
  {
    description: `a ${RESULTS_NAME} is already there, which the program must replace and not append to`,
    holds: ({ oldResults }) => oldResults !== null,
    mention: /already/i,
  },
  {
    description: 'the input ends without q',
    holds: ({ file }) => file.textAfterStop === null,
    mention: /without\W+q\b/i,
  },
  {
    description: 'a board has empty cells',
    holds: ({ file }) => file.boards.some((board) => board.includes(EMPTY)),
    mention: /empty/i,
  },
];

/** Whether a test has a case that the standard statement omits, as the tests of `--extra` do. */
export const isExtra = (test: TestCase): boolean => UNSTATED_RULES.some(({ holds }) => holds(test));

export const isSample = (name: string): boolean => /(^|\/)samples?\//.test(name);

/** Each file's path in the kit's folder, and its text. */
export function filesOfTest({ name, input, answer, oldResults }: KitTest): [string, string][] {
  const stem = join('data', name);
  const files: [string, string][] = [
    [`${stem}.in`, input],
    [`${stem}.ans`, answer],
  ];
  return oldResults ? [...files, [join(`${stem}.files`, RESULTS_NAME), oldResults]] : files;
}

export const randomSeed = (): number => randomInt(MAX_SEED + 1);

/** The seed that a kit's tests were made from, or null if the folder records none. */
export async function readSeed(folder: string): Promise<number | null> {
  const path = join(folder, SEED_PATH);
  const text = existsSync(path) ? decodeText(await readWhole(path)).trim() : '';
  return /^\d+$/.test(text) ? Number(text) : null;
}

export function testsOfSeed(seed: number, withExtra = false): Promise<TestCase[]> {
  return Promise.all(
    makeKit(seed, withExtra).map(async ({ name, input: text, oldResults: oldText }) => {
      const input = Buffer.from(text);
      const oldResults = oldText ? Buffer.from(oldText) : null;
      return { name, isSample: isSample(name), input, file: await readBoardFile(input), oldResults };
    }),
  );
}

/** Every `NAME.in` in a kit, or in any other folder: the samples first, then in the order of their names. */
export async function readTests(folder: string): Promise<TestCase[]> {
  const data = existsSync(join(folder, 'data')) ? join(folder, 'data') : folder;
  const names = (await withFileErrors('read', folder, () => readdir(data, { recursive: true })))
    .filter((path) => path.endsWith('.in') && !/(^|\/)\.|\.files\//.test(path))
    .map((path) => path.slice(0, -'.in'.length))
    .sort((a, b) => Number(isSample(b)) - Number(isSample(a)) || a.localeCompare(b, 'en', { numeric: true }));
  if (names.length === 0) {
    throw new Failure(`${printable(folder)} has no tests: each is a file NAME.in, as "game-suite exercise" writes.`);
  }
  const tests: TestCase[] = [];
  for (const name of names) tests.push(await readTest(join(data, name), name));
  await warnOfUnstatedRules(tests, join(folder, STATEMENT_NAME));
  return tests;
}

/** Warns if a teacher's own test depends on a rule that the statement does not give. */
async function warnOfUnstatedRules(tests: TestCase[], statementPath: string): Promise<void> {
  const statement = existsSync(statementPath) ? decodeText(await readWhole(statementPath)) : '';
  for (const { description, holds, mention } of UNSTATED_RULES) {
    const [first, ...others] = tests.filter(holds);
    if (!first || mention.test(statement)) continue;
    const more = others.length > 0 ? ` and ${counted(others.length, 'other test')}` : '';
    say(
      `In ${printable(first.name)}${more}, ${description}. Students are not told of that, so right programs may ` +
        `fail. Say it in ${printable(statementPath)}, as "exercise --extra" does.`,
    );
  }
}

/** A faulty test would cost every student a point, so each test is validated as it is read. */
async function readTest(stem: string, name: string): Promise<TestCase> {
  const { bytes: input, file } = await loadBoardFile(`${stem}.in`);
  if (existsSync(`${stem}.ans`)) {
    const { verdict, firstWrong } = check(file, decodeText(await readWhole(`${stem}.ans`)));
    if (verdict !== 'right') {
      const where = firstWrong ? `, first at board ${firstWrong.board}` : '';
      throw new Failure(`${printable(stem)}.ans differs from the judge's results${where}. Correct it or remove it.`);
    }
  }
  // A test may leave out q on purpose, as some of `--extra` do, so q is added before the format is checked.
  const ended = file.textAfterStop === null ? Buffer.from(`${input.toString().trimEnd()}\n${STOP_LINE}`) : input;
  if (departuresFromExactFormat(ended).length > 0) {
    say(`${printable(stem)}.in is not in the exact format, so right programs may fail it. "tidy --check" says why.`);
  }
  const oldPath = join(`${stem}.files`, RESULTS_NAME);
  const oldResults = existsSync(oldPath) ? await readWhole(oldPath) : null;
  return { name, isSample: isSample(name), input, file, oldResults };
}
