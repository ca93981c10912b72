/**
 * Works out a gradebook's columns: which ones identify a student, which takes the mark, and what the mark is out of.
 */
import { Refusal } from '../../../core/errors.ts';
import type { Platform } from '../../../core/exercise/platforms.ts';
import { quoted } from '../../../core/words.ts';
import type { CsvSheet, SheetCell } from './sheet.ts';

export interface StudentRow {
  cells: SheetCell[];
  name: string;
  /** The platform's id for this student, which is also in the file names of its downloads. */
  platformId: string | null;
  /** Usernames, email addresses and student numbers. */
  otherIds: string[];
  /**
   * What the mark is out of. If the sheet gives no positive number for this row, it is `unreadable` when the sheet has
   * a column for the maximum, and `not-given` when it has none.
   */
  maximum: number | 'not-given' | 'unreadable';
  /** Null if the sheet does not say. */
  late: boolean | null;
}

export interface Gradebook {
  platform: Platform['name'] | null;
  header: SheetCell[];
  /** The index of the column for the marks. It equals the header's length if that column has to be added. */
  column: number;
  title: string;
  students: StudentRow[];
}

interface Table {
  header: SheetCell[];
  /** The text of each cell of the header. */
  titles: string[];
  body: SheetCell[][];
}

/** One platform's export. */
interface Format {
  platform: Platform['name'] | null;
  /** The columns that could take the marks. If there are none, the sheet is not in this format. */
  markColumns(table: Table): number[];
  /** Matches the title of the column that holds the platform's id. */
  idTitle?: RegExp;
}

const NEW_COLUMN_TITLE = 'Mark';
/** The header is looked for among this many rows at the top. */
const MAX_HEADER_SEARCH_ROWS = 10;
/** Moodle's worksheet has at least an identifier, a status, a grade, its maximum, and whether it can be changed. */
const MIN_MOODLE_COLUMNS = 5;

