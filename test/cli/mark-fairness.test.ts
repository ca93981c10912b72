/** A score needs evidence. The programs are in JavaScript, which needs no tool. */
import { describe, expect, test } from 'vitest';
import {
  ending,
  mark,
  NO_MINOR_DIAGONAL,
  RIGHT,
  slip,
  solution,
  testHandIns,
  writing,
  zipOf,
} from '../support/hand-ins.ts';

const reading = (name) => ({ 'a.js': solution({ input: `fs.readFileSync(${name}, 'utf8')` }) });
const by = (way, description = expect.any(String)) => ({ ...RIGHT, input: { way, description } });
const WRONG = solution({ lines: NO_MINOR_DIAGONAL });

describe('a right program gets its mark', () => {
  testHandIns([
    ['with a name of its own', reading("'data/my boards.dat'"), by('fixed-name', 'the file "data/my boards.dat"')],
    ['with a name in the folder above', reading("'../boards.txt'"), by('fixed-name')],
    ['with "result" in that name', reading("'game_results_input.txt'"), by('fixed-name')],
    ['with a name made of parts', reading("__dirname + '/' + 'games' + '.txt'"), by('fixed-name')],
    ['with an argument', reading('process.argv[2]'), by('argument')],
    ['with a question', reading("fs.readFileSync(0, 'utf8').split('\\n')[0]"), by('asked-name')],
    ['with standard input', reading("'/dev/stdin'"), by('standard-input')],
    ['with Results.txt', writing('text', 'Results.txt'), RIGHT],
    [
      'beside its own boards and results',
      { 'a.js': solution(), 'input.txt': 'Mine\nOOO\nXXO\nXOX\nq\n', 'results.txt': 'Draw\n' },
      RIGHT,
    ],
    [
      'beside a file that it needs',
      { 'a.js': solution({ before: "JSON.parse(fs.readFileSync('rules.txt'))" }), 'rules.txt': '[1]' },
      RIGHT,
    ],
    ['in a zip in a zip', { 'a.zip': zipOf({ 'b.zip': zipOf({ 'work/a.js': solution() }) }) }, RIGHT],
    [
      'beside an identical copy',
      { 'a.js': solution(), 'a - Copy.js': solution() },
      { ...RIGHT, program: 'a.js', otherPrograms: [] },
    ],
    [
      'beside an earlier version',
      { 'a.js': WRONG, 'final.js': solution() },
      { ...RIGHT, program: 'final.js', otherPrograms: ['a.js'] },
    ],
    [
      'with modules and unit tests',
      { '-a.js': "require('./lib/b')", 'lib/b.js': solution(), 'b.test.js': "require('./lib/b')" },
      { ...RIGHT, program: '-a.js' },
    ],
    ["beside an IDE's build output", { 'a.js': solution(), 'x64/Debug/a.ipch': Buffer.alloc(65 * 2 ** 20) }, RIGHT],
  ]);
});

describe('slips of form cost one point in all', () => {
  testHandIns([
    ['X Wins', writing("text.replaceAll('wins', 'Wins')"), slip(/case of the letters/)],
    ['a trailing space', writing("text.replaceAll('\\n', ' \\n')"), slip(/spaces at the end/)],
    ['a last blank line', writing("text + '\\n'"), slip(/blank line/)],
    [
      'the screen',
      ending("console.log('Welcome!\\n' + text)"),
      slip(/^It prints its results on the screen[^.]*\.txt\.$/),
    ],
    ['another file', writing('text', 'out.txt'), slip(/to "out.txt"/)],
    [
      'a bad exit code',
      { 'a.js': `${solution()} process.exitCode = 3` },
      slip(/After the last result it ended with exit code 3/),
    ],
    [
      'three together',
      ending("fs.writeFileSync('out.txt', text.toLowerCase()); null.x"),
      slip(/out.txt.*case.*TypeError/),
    ],
  ]);

  test.each([0, 5])('or what --penalty says: %i', (penalty) => {
    const [{ score }] = mark(writing('text.toLowerCase()'), ['--json', '--penalty', String(penalty)]).marks();
    expect(score).toBe(Math.max(2 - penalty, 0));
  });
});
