/** The marker chooses where to put the boards and what to type. Those choices must cost a student nothing. */
import { describe } from 'vitest';
import { failing, NO_MINOR_DIAGONAL, needsLook, RIGHT, SMALL_KIT, solution, testHandIns } from '../support/hand-ins.ts';

/** Reads one line from the keyboard. */
const ASK = `function ask() {
  const byte = Buffer.alloc(1);
  let line = '';
  while (fs.readSync(0, byte) === 1 && byte[0] !== 10) line += byte;
  return line;
}`;
const SAVE = "fs.writeFileSync('results.txt', text)";
const OWN_BOARDS = 'OOO\nXXO\nXOX\nq\n';
const FIRST_TEST = SMALL_KIT['kit/sample/a.in'];

function withSelfTest(boards, parts) {
  const before = `${ASK}; if (fs.readFileSync('sample.txt', 'utf8') !== ${JSON.stringify(boards)}) process.exit(1)`;
  return { 'a.js': solution({ before, ...parts }), 'sample.txt': boards, 'input.txt': OWN_BOARDS };
}

describe('a program that first checks itself on a file of its own', () => {
  testHandIns([
    ['with other boards', withSelfTest(OWN_BOARDS), { ...RIGHT, input: { description: 'the file "input.txt"' } }],
    ['with the boards of the first test', withSelfTest(FIRST_TEST), RIGHT],
    ['and then asks for a name', withSelfTest(OWN_BOARDS, { input: "fs.readFileSync(ask(), 'utf8')" }), RIGHT],
    ['and then reads standard input', withSelfTest(FIRST_TEST, { input: "fs.readFileSync(0, 'utf8')" }), RIGHT],
    [
      'and has a mistake',
      withSelfTest(FIRST_TEST, { lines: NO_MINOR_DIAGONAL }),
      { ...failing('wrong', /minor diagonal/), score: 1 },
    ],
  ]);
});

describe('a program that asks questions once it has the boards', () => {
  const asking = (output) => ({ 'a.js': solution({ before: ASK, output }) });
  const saveFirst = (count) => `fs.writeFileSync('results.txt', text.split(/^/m).slice(0, ${count}).join(''))`;
  const longer = { 'kit/secret/c.in': `${Array(60).fill('XXX\nOOX\nOXO\n').join('\n')}q\n` };
  const DEPENDS = needsLook(/depends on what is typed/);
  testHandIns(
    [
      ['whether to save', asking(`console.log(text); if (ask() === 'y') ${SAVE}`), { verdict: 'right' }],
      ['whether to show or save', asking(`if (ask() === '2') ${SAVE}; else console.log(text)`), { verdict: 'right' }],
      ['how many to judge', asking(saveFirst('Number(ask())')), DEPENDS],
      [
        'whether to go on, after every tenth board',
        asking(`let count = 10; while (count < boards.length && ask() === 'y') count += 10; ${saveFirst('count')}`),
        DEPENDS,
      ],
      [
        'but misses the last board whatever is typed',
        asking(`ask(); ${saveFirst('-1')}`),
        { ...failing('wrong', /last board/), score: 0 },
      ],
    ],
    { moreTests: longer },
  );
});

describe('a program that was written on Windows', () => {
  const input = "fs.readFileSync('input.txt', 'utf8').split('\\r\\n').slice(0, -1).join('\\n')";
  testHandIns([
    ['and expects its line ends', { 'a.js': solution({ input }) }, RIGHT],
    [
      'and expects them, and has a mistake',
      { 'a.js': solution({ input, lines: NO_MINOR_DIAGONAL }) },
      { ...failing('wrong', /minor diagonal/), score: 1 },
    ],
    [
      'and imports its module in another case',
      {
        'app.js': `import { readFileSync, writeFileSync } from 'node:fs';
          import { judge } from './Rules.js';
          writeFileSync('results.txt', judge(readFileSync(process.argv[2])));`,
        'rules.js': 'export const judge = String',
      },
      needsLook(/loads a module/),
    ],
  ]);
});
