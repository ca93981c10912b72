import { linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { BIN, gameSuite } from '../support/command.ts';
import { inProcess } from '../support/in-process.ts';
import { folderWith } from '../support/scratch.ts';

const BOARDS = 'Week 3\nXXX\nOO.\n...\n\nXO.\n...\n...\n';
const onUnix = test.skipIf(process.platform === 'win32');

test('results.txt is written beside the file, with a summary on standard error', () => {
  const { cwd, read } = folderWith({ 'in/boards.txt': BOARDS });
  const { status, stdout, stderr } = gameSuite(['judge', 'in/boards.txt'], { cwd });
  expect([status, stdout, read('in/results.txt')]).toEqual([0, '', 'X wins\nDraw\n']);
  expect(stderr).toBe(
    `in/boards.txt: 2 boards: 1 X wins, 0 O wins, 1 draw (read as three rows a board; skipped line 1) -> ${join('in', 'results.txt')}\n`,
  );
});

test('a refusal names file, line and cause, and leaves everything as it was', () => {
  const { cwd, read } = folderWith({ 'b.txt': `${BOARDS}\nX0X\n`, 'results.txt': 'earlier\n' });
  const { status, stderr } = gameSuite(['judge', 'b.txt'], { cwd });
  expect([status, stderr]).toEqual([1, 'b.txt: line 10: the digit zero where the letter O belongs (found "X0X")\n']);
  expect([read('results.txt'), readdirSync(cwd)]).toEqual(['earlier\n', ['b.txt', 'results.txt']]);
});

test("someone's own results.txt is kept, and the command's own is replaced without a copy", () => {
  const { cwd, read } = folderWith({ 'b.txt': BOARDS, 'results.txt': 'my homework\n' });
  const judgeAs = (boards) => {
    writeFileSync(join(cwd, 'b.txt'), boards);
    return gameSuite(['judge', 'b.txt'], { cwd }).stderr;
  };
  const kept = () => readdirSync(cwd).filter((name) => name.includes('kept'));
  expect(judgeAs(BOARDS)).toContain(`kept as ${kept()[0]}`);
  judgeAs('OOOXX.X..');
  expect([read('results.txt'), kept().map(read)]).toEqual(['O wins\n', ['my homework\n']]);

  // The kept file has been edited since, and the same homework comes again.
  writeFileSync(join(cwd, kept()[0]), 'with my notes\n');
  writeFileSync(join(cwd, 'results.txt'), 'my homework\n');
  judgeAs(BOARDS);
  expect(kept().map(read).sort()).toEqual(['my homework\n', 'with my notes\n']);
});

test('homework that is right stays the student’s own, and is kept once the boards change', () => {
  const { cwd, read } = folderWith({ 'b.txt': BOARDS, 'other.txt': 'OOOXX.X..', 'results.txt': 'X wins\nDraw\n' });
  expect(gameSuite(['judge', 'b.txt'], { cwd }).stderr).not.toContain('kept');
  const [kept] = /results\.kept-\w+\.txt/.exec(gameSuite(['judge', 'other.txt'], { cwd }).stderr);
  expect(read(kept)).toBe('X wins\nDraw\n');
});

onUnix.each(['/dev/stdout >>', '/dev/fd/3 3>>'])('-o %s log.txt appends', (redirection) => {
  const { cwd, read } = folderWith({ 'b.txt': BOARDS, 'log.txt': 'earlier\n' });
  execaSync('sh', ['-c', `"$0" "$1" judge b.txt -o ${redirection} log.txt`, process.execPath, BIN], { cwd });
  expect(read('log.txt')).toBe('earlier\nX wins\nDraw\n');
});

test('standard output gets all the results of a long file, or none of them', () => {
  const input = 'XXX\nOO.\n...\n\n'.repeat(700_000);
  expect(gameSuite(['judge', '-'], { input }).stdout === 'X wins\n'.repeat(700_000)).toBe(true);
  expect(gameSuite(['judge', '-'], { input: `${input}XX\n` })).toMatchObject({ status: 1, stdout: '' });
});

onUnix('the input is never overwritten, under any name', () => {
  const { cwd, read } = folderWith({ 'results.txt': BOARDS });
  symlinkSync('results.txt', join(cwd, 'soft'));
  linkSync(join(cwd, 'results.txt'), join(cwd, 'hard'));
  for (const args of [[], ['-o', 'soft'], ['-o', 'hard'], ['-o', '.']]) {
    expect(gameSuite(['judge', 'results.txt', ...args], { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('would overwrite it'),
    });
  }
  expect(read('results.txt')).toBe(BOARDS);
});

test('a folder is judged as the bucket would judge it, also a second time', () => {
  const passedOver = {
    'c/.DS_Store': '\0',
    'c/.git/HEAD': 'ref',
    'c/Thumbs.db': '\0',
    'c/a.txt.read-as.txt': 'a note',
  };
  const { cwd, read } = folderWith({ 'c/a.txt': BOARDS, 'c/week 2/b.csv': 'OOOXX.X..', ...passedOver });
  for (const _ of [1, 2]) {
    const { status, stderr } = gameSuite(['judge', 'c'], { cwd });
    expect([status, stderr.match(/^.*?(?=:)/gm)]).toEqual([0, ['c/a.txt', 'c/week 2/b.csv']]);
  }
  expect(read('c/week 2/b.csv.results.txt')).toBe('O wins\n');
  expect(gameSuite(['judge', 'c', '-o', 'all.txt'], { cwd }).status).toBe(2);
});

test('several files each get their own results, and one refusal does not stop the rest', () => {
  const { cwd, read } = folderWith({ a: BOARDS, b: 'XX', c: 'OOOXX.X..', 'a.results.txt': 'old' });
  mkdirSync(join(cwd, 'd'));
  const { status, stderr } = gameSuite(['judge', 'a', 'a.results.txt', 'b', 'missing', 'd', 'c'], { cwd });
  expect([status, read('a.results.txt'), read('c.results.txt')]).toEqual([1, 'X wins\nDraw\n', 'O wins\n']);
  expect(stderr.split('\n').slice(2, 6)).toEqual([
    'a.results.txt: skipped, as it is a results file',
    'b: line 1: a short row: 2 cells where 3 belong (found "XX")',
    'Cannot read missing: there is no such file or folder.',
    'd: there are no board files in this folder.',
  ]);
});

test('--json and --explain give the line and the state, by who started', () => {
  const json = (...args) =>
    gameSuite(['judge', '-', '--json', ...args], { input: BOARDS })
      .stdout.trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  expect(json()).toEqual([
    {
      board: 1,
      line: 2,
      cells: 'XXXOO....',
      result: 'X wins',
      winningLine: [1, 2, 3],
      state: 'finished',
      reason: 'X completed the top row',
    },
    {
      board: 2,
      line: 6,
      cells: 'XO.......',
      result: 'Draw',
      winningLine: null,
      state: 'unfinished',
      reason: 'no line yet; 7 cells left, either side to move',
    },
  ]);
  expect(json('--first', 'o')[0].state).toBe('impossible');
  expect(gameSuite(['judge', '-', '--explain'], { input: BOARDS }).stdout).toContain(
    'Board 1 (line 2): X wins\n  [X][X][X]\n   O  O  .\n',
  );
});

onUnix('a closed pipe is no error', () => {
  const { cwd } = folderWith({ big: 'XXXOO....\n'.repeat(200_000) });
  const run = execaSync('sh', ['-c', '"$0" "$1" judge big -o - | head -1', process.execPath, BIN], { cwd });
  expect([run.stdout, run.stderr]).toEqual(['X wins', '']);
});

onUnix('an endless line is refused at once, in a small heap', () => {
  const run = execaSync(
    'sh',
    ['-c', 'yes X | tr -d "\\n" | "$0" --max-old-space-size=24 "$1" judge -', process.execPath, BIN],
    { reject: false, timeout: 50_000 },
  );
  expect([run.exitCode, run.stderr]).toEqual([1, expect.stringContaining('line 1: a line longer than 64 KiB')]);
});

describe('the command line', () => {
  test.each(['judge', 'submit', 'serve', 'play', 'analyse', 'smoke', 'exercise', 'check', 'mark', 'tidy'])(
    '%s --help has examples',
    async (name) => {
      expect(await inProcess([name, '--help'])).toMatchObject({
        status: 0,
        stdout: expect.stringContaining(`Examples:\n  game-suite ${name}`),
      });
    },
  );

  test('--version is that of the package', () => {
    expect(gameSuite(['--version']).stdout.trim()).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
  });

  test.each(['', 'judge', 'juge x', 'judge x --first Z', 'judge a b -o c', 'serve --port many', 'smoke nowhere'])(
    '"%s" is wrong usage',
    async (line) => {
      expect(await inProcess(line.split(' ').filter(Boolean))).toMatchObject({ status: 2, stdout: '' });
    },
  );

  test('judging loads no AWS code', () => {
    const { cwd } = folderWith({});
    writeFileSync(join(cwd, 'b'), BOARDS);
    gameSuite(['judge', 'b'], { cwd, env: { ...process.env, NODE_V8_COVERAGE: join(cwd, 'coverage') } });
    const [report] = readdirSync(join(cwd, 'coverage'));
    const loaded = JSON.parse(readFileSync(join(cwd, 'coverage', report), 'utf8')).result.filter(({ url }) =>
      url.startsWith('file:'),
    );
    expect(loaded.length).toBeGreaterThan(1);
    expect(loaded.filter(({ url }) => readFileSync(new URL(url), 'utf8').includes('@smithy'))).toEqual([]);
  });
});
