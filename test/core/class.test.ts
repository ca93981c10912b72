import { describe, expect, test } from 'vitest';
import { findDownload, groupByStudent } from '../../core/exercise/class.ts';
import { groupResultsFiles } from '../../core/exercise/class-results.ts';
import { groupByMistake } from '../../core/exercise/match-mistakes.ts';
import { readReceipt } from '../../core/exercise/platforms.ts';
import { makeStatement, statementAsMarkdown } from '../../core/exercise/statement.ts';

const summary = ({ students }) => students.map(({ name, id, files }) => [name, id, ...files.map(({ path }) => path)]);

describe("a platform's download", () => {
  test.each([
    ['Moodle', 'Ann Lee_71_assignsubmission_file/src/a_b.py', 'Ann Lee', '71', 'src/a_b.py'],
    ['Moodle', 'Ann Lee_71_assignsubmission_file_/a.py', 'Ann Lee', '71', 'a.py'],
    ['Moodle', '王 芳_71_assignsubmission_file_lab_1_2_a.py', '王 芳', '71', 'lab_1_2_a.py'],
    ['Moodle', 'week 3/CS1-Noughts-44/Participant_71_assignsubmission_file/a.py', 'Participant', '71', 'a.py'],
    ['Canvas', 'leeann_71_900_board-1.h', 'leeann', '71', 'board.h'],
    ['Canvas', 'leeann_LATE_71_900_lab_1_2_a.py', 'leeann', '71', 'lab_1_2_a.py'],
    ['Canvas', 'leeann_71_900_a-0b9d6c1e-3f4a-4b5c-8d7e-1a2b3c4d5e6f.py.txt', 'leeann', '71', 'a.py.txt'],
    ['Canvas', 'LATE_anon_x7Kq2_900_a.py', 'Student x7Kq2', 'x7Kq2', 'a.py'],
    ['Blackboard', 'Lab_3_alee_attempt_2026-12-01-10-15-00_a_b.py', 'alee', 'alee', 'a_b.py'],
    ['Brightspace', '71-88 - Ann Lee-Ng - Dec 5, 2024 1149 AM - a - Copy.py', 'Ann Lee-Ng', '71', 'a - Copy.py'],
    ['Brightspace', '71-88 - 2024001 - Ann Lee - 5 December 2024 2349 - a.py', 'Ann Lee', '71', 'a.py'],
    ['Brightspace', '71-88 - Ann Lee - Dec 5, 2024 949 PM/src/a.py', 'Ann Lee', '71', 'src/a.py'],
    ['GitHub Classroom', 'lab-3-submissions/lab-3-ann-lee/src/a.py', 'ann-lee', 'ann-lee', 'src/a.py'],
  ])('from %s has %s', (platform, path, ...student) => {
    const found = findDownload([path]);
    expect([found.platform, summary(found)]).toEqual([platform, [student]]);
  });

  test.each([
    ['main.py screenshot_2026_12_01.png test_1_2_boards.txt'],
    ['lab_3_2026_ann.py lab_3_2026_bo.py'],
    ['main.py test_1_1_a.py test_2_1_b.py'],
    ['src/main.py tests/test_1_1_a.py tests/test_2_2_b.py'],
    ['main.py test_1_2_a.py'],
    ['step_1_1_read.py step_2_2_judge.py'],
    ['ann/main.py ann/test_1_2_a.py bo/main.py bo/lab_3_4_b.py'],
  ])("is not seen in names that fit Canvas's pattern by chance: %s", (paths) => {
    expect(findDownload(paths.split(' '))).toBeNull();
  });

  test('from Canvas is still seen after the teacher has added to it', () => {
    const paths = ['leeann_1_8_a.py', 'leeann_1_8_a copy.py', 'chenbo_2_9_b.zip', 'b/main.py', 'b/rules.py'];
    expect(findDownload(paths)).toMatchObject({ platform: 'Canvas', strays: ['b/main.py', 'b/rules.py'] });
  });

  test('keeps namesakes apart, lists what is nobody’s, and takes typed text for no file', () => {
    const found = findDownload([
      'Bo Chen_1_assignsubmission_file/a.py',
      'Bo Chen_1_assignsubmission_onlinetext/onlinetext.html',
      'Bo Chen_2_assignsubmission_onlinetext_onlinetext.html',
      '__MACOSX/Bo Chen_3_assignsubmission_file/._a.py',
      'notes.pdf',
    ]);
    expect(summary(found)).toEqual([
      ['Bo Chen', '1', 'a.py'],
      ['Bo Chen', '2'],
    ]);
    expect(found).toMatchObject({ strays: ['notes.pdf'], students: [{ hasTypedText: true }, { hasTypedText: true }] });
  });

  test.each([
    ['Nov 30, 2026 900 PM', 'Dec 1, 2026 800 AM'],
    ['Dec 1, 2026 1215 AM', 'Dec 1, 2026 115 AM'],
    ['Dec 1, 2026 1159 AM', 'Dec 1, 2026 1201 PM'],
    ['Dec 9, 2026 100 PM', 'Jan 2, 2027 100 PM'],
  ])('gives the latest attempt: not %s but %s', (earlier, later) => {
    const found = findDownload([`1-8 - A B - ${later} - new.py`, `1-8 - A B - ${earlier} - old.py`, 'index.html']);
    expect([summary(found), found.strays]).toEqual([[['A B', '1', 'new.py']], []]);
  });

  test('says so when it cannot tell which attempt is the latest', () => {
    const paths = ['1-8 - A B - 3 déc. 2026 1015 - a.py', '1-8 - A B - 4 déc. 2026 0915 - a.py'];
    expect([paths, paths.slice(1)].map((each) => findDownload(each).students[0].attempts)).toEqual([
      'unordered',
      'one',
    ]);
  });

  test('gives no two files of a student one name', () => {
    expect(summary(findDownload(['a_1_8_ttt.py', 'a_1_9_ttt-2.py']))).toEqual([['a', '1', 'ttt.py', 'ttt-2.py']]);
  });

  test("has a student's name and whole username in Blackboard's receipt", () => {
    expect(readReceipt('Name: Ann (Annie) Lee (a_lee)\r\nAssignment: Lab (3)\r\n')).toEqual({
      name: 'Ann (Annie) Lee',
      id: 'a_lee',
    });
  });
});

