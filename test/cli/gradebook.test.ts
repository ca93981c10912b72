import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillGradebook, openGradebook } from '../../cli/mark/gradebook/gradebook.ts';
import { CsvSheet } from '../../cli/mark/gradebook/sheet.ts';
import { folderWith } from '../support/scratch.ts';

/** Each student is `[name, id, score out of 12]`. */
async function fill(content, platform, students, { column, replace = false } = {}) {
  const { cwd } = folderWith({ 'g.csv': content });
  const all = students.map(([name, id, score]) => ({
    handIn: { name, label: name, platform, student: platform ? { name, id, late: null } : null },
    mark: { score, maxScore: 12 },
  }));
  const gradebook = await openGradebook(
    join(cwd, 'g.csv'),
    column,
    all.map(({ handIn }) => handIn),
  );
  const filled = await fillGradebook(gradebook, all, replace);
  const bytes = readFileSync(join(cwd, 'g.marked.csv'));
  return { ...filled, bytes, text: bytes.toString() };
}

const ANN = ['Ann Lee', '7', 10];

// In each sheet, «» stands round what is to be filled in.
test.each([
  [
    'Moodle',
    ANN,
    'ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar\nTeilnehmer/in7,Ann Lee,x,«"41,67"»,"50,00",Ja\nTeilnehmer/in8,Ann Lee,x,,"50,00",Ja\n',
  ],
  [
    'Canvas',
    ['leeann', '7', 10],
    'Student,ID,Section,Lab (44),Current Score\n    Points Possible,,,6.00,(read only)\n"Lee, Ann",7,7B,«5»,\n',
  ],
  [
    'Canvas',
    ['leeann', '7', 10],
    'Student;ID;Section;Lab (44)\r\n;;;Manual Posting\r\n Points Possible;;;10,00\r\nLee, Ann;7;7B;«8,33»\r\n',
  ],
  [
    'Blackboard',
    ['Ann Lee', 'alee', 6],
    '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 9 Score] |1"\t"Lab [Total Pts: 10 Score] |2"\n"Lee"\t"Ann"\t"ALee"\t""\t"«5»"\n',
  ],
  [
    'Brightspace',
    ANN,
    'OrgDefinedId,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:24>,End-of-Line Indicator\n#8,Lee,Ann,«20»,#\n#7,Chen,Bo,,#\n',
  ],
  ['GitHub Classroom', ['alee', 'alee', 12], 'identifier,github_username,Mark (out of 20)\nAnn,alee,«20»\n'],
  ['Moodle', ANN, 'Class 7B,,\n\nID,Name,Lab 3 mark\n7,Bo Chen,\n8,"LEE, Ann",«10»\n'],
  ['Canvas', ['ünalzoë', '7', 10], 'Surname,First name«,Mark»\nUnal,Zoe«,10»\nChen,Bo'],
  [null, ['alee.py', null, 3], 'sep=;\nEmail;Score %\nalee@example.org;«25»\n'],
])('a mark from %s for %j goes into %j', async (platform, student, sheet) => {
  expect((await fill(sheet.replace(/«.*?»/g, ''), platform, [student])).text).toBe(sheet.replace(/[«»]/g, ''));
});

test.each([
  ['utf16le', '\ufeff'],
  ['utf8', '\ufeff'],
  ['latin1', ''],
])('the encoding stays %s', async (encoding, mark) => {
  const sheet = (grade) => Buffer.from(`${mark}Name,Grade,Note to self\r\nZoë,${grade},"é\n""à"""\r\n`, encoding);
  expect((await fill(sheet(''), 'Moodle', [['Zoë', '1', 9]], { column: 'grade' })).bytes).toEqual(sheet(9));
});

test('a cell is left as it was, and its student named, wherever there is doubt', async () => {
  const sheet = 'Name,Grade\nAnn,EX\nBo,3\nCy,9.0\nDi,\nEd,\nEd,\nFay,\nGil,\n';
  const students = [
    ['Ann', '1', 9],
    ['Bo', '2', 9],
    ['Cy', '3', 9],
    ['Di', '4', null],
    ['Ed', '5', 9],
    ['Fay', '6', 9],
    ['Fay', '7', 1],
    ['Hal', '8', 9],
  ];
  const { text, notes, unmarked, missing } = await fill(sheet, 'Brightspace', students);
  expect([text, unmarked, missing]).toEqual([sheet, ['Di'], ['Gil']]);
  expect(notes.join('\n')).toMatch(
    /^Ann already has "EX".*\nBo already.*\nEd cannot.*\nFay cannot.*\nFay cannot.*\nHal is not in.*9 of 12\.$/,
  );
  expect((await fill(sheet, 'Brightspace', students, { replace: true })).text).toBe(sheet.replace(/EX|3/g, '9'));
});

test("in a platform's own sheet, a name does not stand in for an id", async () => {
  const sheet = 'Identifier,Full name,Grade,Maximum Grade\nParticipant 8,Ann Lee,,10.00\n';
  expect(await fill(sheet, 'Moodle', [ANN])).toMatchObject({
    text: sheet,
    notes: [expect.stringContaining('not in the gradebook')],
  });
});

test('a mark is never entered unscaled where the maximum cannot be read', async () => {
  const sheet =
    'Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Ann Lee,,#REF!\nParticipant 8,Bo,,9\nTotal,,,\n';
  expect(await fill(sheet, 'Moodle', [ANN])).toMatchObject({
    text: sheet,
    notes: [expect.stringContaining('not a number')],
  });
});

test('of several columns, --column chooses one', async () => {
  const sheet = 'Student,ID,Section,Lab 1 (4),Lab 10 (5)\nA,7,B,,\n';
  await expect(fill(sheet, 'Canvas', [ANN])).rejects.toThrow(/--column: "Lab 1 \(4\)", "Lab 10 \(5\)"/);
  await expect(fill(sheet, 'Canvas', [ANN], { column: 'ID' })).rejects.toThrow(/no column for marks is called "ID"/);
  expect((await fill(sheet, 'Canvas', [ANN], { column: 'lab 1' })).text).toContain('A,7,B,10,\n');
});

test.each([
  ['PK\x03\x04', /save it as CSV/],
  ['a,b\n1,2\n', /no column of names or ids/],
  ['Name,Grade\n"Ann,\n', /never closed/],
])('%j is refused', async (sheet, cause) => {
  await expect(fill(sheet, 'Moodle', [ANN])).rejects.toThrow(cause);
});

test('changing one cell changes no other byte', () => {
  const cell = fc.constantFrom('', 'a', ' é ', '""', '"a,b"', '"say ""hi"""', '"two\r\nlines"', '5"');
  const rows = fc.array(fc.array(cell, { minLength: 3, maxLength: 3 }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(
      rows,
      fc.nat(),
      fc.nat(2),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.boolean(),
      (cells, pick, column, end, isEnded) => {
        const textOf = (table) => Buffer.from(table.map((row) => row.join(',')).join(end) + (isEnded ? end : ''));
        const at = pick % cells.length;
        const sheet = new CsvSheet(textOf(cells));
        const changed = cells.with(at, cells[at].with(column, cells[at][column].startsWith('"') ? '"9"' : '9'));
        expect(sheet.withEdits([{ row: sheet.rows[at], column, text: '9' }]).toString()).toBe(
          textOf(changed).toString(),
        );
      },
    ),
  );
});
