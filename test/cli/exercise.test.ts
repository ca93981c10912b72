import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { jsonLines } from '../support/command.ts';
import { withTool, zipOf } from '../support/hand-ins.ts';
import { inProcess } from '../support/in-process.ts';
import { folderWith } from '../support/scratch.ts';

const BOARDS = 'XXX\nOXO\nOOX\n\nOOX\nOXX\nXXO\n\nOOX\nXXO\nOXO\nq\n';
const RIGHT = 'X wins\nX wins\nDraw\n';

describe('exercise', () => {
  test("writes a statement, and tests whose answers are the judge's", async () => {
    const { cwd, read } = folderWith({});
    expect((await inProcess(['exercise', 'kit', '--extra'], { cwd })).status).toBe(0);
    expect(read('kit/statement.md')).toContain(read('kit/data/sample/1-three-results.in'));
    expect(read('kit/data/secret/11-old-results.files/results.txt')).toMatch(/^O wins\n/);
    const inputs = readdirSync(cwd, { recursive: true }).filter((path) => path.endsWith('.in'));
    expect(inputs).toHaveLength(16);
    await inProcess(['judge', ...inputs], { cwd });
    for (const path of inputs) expect(read(`${path}.results.txt`)).toBe(read(path.replace(/in$/, 'ans')));
  });

  test('makes new secret tests each time, and records the seed with them', async () => {
    const { cwd, read } = folderWith({});
    for (const kit of ['a', 'b']) await inProcess(['exercise', kit], { cwd });
    await inProcess(['exercise', 'c', '--seed', read('a/data/secret/seed.txt').trim()], { cwd });
    const [a, b, c] = ['a', 'b', 'c'].map((kit) => read(`${kit}/data/secret/08-every-board.in`));
    expect([a === b, a === c]).toEqual([false, true]);
  });

  withTool('python3')('writes a package for Kattis, whose validator and solution take its tests', async () => {
    const { cwd, read } = folderWith({});
    expect((await inProcess(['exercise', '--kattis', 'Who-Won'], { cwd })).stderr).toContain(
      'small letters and digits',
    );
    expect((await inProcess(['exercise', '--kattis', 'whowon', '--extra'], { cwd })).status).toBe(0);
    expect(read('whowon/problem.yaml')).toMatch(
      /^problem_format_version: 2023-07-draft\nname: .+\nuuid: [\da-f-]{36}\n$/,
    );
    expect(read('whowon/statement/problem.en.md')).toMatch(/standard output/);
    const paths = readdirSync(cwd, { recursive: true });
    expect(paths.filter((path) => /\.files|results\.txt|seed/.test(path))).toEqual([]);
    const python = (path, input) =>
      execaSync('python3', [join(cwd, 'whowon', path)], { input, reject: false, stripFinalNewline: false });
    for (const path of paths.filter((each) => /(after-q|empty-cells|no-q|blank-line)\.in$/.test(each))) {
      expect(python('input_validators/validate.py', read(path)).exitCode).toBe(42);
      expect(python('submissions/accepted/winners.py', read(path)).stdout).toBe(read(path.replace(/in$/, 'ans')));
    }
    expect(python('input_validators/validate.py', 'XXX\nOO\nOXO\nq\n').exitCode).toBe(43);
  });

  test('can be repeated, but neither mixes two kits nor overwrites an edit', async () => {
    const { cwd, read } = folderWith({});
    const exercise = async (...args) => (await inProcess(['exercise', 'kit', ...args], { cwd })).status;
    expect([await exercise(), await exercise(), await exercise('--seed', '2'), await exercise('--extra')]).toEqual([
      0, 0, 1, 1,
    ]);
    writeFileSync(join(cwd, 'kit/statement.md'), 'Due on Friday.');
    expect([await exercise(), read('kit/statement.md')]).toEqual([1, 'Due on Friday.']);
  });
});