test('any other folder has an entry for each student', () => {
  expect(summary(groupByStudent(['7b/ann/src/a.py', '7b/bo.py', '7b/.git/config', '7b/.DS_Store']))).toEqual([
    ['ann', null, 'src/a.py'],
    ['bo.py', null, 'bo.py'],
  ]);
});

test.each([
  [
    ['c/ann/results.txt', 'c/ann/old/results.txt', 'c/bo/bin/Results.txt', 'c/cy/main.py', 'c/boards.txt'],
    { ann: 'c/ann/results.txt', bo: 'c/bo/bin/Results.txt', cy: null },
  ],
  [
    ['c/ann_results.txt', 'c/results.txt', 'c/bo.txt'],
    { 'ann_results.txt': 'c/ann_results.txt', 'bo.txt': 'c/bo.txt', 'results.txt': 'c/results.txt' },
  ],
  [['ann/results.txt', 'bo/results.txt.txt'], { ann: 'ann/results.txt', bo: 'bo/results.txt.txt' }],
  [['me/results.txt', 'me/input.txt', 'me/src/main.py'], { 'results.txt': 'me/results.txt' }],
  [
    ['chenbo_1_8_results-1.txt', 'chenbo_2_9_notes.pdf'],
    { 'chenbo (1)': 'chenbo_1_8_results-1.txt', 'chenbo (2)': null },
  ],
])('the results files in %j', (paths, expected) => {
  expect(groupResultsFiles(paths).entries.map(({ name, path }) => [name, path])).toEqual(Object.entries(expected));
});

test('students are grouped by mistake, the commonest first', () => {
  const [a, b] = ['a', 'b'].map((sentence) => ({ sentence, example: {} }));
  const students = [{ mistakes: [a, b] }, { mistakes: [] }, { mistakes: [b] }];
  expect(groupByMistake(students)).toEqual([
    { ...b, students: [students[0], students[2]] },
    { ...a, students: [students[0]] },
  ]);
});

test('the statement tells the languages, the time limit, what to hand in and how it is scored', () => {
  expect(statementAsMarkdown(makeStatement())).toMatch(
    /What to hand in.*C, C\+\+, Java, Python or JavaScript.*one point.*5 seconds/s,
  );
  expect(statementAsMarkdown(makeStatement({ isKattis: true, isExtra: true }))).not.toContain('results.txt');
});
