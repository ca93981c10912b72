/** Which maximum, lateness and student the columns of a gradebook stand for. */
import { expect, test } from 'vitest';
import { readGradebook } from '../../cli/mark/gradebook/columns.ts';
import { matchRows } from '../../cli/mark/gradebook/match.ts';
import { CsvSheet } from '../../cli/mark/gradebook/sheet.ts';

const read = (text, column) => readGradebook(new CsvSheet(Buffer.from(text)), column);

test.each([
  ['Blackboard', 'Username,Lab 10/14 [Total Pts: 20 Score] |2\nalee,\n'],
  ['Brightspace', 'Username,Lab (3) Points Grade <Numeric MaxPoints:20>\nalee,\n'],
  ['any sheet', 'Name,Lab 10/14 (out of 20)\nAnn,\n'],
])("a number in an assignment's name is not its maximum: %s", (_, sheet) => {
  expect(read(sheet).students).toMatchObject([{ maximum: 20 }]);
});

test.each([
  ['Canvas', 'Student,ID,Section,Max flow (4),Lab (5)\nPoints Possible,,,10,20\nAnn,7,B,3,\n'],
  ['Blackboard', 'Username,Max flow [Total Pts: 10 Score] |1,Lab [Total Pts: 20 Score] |2\nalee,3,\n'],
])('a grade for an assignment called "Max flow" is not the maximum: %s', (_, sheet) => {
  expect(read(sheet, 'Lab').students).toMatchObject([{ maximum: 20 }]);
});

test.each([
  ['Mark (20)', 20],
  ['Lab 3 mark (2025)', 'not-given'],
])('a number alone in brackets is the maximum, unless it could be a year: %s', (title, maximum) => {
  expect(read(`Name,${title}\nAnn,\n`).students).toMatchObject([{ maximum }]);
});

test('a sheet with several columns for the maximum is refused', () => {
  expect(() => read('Name,Lab 1,Max,Lab 2,Max\nAnn,4,5,,20\n', 'Lab 2')).toThrow(/several columns for the maximum/);
});

test('a Moodle worksheet in another language does not say that a student was on time', () => {
  const sheet = 'ID,Name,Status,Bewertung,Bestwertung,Änderbar\nTeilnehmer/in7,Ann,2 Stunden zu spät,,"50,00",Ja\n';
  expect(read(sheet)).toMatchObject({ platform: 'Moodle', students: [{ late: null }] });
});

test('a hand-in that is named by a whole email address finds its row', () => {
  const gradebook = read('Email,Mark\nann@a.example,\nann@b.example,\n');
  const handIn = { name: 'ann@b.example.py', platform: null, student: null };
  expect(matchRows([handIn], gradebook).get(handIn)).toEqual({ kind: 'matched', row: gradebook.students[1] });
});

test.each(['Notes', 'Note', 'Remarks', 'Seat', 'Grade level', 'Absent 10/14', 'Max points'])(
  'a column called %j does not take the marks unless --column names it',
  (title) => {
    const sheet = `Name,${title}\nAnn,\n`;
    expect([read(sheet).title, read(sheet, title).title]).toEqual(['Mark', title]);
  },
);

test.each(['Grade', 'Lab 3 marks', 'Score (%)', 'Note /20', 'Max flow mark'])('%j takes the marks', (title) => {
  expect(read(`Name,Notes,${title}\nAnn,,\n`).title).toBe(title);
});

test.each([
  ['Max flow,Mark', 'not-given'],
  ['Out of class,Mark', 'not-given'],
  ['Max,Mark', 3],
  ['Maximum points,Mark', 3],
  ['Max,Lab 2 (out of 20)', 20],
])("in a teacher's sheet with the columns %s, the maximum is %s", (titles, maximum) => {
  expect(read(`Name,${titles}\nAnn,3,\n`).students).toMatchObject([{ maximum }]);
});