describe('check', () => {
  const { cwd } = folderWith({
    boards: BOARDS,
    'a/results.txt': Buffer.from(`\ufeff${RIGHT.replaceAll('\n', '\r\n')}`, 'utf16le'),
    '=bad': 'X wins\nDraw\nDraw\n',
    'class/ann/Results.txt': RIGHT,
    'class/bo/results.txt': 'Draw\n',
    'class/cy/main.py': '',
    'class.zip': zipOf({ 'leeann_1_8_results-1.txt': RIGHT, 'chenbo_2_9_notes.pdf': '' }),
    huge: Buffer.alloc(17 * 2 ** 20),
  });
  const check = (...args) => inProcess(['check', ...args], { cwd });

  test('draws the first wrong board with its winning line', async () => {
    const { status, stdout } = await check('boards', '=bad');
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /wrong on 1 of 3 boards.* O {2}O \[X\] +Board 2: won on the minor.*expected +"X wins".*written +"Draw"/s,
    );
  });

  test('exits 0 when all are right, and takes a folder for its results.txt', async () => {
    expect(await check('boards', 'a')).toMatchObject({ status: 0, stdout: 'a: right on all 3 boards\n' });
  });

  test('says how it has read the board file', async () => {
    const { stdout, stderr } = await check('--json', 'boards', 'a');
    const [{ summary }] = jsonLines(stdout);
    expect([summary, stderr]).toEqual([expect.stringMatching(/\w/), `boards: ${summary}\n`]);
  });

  test("gives each student a line, from a class's folder or a platform's download", async () => {
    const verdicts = async (path) =>
      jsonLines((await check('--json', 'boards', path)).stdout).map(({ name, verdict }) => `${name} ${verdict}`);
    expect(await verdicts('class')).toEqual(['ann right', 'bo wrong', 'cy no-results']);
    expect(await verdicts('class.zip')).toEqual(['chenbo no-results', 'leeann right']);
  });

  test('gives each file a line, also after one that is missing or too large', async () => {
    const names = ['none', 'huge', '=bad', 'a/results.txt'];
    expect(jsonLines((await check('--json', 'boards', ...names)).stdout)).toMatchObject([
      { name: 'none', verdict: 'no-results', firstWrong: null },
      { verdict: 'no-results', cause: expect.stringContaining('larger than 16 MiB') },
      { verdict: 'wrong', firstWrong: { board: 2, cells: 'OOXOXXXXO', want: 'X wins', got: 'Draw' } },
      { verdict: 'right', cause: null },
    ]);
    expect((await check('--csv', 'boards', ...names)).stdout).toMatch(/^Name,Verdict.*\n'=bad,wrong,1,2,/s);
  });

  test('hints at the order when the board file is named after the results, and only then', async () => {
    for (const results of ['=bad', 'a'])
      expect((await check(results, 'boards')).stderr).toContain('Name the board file first');
    expect((await check('=bad', 'a/results.txt', 'huge')).stderr).not.toContain('Name the board file first');
  });

  test('refuses a bad board file', async () => {
    expect(await check('=bad', 'boards')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^=bad: /),
    });
  });
});

describe('tidy', () => {
  const SHEET =
    '# Game 1\r\nx,x,x\r\no,x,o\r\no,o,x\r\n\r\n# Game 2\r\no,o,x\r\no,x,x\r\nx,x,o\r\n\r\n# Game 3\r\no,o,x\r\nx,x,o\r\no,x,o\r\n';

  test('prints the exact format, which --check accepts where it does not accept the original', async () => {
    const { cwd, read } = folderWith({ sheet: SHEET });
    const tidy = (...args) => inProcess(['tidy', ...args], { cwd });
    expect((await tidy('sheet')).stdout).toBe(BOARDS);
    expect(await tidy('sheet', '--check')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('sheet: line 2: a row is'),
    });
    await tidy('sheet', '-o', 'boards');
    expect(await tidy('boards', '--check')).toMatchObject({ status: 0, stdout: '' });
    expect([(await tidy('sheet', '-o', 'sheet')).status, read('sheet')]).toEqual([1, SHEET]);
  });

  test('keeps one blank line between all the boards of a long file, and prints nothing of a bad one', async () => {
    const input = 'XXXOO....\n'.repeat(20_000);
    expect((await inProcess(['tidy', '-'], { input })).stdout).toBe(
      `${Array(20_000).fill('XXX\nOO.\n...\n').join('\n')}q\n`,
    );
    expect(await inProcess(['tidy', '-'], { input: `${input}XXXOO...\n` })).toMatchObject({ status: 1, stdout: '' });
  });
});
