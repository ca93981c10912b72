/** A platform's download goes in, and grades, feedback and a report come out. The names are made up. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { makePracticeFile } from '../../core/exercise/practice.ts';
import { gameSuite, jsonLines } from '../support/command.ts';
import { mark, NO_MINOR_DIAGONAL, needsLook, RIGHT, SMALL_KIT, solution, zipOf } from '../support/hand-ins.ts';
import { folderWith } from '../support/scratch.ts';

const WRONG = solution({ lines: NO_MINOR_DIAGONAL });
const moodle = (who, path) => `${who}_assignsubmission_file/${path}`;
const namesIn = (cwd, zip) => Object.keys(unzipSync(readFileSync(join(cwd, zip))));

describe('a download from Moodle', () => {
  const sheet = (...grades) =>
    `\ufeffIdentifier,"Full name",Status,Grade,"Maximum Grade"\r\n${[
      'Zoë <i>',
      'Bo Chen',
      'Bo Chen',
      'Cy Diaz',
      'Di Ek',
    ]
      .map(
        (name, at) =>
          `"Participant ${at + 1}","${name}",${at === 0 ? '"Submitted - 2 hours late"' : 'Submitted'},${grades[at] ?? ''},50.00\r\n`,
      )
      .join('')}`;
  const { cwd, read } = folderWith({
    ...SMALL_KIT,
    'kit/secret/b.in': makePracticeFile(1),
    'grades.csv': sheet(),
    'download.zip': zipOf({
      [moodle('Zoë <i>_1', 'work.zip')]: zipOf({ 'a.js': solution() }),
      [moodle('Bo Chen_2', 'a.js')]: WRONG,
      [moodle('Bo Chen_3', 'b.js')]: WRONG,
      'Cy Diaz_4_assignsubmission_onlinetext/onlinetext.html': '<p>Sorry</p>',
      'stray.pdf': '%PDF',
    }),
  });
  const outputs = ['--gradebook', 'grades.csv', '--feedback', 'feedback.zip', '--report', 'class.html'];
  const { stdout, stderr } = gameSuite(['mark', 'download.zip', '--tests', 'kit', '--json', ...outputs], { cwd });

  test('gives a row for each student', () => {
    expect(jsonLines(stdout)).toMatchObject([
      { verdict: 'wrong', student: { name: 'Bo Chen', id: '2', late: false } },
      { verdict: 'wrong', student: { name: 'Bo Chen', id: '3' } },
      { name: 'Cy Diaz', ...needsLook(/typed/) },
      { ...RIGHT, student: { name: 'Zoë <i>', id: '1', late: true } },
    ]);
    expect(stderr).toMatch(
      /Moodle download with 4 students.*"stray.pdf" belongs to nobody.*need a look: Cy Diaz.*found for them: Di Ek/s,
    );
  });

  test('fills in a copy of the gradebook', () => {
    expect([read('grades.csv'), read('grades.marked.csv')]).toEqual([sheet(), sheet(50, 25, 25)]);
  });

  test('names the feedback as Moodle takes it', () => {
    expect(namesIn(cwd, 'feedback.zip')).toEqual(
      ['Bo Chen_2', 'Bo Chen_3', 'Zoë <i>_1'].map((who) => `${who}_assignsubmission_file_/feedback.txt`),
    );
  });

  test("has a report in which a student's text stays text, and which needs no other file", () => {
    const page = read('class.html');
    expect(page).not.toMatch(/<i>|<script|src=|href=/);
    expect(page.replace(/<[^>]+>/g, '').replace(/\s+/g, ' ')).toMatch(
      /Needs a lookCy Diaz.*stray\.pdf.*Scores.*secret\/b 33%.*minor diagonal.*2 students: Bo Chen \(2\), Bo Chen \(3\).*Late: Zoë &lt;i&gt;.*No hand-in found: Di Ek.*same text\.Bo Chen \(2\), Bo Chen \(3\)/,
    );
    expect(page).toMatch(/aria-label="The board ..(\w), .\1., \1.."/);
  });

  test('is never overwritten by an output', () => {
    expect(gameSuite(['mark', 'download.zip', '--feedback', './download.zip'], { cwd })).toMatchObject({
      status: 2,
      stdout: '',
    });
  });
});

test("Canvas's files get their own names back, also when the shell lists them", () => {
  const { marks, cwd } = mark(
    {
      'leeann_LATE_1_80_main-2.js': "require('./rules')",
      'leeann_LATE_1_81_rules-1.js': solution(),
      'chenbo_2_82_main.js': "require('./part-1.js')",
      'chenbo_2_83_part-1.js': solution(),
    },
    ['--json', '--feedback', 'feedback.zip'],
  );
  expect(marks()).toMatchObject([
    { ...RIGHT, student: { id: '2', late: false } },
    { ...RIGHT, program: 'main.js', student: { id: '1', late: true } },
  ]);
  expect(namesIn(cwd, 'feedback.zip')).toEqual(['chenbo_2_82_feedback.txt', 'leeann_LATE_1_80_feedback.txt']);
});

test("hand-ins whose names only look like Canvas's stay apart", () => {
  expect(mark({ 'lab_3_71_ann.js': solution(), 'lab_3_72_bo.js': WRONG }).marks()).toMatchObject([
    RIGHT,
    { verdict: 'wrong' },
  ]);
});

test("Blackboard's latest attempt is marked, unpacked too, under the name in its receipt", () => {
  const at = (day, ending) => `download/Lab_3_a_lee_attempt_2026-12-0${day}-10-15-00${ending}`;
  const files = { [at(1, '_a.js')]: solution(), [at(2, '_a.js')]: WRONG, [at(2, '.txt')]: 'Name: Ann Lee (a_lee)\n' };
  const { marks, cwd } = mark(files, ['--json', '--feedback', 'feedback.zip']);
  expect(marks()).toMatchObject([{ verdict: 'wrong', student: { name: 'Ann Lee', id: 'a_lee' } }]);
  expect(namesIn(cwd, 'feedback.zip')).toEqual(['Ann Lee.txt']);
});

test.each([
  ['lab-submissions/lab-ann/a.js', 'lab-submissions/lab-bo/.git/HEAD', []],
  ['7b/ann/a.js', '7b/bo/.git/HEAD', ['--class']],
])('a folder such as %s has a student in each entry, also in an empty one', (ann, bo, flags) => {
  expect(mark({ [ann]: solution(), [bo]: '' }, ['--json', ...flags]).marks()).toMatchObject([
    { name: 'ann', ...RIGHT },
    { name: 'bo', ...needsLook(/no file/) },
  ]);
});

test('a zip that is unsafe or too large is refused for that hand-in alone', () => {
  /** A zip of one file, with a field of its directory changed. */
  const patched = (change) => {
    const zip = Buffer.from(zipOf({ 'a.js': solution() }));
    change(zip.subarray(zip.lastIndexOf('PK\x01\x02')));
    return zip;
  };
  const cases = [
    ['../../left.js', solution(), /leaves its folder/],
    ['a.zip', zipOf({ '/etc/left.js': '1' }), /leaves its folder/],
    ['a.zip', zipOf({ '..\\left.js': '1' }), /leaves its folder/],
    ['a.js', [Buffer.from('/etc/hostname'), { os: 3, attrs: 0o120777 * 2 ** 16 }], /a link/],
    ['a.zip', patched((entry) => entry.writeUInt16LE(1, 8)), /password/],
    ['a.zip', patched((entry) => entry.writeUInt32LE(2 ** 30, 24)), /512 MiB/],
    ['a.zip', patched((entry) => entry.writeUInt32LE(9, 24)), /damaged/],
    ['a.zip', zipOf(Object.fromEntries(Array.from({ length: 10_001 }, (_, at) => [`${at}.txt`, '']))), /10,000 files/],
  ];
  const files = Object.fromEntries(cases.map(([path, content], at) => [moodle(`S_${at}`, path), content]));
  const { marks } = mark({ 'download.zip': zipOf({ ...files, [moodle('王芳_99', '井字.js')]: solution() }) });
  expect(marks()).toMatchObject([
    ...cases.map(([, , cause]) => needsLook(cause)),
    { name: '王芳', program: '井字.js', ...RIGHT },
  ]);
});