// These patterns tell from a column's title what it holds.
const NAME_PART = /^(first|last|given|family|sur|fore|vor|nach) ?name$|^(first|last|prénom|nom|nombre|apellidos?)$/i;
const FULL_NAME = /^((full|student|pupil)('?s)?[ _]?)?name$|^(student|pupil)s?$|^roster.identifier$/i;
const ID =
  /(^|[\s_])id($|[\s_])|^(student|user|org ?defined)id$|user ?name|login|^identifier$|^e-?mail|^student (number|no\.?)$|github/i;
/** The last word says what a column holds: "Lab 3 marks" and "Score (%)" hold marks, and "Grade level" does not. */
const MARK = /\b(grade|mark|score|point|result)s?[^\p{L}]*([([].*)?$/iu;
/** This has to match the whole title, because "Max flow" is the name of an assignment. */
const MAXIMUM = /^(max(imum)?[ ._]*((grade|mark|score|point|pt)s?)?|out of|points possible)$/i;

/**
 * How a title can give the maximum. The surest form comes first, so "Lab 10/14 (out of 20)" is out of 20 and not 14.
 */
const MAXIMUM_IN_TITLE = [
  /(?:Total Pts|MaxPoints):\s*(\d+(?:[.,]\d+)?)/i,
  /(?:out of|\bmax\w*?\.?:?)\s*(\d+(?:[.,]\d+)?)/i,
  /[([](\d+(?:[.,]\d+)?) ?(?:pts|points|marks)[)\]]/i,
  // A slash straight after a digit belongs to a date, as in "Lab 10/14".
  /(?<!\d)\/\s*(\d+(?:[.,]\d+)?)/,
  // A number alone in brackets. One with four digits is more likely a year.
  /[([](\d{1,3}(?:[.,]\d+)?) ?[)\]]/,
];
/** Such as "Participant 7101", in any language. */
const MOODLE_IDENTIFIER = /^\D+?(\d+)$/;

const textAt = (row: SheetCell[] | undefined, column: number): string => row?.[column]?.text ?? '';
/** Canvas gives each assignment's maximum in a row of its own. */
const isPointsRow = (row: SheetCell[]): boolean => /Points Possible/i.test(textAt(row, 0));
const isAboutStudent = (title: string): boolean => [NAME_PART, FULL_NAME, ID].some((pattern) => pattern.test(title));

function columnsWhere(titles: string[], matches: (title: string, at: number) => boolean): number[] {
  return titles.flatMap((title, at) => (matches(title, at) ? [at] : []));
}

/** Reads a number with a decimal point or a decimal comma. Any other text gives NaN. */
export function parseDecimal(text: string): number {
  return /^\d+([.,]\d+)?$/.test(text) ? Number(text.replace(',', '.')) : Number.NaN;
}

const isEnglishMoodle = (titles: string[]): boolean => titles[0] === 'Identifier' && titles.includes('Grade');

/**
 * Moodle's titles are in the teacher's language, so its worksheet is recognised by its shape. The grade's column is
 * followed by the maximum, which is the same decimal in every row ("50,00"), and then by one word ("Yes" or "Ja").
 */
function moodleColumns({ titles, body }: Table): number[] {
  const participants = body.filter((row) => MOODLE_IDENTIFIER.test(textAt(row, 0)));
  if (participants.length <= body.length / 2) return [];
  if (isEnglishMoodle(titles)) return [titles.indexOf('Grade')];

  function isMaximum(at: number): boolean {
    const maximum = textAt(participants[0], at);
    if (!/^\d+[.,]\d+$/.test(maximum)) return false;
    return participants.every((row) => textAt(row, at) === maximum && /^\p{L}+$/u.test(textAt(row, at + 1)));
  }
  return columnsWhere(titles, (_, at) => at > 1 && isMaximum(at + 1)).slice(0, 1);
}

const FORMATS: Format[] = [
  { platform: 'Moodle', markColumns: moodleColumns },
  {
    platform: 'Canvas',
    // An assignment's title ends in its id: "Lab (44)".
    markColumns({ titles }) {
      const isCanvas = titles.includes('ID') && titles.includes('Section');
      return isCanvas ? columnsWhere(titles, (title) => /\(\d+\)$/.test(title)) : [];
    },
    idTitle: /^ID$/,
  },
  {
    platform: 'Blackboard',
    // An assignment's title is "Lab [Total Pts: 10 Score] |2". One with "Total Pts: up to 10" is a computed total.
    markColumns: ({ titles }) => columnsWhere(titles, (title) => /\|\d+$/.test(title) && !/: up to /i.test(title)),
    idTitle: /^Username$/i,
  },
  {
    platform: 'Brightspace',
    markColumns: ({ titles }) => columnsWhere(titles, (title) => / Points Grade\b/.test(title)),
  },
];

function maximumInTitle(title: string): string | undefined {
  return MAXIMUM_IN_TITLE.map((pattern) => pattern.exec(title)?.[1]).find(Boolean);
}

/** In a teacher's own sheet, only the title shows that a column is for marks. An empty column may be for notes. */
const TEACHERS_SHEET: Format = {
  platform: null,
  markColumns({ titles }) {
    const speaksOfMarks = (title: string): boolean => MARK.test(title) || maximumInTitle(title) !== undefined;
    return columnsWhere(titles, (title) => speaksOfMarks(title) && !MAXIMUM.test(title));
  },
};

const listTitles = (titles: string[], columns: number[]): string =>
  columns.map((at) => quoted(titles[at] ?? '', 80)).join(', ');

/** Without `--column`, the marks go in the only candidate, or in a new column if there is none. */
function defaultColumn(titles: string[], candidates: number[]): number {
  if (candidates.length <= 1) return candidates[0] ?? titles.length;
  const choices = listTitles(titles, candidates);
  throw new Refusal('unreadable', `it has several columns for marks. Choose one with --column: ${choices}`);
}

/** Removes the id or the maximum that a platform appends to an assignment's name. */
const assignmentName = (title: string): string => title.replace(/ (\(\d+\)$|\[.*|Points Grade.*)/, '');

/**
 * The column that `--column` names: by its whole title, or else by the assignment's name, or else by a part of the
 * title.
 */
function namedColumn(titles: string[], candidates: number[], wanted: string): number {
  const lower = wanted.trim().toLowerCase();
  const byTitle = columnsWhere(titles, (title) => title.toLowerCase() === lower && !isAboutStudent(title));
  const byName = candidates.filter((at) => assignmentName(titles[at] ?? '').toLowerCase() === lower);
  const byPart = candidates.filter((at) => titles[at]?.toLowerCase().includes(lower));
  const [column, ...others] = [byTitle, byName, byPart].find(({ length }) => length > 0) ?? [];
  if (column !== undefined && others.length === 0) return column;

  const howMany = column === undefined ? 'no' : 'more than one';
  const choices = candidates.length > 0 ? candidates : columnsWhere(titles, (title) => !isAboutStudent(title));
  throw new Refusal(
    'unreadable',
    `${howMany} column for marks is called ${quoted(wanted)}. It has ${listTitles(titles, choices) || 'none'}`,
  );
}

/** The sheet from its header row on. A teacher's own sheet may have a heading above that row. */
function findTable({ rows }: CsvSheet): Table {
  const filled = rows.filter((row) => row.some(({ text }) => text !== ''));
  for (const [at, header] of filled.slice(0, MAX_HEADER_SEARCH_ROWS).entries()) {
    const table = { header, titles: header.map(({ text }) => text), body: filled.slice(at + 1) };
    if (table.titles.some(isAboutStudent)) return table;
    if (header.length >= MIN_MOODLE_COLUMNS && moodleColumns(table).length > 0) return table;
  }
  throw new Refusal('unreadable', 'it has no column of names or ids, with a title such as "Name", "Username" or "ID"');
}

/** The column in which each row gives its own maximum, if the sheet has one. */
function findMaximumColumn(titles: string[], { platform }: Format, markColumn: number): number | undefined {
  if (platform === 'Moodle') return markColumn + 1;
  // The other platforms export no such column.
  if (platform) return undefined;
  // Beside "Lab 2 (out of 20)", a column "Max" belongs to some other assignment.
  if (maximumInTitle(titles[markColumn] ?? '')) return undefined;
  const columns = columnsWhere(titles, (title, at) => MAXIMUM.test(title) && at !== markColumn);
  if (columns.length <= 1) return columns[0];
  throw new Refusal('unreadable', `it has several columns for the maximum. Keep one: ${listTitles(titles, columns)}`);
}

/**
 * Returns a function that gives a row's maximum: from its own cell, or else from the points row, or else from the
 * title.
 */
function maximumReader(table: Table, format: Format, markColumn: number): (row: SheetCell[]) => StudentRow['maximum'] {
  const title = table.titles[markColumn] ?? '';
  const ownColumn = findMaximumColumn(table.titles, format, markColumn);
  const forAllRows = [textAt(table.body.find(isPointsRow), markColumn)];
  // In a Canvas title such as "Lab (44)", the number is the assignment's id and not its maximum.
  if (format.platform !== 'Canvas') forAllRows.push(maximumInTitle(title) ?? (title.includes('%') ? '100' : ''));

  const firstPositive = (texts: string[]): number | undefined => texts.map(parseDecimal).find((number) => number > 0);
  if (ownColumn === undefined) return () => firstPositive(forAllRows) ?? 'not-given';
  return (row) => firstPositive([textAt(row, ownColumn), ...forAllRows]) ?? 'unreadable';
}

function findNameColumns(titles: string[], isMoodle: boolean): number[] {
  const parts = columnsWhere(titles, (title) => NAME_PART.test(title));
  if (parts.length > 1) return parts;
  // Moodle's second column is the name in any language, unless marking is anonymous and the status takes its place.
  const isMoodleName = (title: string, at: number): boolean => isMoodle && at === 1 && title !== 'Status';
  const fullNames = columnsWhere(titles, (title, at) => FULL_NAME.test(title) || isMoodleName(title, at));
  // A "Name" that stands beside a "Surname" is the first name, so both are needed.
  return [...fullNames.slice(0, 1), ...parts];
}

function readStudents(table: Table, format: Format, markColumn: number): StudentRow[] {
  const { titles, body } = table;
  const isMoodle = format.platform === 'Moodle';
  const nameColumns = findNameColumns(titles, isMoodle);
  const platformIdColumn = isMoodle ? 0 : titles.findIndex((title) => format.idTitle?.test(title));
  const otherIdColumns = columnsWhere(titles, (title, at) => ID.test(title) && at !== platformIdColumn);
  // Only the English word for "late" is known, so a status in another language says nothing.
  const statusColumn = isMoodle && isEnglishMoodle(titles) ? titles.indexOf('Status') : -1;
  const maximumOf = maximumReader(table, format, markColumn);

  function readRow(cells: SheetCell[]): StudentRow {
    const nameParts = nameColumns.map((at) => textAt(cells, at));
    const idText = textAt(cells, platformIdColumn);
    const platformId = isMoodle ? MOODLE_IDENTIFIER.exec(idText)?.[1] : idText;
    const status = textAt(cells, statusColumn);
    return {
      cells,
      name: nameParts.join(' ').trim(),
      platformId: platformId || null,
      // Brightspace puts # before an id.
      otherIds: otherIdColumns.map((at) => textAt(cells, at).replace(/^#/, '')).filter(Boolean),
      maximum: maximumOf(cells),
      late: status ? /\blate\b/i.test(status) : null,
    };
  }
  const rows = body.filter((row) => !isPointsRow(row)).map(readRow);
  return rows.filter(({ name, platformId, otherIds }) => name || platformId || otherIds.length > 0);
}

/** Throws a `Refusal` unless it is clear where the marks go. `wantedTitle` is the value of `--column`. */
export function readGradebook(sheet: CsvSheet, wantedTitle: string | undefined): Gradebook {
  const table = findTable(sheet);
  const { header, titles } = table;
  const format = FORMATS.find((each) => each.markColumns(table).length > 0) ?? TEACHERS_SHEET;
  const candidates = format.markColumns(table);
  const column =
    wantedTitle === undefined ? defaultColumn(titles, candidates) : namedColumn(titles, candidates, wantedTitle);
  if (format.platform === 'Moodle' && titles.includes('Scale')) {
    throw new Refusal('unreadable', 'its assignment is graded on a scale, and not in points');
  }
  const title = titles[column] ?? NEW_COLUMN_TITLE;
  return { platform: format.platform, header, column, title, students: readStudents(table, format, column) };
}
