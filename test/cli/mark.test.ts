import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gameSuite, jsonLines } from '../support/command.ts';
import { failing, mark, NO_MINOR_DIAGONAL, SMALL_KIT, solution } from '../support/hand-ins.ts';
import { folderWith, scratch } from '../support/scratch.ts';

/** Code for the path of a new file outside the hand-in. It is in hex, as the marker rewrites absolute paths in source. */
const newStash = () => `Buffer.from('${Buffer.from(join(scratch(), 'stash')).toString('hex')}', 'hex').toString()`;

describe.skipIf(process.platform === 'win32')('mark', () => {
  test('lists who needs a look first, and names each mistake in the table and in feedback', () => {
    const { cwd, read } = folderWith({
      'good.js': solution({ before: "fs.rmSync('good.js')" }),
      'bad/main.js': solution({ lines: NO_MINOR_DIAGONAL }),
      'other.pdf': '%PDF',
    });
    const { status, stdout, stderr } = gameSuite(['mark', 'bad', 'good.js', 'other.pdf', '--feedback', 'out'], { cwd });
    expect(stdout).toMatch(
      /\nother.pdf +needs a look.*\nbad +10\/12 +wrong +JavaScript +the file "input.txt"\n.*minor diagonal.*\ngood.js +12\/12 +right/s,
    );
    expect([status, stderr]).toEqual([1, expect.stringContaining('3 hand-ins: 1 needs a look, 1 right, 1 wrong.')]);
    expect([readdirSync(join(cwd, 'out')), readdirSync(cwd)]).toEqual([
      ['bad.txt', 'good.js.txt'],
      ['bad', 'good.js', 'other.pdf', 'out'],
    ]);
    expect(read('out/good.js.txt')).toContain('12 of 12 tests passed');
    expect(read('out/bad.txt').match(/Board \d+: won on the minor diagonal/g)).toHaveLength(1);
  });

  test('without a kit, uses tests that nobody can know beforehand, and says their seed', () => {
    const seedUsed = () => /--seed (\d+)/.exec(gameSuite(['mark', 'nobody'], { cwd: scratch() }).stderr)[1];
    expect(seedUsed()).not.toBe(seedUsed());
  });

  test('shows Gradescope only the samples at once, and nobody what a program prints of a secret test', () => {
    const resultsOf = (program) => {
      const { read } = mark({ 'a.js': program }, ['--feedback', 'out', '--gradescope', 'results/results.json']);
      return { ...JSON.parse(read('results/results.json')), all: read('out/a.js.txt') + read('results/results.json') };
    };
    const wrong = resultsOf(solution({ lines: NO_MINOR_DIAGONAL }));
    expect(wrong).toMatchObject({
      score: 1,
      output: expect.stringMatching(/^The samples pass/),
      tests: [
        { name: 'sample/a', score: 1, max_score: 1, status: 'passed', visibility: 'visible' },
        { name: 'secret/b', score: 0, output: expect.stringContaining('minor'), visibility: 'after_published' },
      ],
    });
    const leaking = (error) =>
      solution({ output: `if (boards[0][0] === 'O') ${error}; fs.writeFileSync('results.txt', text)` });
    const [crashed, unmarked] = ['throw new RangeError(boards.join())', 'require(boards.join())']
      .map(leaking)
      .map(resultsOf);
    expect([crashed.all, unmarked.output]).toEqual([
      expect.stringContaining('RangeError'),
      expect.stringContaining('not marked'),
    ]);
    expect(crashed.all + unmarked.all).not.toContain('OOX');
  });

  test('lets no program pass a secret test to another, which prints it in a sample', () => {
    const stash = newStash();
    const files = {
      'work/a.js': solution({
        output: `fs.writeFileSync(${stash}, boards.join()); fs.writeFileSync('results.txt', 'Draw')`,
      }),
      'work/b.js': solution({
        output: `if (boards[0][0] !== 'O') throw new Error(fs.readFileSync(${stash})); fs.writeFileSync('results.txt', text)`,
      }),
    };
    // With --trust, as on Gradescope, a program can write outside its own folder.
    const results = JSON.parse(mark(files, ['--trust', '--gradescope', 'results.json']).read('results.json'));
    expect(results).toMatchObject({ score: 1, output: expect.stringMatching(/several programs.*b\.js/s) });
    expect(results.output).not.toContain('OOX');
  });

  test('runs no sample after a secret test, which the program could have kept', () => {
    const stash = newStash();
    // It fails the secret test unless "y" is typed, which makes the marker search for another input method.
    const output = `const isSecret = boards[0][0] === 'O';
      if (isSecret) fs.writeFileSync(${stash}, boards.join());
      else if (fs.existsSync(${stash})) throw new Error(fs.readFileSync(${stash}));
      const answer = Buffer.alloc(1);
      if (isSecret) fs.readSync(0, answer);
      if (!isSecret || String(answer) === 'y') fs.writeFileSync('results.txt', text)`;
    const { read } = mark({ 'a.js': solution({ output }) }, ['--trust', '--gradescope', 'results.json']);
    expect(read('results.json')).not.toContain('OOX');
    expect(JSON.parse(read('results.json')).score).toBe(2);
  });

  test("writes no escape character of a file's name into a table", () => {
    for (const format of [['--csv'], []])
      expect(mark({ 'a\x1b[2J.js': '1' }, format).stdout).toContain('a\ufffd[2J.js');
  });

  test('a whole class that is named as one hand-in gets a hint', () => {
    expect(mark({ 'class/a.js': solution(), 'class/b.js': '1' }).stderr).toContain('add --class');
  });

  test('a kit that is named as a hand-in is not marked, but a program that comes with tests is', () => {
    const { cwd } = folderWith({ 'ann/a.js': solution() });
    for (const folder of ['kit', 'ann']) gameSuite(['exercise', folder], { cwd });
    const { status, stdout, stderr } = gameSuite(['mark', 'kit', 'ann', '--json'], { cwd });
    expect([status, ...jsonLines(stdout).map(({ verdict }) => verdict)]).toEqual([1, null, 'right']);
    expect(stderr).toMatch(/new tests.*kit is a kit, not a hand-in.*--tests/s);
  });

  test('speaks of no feedback when it has written none', () => {
    const { status, stdout, stderr } = gameSuite(['mark', 'clas/*', '--feedback', 'out'], { cwd: scratch() });
    expect([status, stdout]).toEqual([1, expect.stringContaining('no such file')]);
    expect(stderr).not.toContain('Feedback');
  });

  test("says once what the teacher's own tests ask and the statement does not", () => {
    const warnings = (...flags) => {
      const { cwd } = folderWith({});
      gameSuite(['exercise', 'kit', ...flags], { cwd });
      const own = { a: 'XXX\nOO.\n...\nq\n', b: 'X..\n...\n...\nq\n', c: 'XXX\nOOX\nOXO\n' };
      for (const [name, text] of Object.entries(own)) writeFileSync(join(cwd, `kit/data/secret/${name}.in`), text);
      return gameSuite(['mark', '--tests', 'kit', 'nobody'], { cwd }).stderr.match(/^In .*?\./gm);
    };
    expect(warnings()).toEqual([
      'In secret/c, the input ends without q.',
      'In secret/a and 1 other test, a board has empty cells.',
    ]);
    expect(warnings('--extra')).toBeNull();
  });

  test('the extra tests find a program that appends, and one that needs q', () => {
    const { cwd } = folderWith({
      'appends.js': solution({ output: "fs.appendFileSync('results.txt', text)" }),
      'needs-q.js': solution({ input: "/^[^]*?q/.exec(fs.readFileSync('input.txt'))[0]" }),
    });
    gameSuite(['exercise', 'kit', '--extra'], { cwd });
    expect(
      jsonLines(gameSuite(['mark', '--json', '--tests', 'kit', 'appends.js', 'needs-q.js'], { cwd }).stdout),
    ).toMatchObject([
      { ...failing('wrong', /already there/), score: 15 },
      { ...failing('crash', /ends without q/), score: 14 },
    ]);
  });

  test('hand-ins with one base name each get a row and a feedback file', () => {
    const { cwd } = folderWith({ ...SMALL_KIT, '=1/a.js': solution(), 'b/a.js': '1' });
    const { stdout } = gameSuite(['mark', '--tests', 'kit', '--csv', '--feedback', 'out', '=1/a.js', 'b/a.js'], {
      cwd,
    });
    expect(stdout).toMatch(/^Name,Verdict,Score,.*\n'=1\/a.js,right,2,2,.*\nb\/a.js,no-results,0,2,/);
    expect(readdirSync(join(cwd, 'out'))).toEqual(['=1_a.js.txt', 'b_a.js.txt']);
  });

  test('a test with a wrong answer stops the marking, and one in another layout gets a warning', () => {
    const { cwd, ...result } = mark({ 'a.js': solution(), 'kit/secret/b.ans': 'X wins\nDraw\n' });
    expect(result).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/b.ans differs.*board 2/) });
    writeFileSync(join(cwd, 'kit/secret/b.in'), 'XXXOOXOXO\nXOXXOOOXX\n');
    expect(gameSuite(['mark', '--tests', 'kit', 'a.js'], { cwd }).stderr).toContain('b.in is not in the exact format');
  });
});
