/** Programs that are wrong, run away or cannot be judged here. They are in JavaScript, which needs no tool. */
import { describe, expect, test } from 'vitest';
import { gameSuite, jsonLines } from '../support/command.ts';
import {
  ending,
  failing,
  mark,
  NO_MINOR_DIAGONAL,
  needsLook,
  pathWithout,
  RIGHT,
  solution,
  testHandIns,
  withTool,
  writing,
} from '../support/hand-ins.ts';
import { folderWith } from '../support/scratch.ts';

const WRONG = solution({ lines: NO_MINOR_DIAGONAL });

describe('what cannot be judged here needs a look', () => {
  testHandIns(
    [
      ['another language', { 'Program.cs': 'class P {}' }, needsLook(/C#.*--run/)],
      [
        'another language beside a helper',
        { 'Program.cs': 'class P {}', 'make.js': "console.log('XXX')" },
        needsLook(/C#/),
      ],
      ['a notebook', { 'a.ipynb': '{}' }, needsLook(/notebook/)],
      ['only a document', { 'a.pdf': '%PDF' }, needsLook(/only "a.pdf"/)],
      ['a damaged zip', { 'a.zip': 'PK' }, needsLook(/damaged/)],
      ['a page for a browser', { 'a.js': "document.title = 'Game'" }, needsLook(/browser/)],
      ['a program that only waits', { 'a.js': 'setTimeout(() => {}, 1e6)' }, needsLook(/waits/)],
      [
        'a file that cannot be offered',
        { 'a.js': "try { require('fs').readFileSync(String(Math.random())) } catch {}" },
        needsLook(/No way was found/),
      ],
      [
        'a program that judges two files',
        {
          'a.js': solution({
            input: "['a.txt', 'b.txt'].map((name) => String(fs.readFileSync(name)).replace('q', '')).join('')",
          }),
        },
        needsLook(/several files/),
      ],
      ['a wrong program beside one that cannot be judged', { 'a.js': WRONG, 'b.js': 'prompt()' }, needsLook(/browser/)],
    ],
    { args: ['--timeout', '1'] },
  );

  test.runIf(process.platform === 'linux')('a missing compiler', () => {
    const files = { 'a.cpp': 'int main() {}', 'b.js': solution() };
    const { marks, status } = mark(files, ['--json'], { env: { PATH: pathWithout('g++') } });
    expect([status, marks()]).toMatchObject([1, [needsLook(/needs g\+\+, which is not on PATH/), RIGHT]]);
  });
});

describe('a wrong program loses its points', () => {
  testHandIns(
    [
      ['a wrong winner', { 'a.js': WRONG }, { verdict: 'wrong', score: 1, firstWrong: { test: 'secret/b', board: 1 } }],
      [
        'a wrong winner and a slip',
        { 'a.js': WRONG.replace("'Draw", "'Tie") },
        { ...failing('wrong', /minor.*"Tie"/), score: 0 },
      ],
      [
        'a wrong winner beside a Hello world',
        { 'a.js': "console.log('Hello')", 'b.js': WRONG },
        { verdict: 'wrong', program: 'b.js' },
      ],
      ['a syntax error', { 'a.js': 'let = = 1' }, { ...failing('no-build', /SyntaxError/), score: 0 }],
      ['a crash', ending('null.x'), { ...failing('crash', /TypeError/), score: 0 }],
      ['no results', ending(''), failing('no-results', /wrote no results/)],
      ['only old results', { 'a.js': '1', 'results.txt': 'X wins\nDraw\n' }, { verdict: 'no-results', score: 0 }],
      ['no line that is a result', writing('Buffer.of(27, 0, 200)'), failing('wrong', /No line is a result/)],
      ['an endless loop', ending('for (;;);'), failing('timeout', /1 second of processor time/)],
      [
        'endless results',
        ending("for (;;) fs.appendFileSync('results.txt', text.repeat(9999))"),
        failing('timeout', /megabytes/),
      ],
      ['endless printing', ending('for (;;) fs.writeSync(1, text.repeat(9999))'), failing('timeout', /megabytes/)],
    ],
    { args: ['--timeout', '1'] },
  );

  test('for one mistake, which is named once: it misses q, and so also crashes at the end', () => {
    const input = "fs.readFileSync('input.txt', 'utf8').replace(/q\\n/g, '\\n').replace(/That[^]*/, '')";
    const { cwd } = folderWith({ 'a.js': `${solution({ input })} null.x` });
    const [{ cause, mistakes, penalty }] = jsonLines(gameSuite(['mark', '--json', 'a.js'], { cwd }).stdout);
    expect([mistakes.length, penalty, cause]).toEqual([1, 0, expect.stringMatching(/does not stop at q/)]);
    expect(cause).not.toMatch(/right results|also|crashed/);
  });
});

withTool('perl')('--build and --run serve only the hand-ins that need them', () => {
  const files = { 'a.src': solution(), 'b.js': solution(), 'c.src': 'BAD', 'd.cs': 'class P {}', 'e.pdf': '%PDF' };
  const args = [
    '--json',
    '--build',
    "perl -pe 'die if /BAD/' *.src > built.cjs && test -s built.cjs",
    '--run',
    'node built.cjs',
  ];
  expect(mark(files, args).marks()).toMatchObject([
    { ...RIGHT, language: null },
    { ...RIGHT, language: 'JavaScript' },
    { verdict: 'no-build', score: 0 },
    needsLook(/may not suit it/),
    needsLook(/only "e.pdf"/),
  ]);
  expect(mark(files, ['--run', 'not-installed'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is not on PATH'),
  });
});

describe('a program that writes files without end is scored, wherever its boards are in the listing', () => {
  const flooding = (name) => ({
    'a.js': `const fs = require('fs'); fs.readFileSync('${name}'); for (let at = 0; ; at++) fs.writeFileSync('f' + at, '')`,
  });
  const names = [...'abcdefgh'].map((letter) => `${letter}.txt`);
  testHandIns(names.map((name) => [name, flooding(name), { verdict: 'timeout', score: 0 }]));
});
