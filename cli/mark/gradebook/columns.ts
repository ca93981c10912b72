/** What a gradebook's columns are: who each row is, where the mark goes, and what it is out of. */
import { Refusal } from '../../../core/errors.ts';
import type { Platform } from '../../../core/exercise/platforms.ts';
import { quoted } from '../../../core/words.ts';
import type { CsvSheet, SheetCell } from './sheet.ts';

export interface StudentRow {
  cells: SheetCell[];
  name: string;
  /** The id that the sheet's own platform puts in the names of files. */
  platformId: string | null;
  /** Usernames, student numbers and the like. */
  otherIds: string[];
  /** Null if the sheet does not say, and NaN if the row's own cell for it has no number. */
  maximum: number | null;
  late: boolean | null;
}

export interface Gradebook {
  platform: Platform['name'] | null;
  head: SheetCell[];
  /** It is one past the last of `head` if the sheet has no column for marks yet. */
  column: number;
  title: string;
  students: StudentRow[];
}

interface Table {
  titles: string[];
  body: SheetCell[][];
}

/** One kind of export. */
interface Format {
  platform: Platform['name'] | null;
  /** The columns that may be the one for the marks. The sheet is not of this kind if there are none. */
  markColumns(table: Table): number[];
  /** The title of the column with the platform's id. */
  idTitle?: RegExp;
}

const NEW_COLUMN_TITLE = 'Mark';
const MAX_TITLE_ROWS = 10;

const NAME_PART = /^(first|last|given|family|sur|fore|vor|nach) ?name$|^(first|last|prénom|nom|nombre|apellidos?)$/i;
const FULL_NAME = /^((full|student|pupil)('?s)?[ _]?)?name$|^(student|pupil)s?$|^roster.identifier$/i;
const ID =
  /(^|[\s_])id($|[\s_])|^(student|user|org ?defined)id$|user ?name|login|^identifier$|^e-?mail|^student (number|no\.?)$|github/i;
const MARK = /\b(grade|mark|score|points?|result|note)s?\b/i;
const MAXIMUM = /^(max|out of|points possible)/i;
const MAXIMUM_IN_TITLE =
  /(?:Total Pts:|MaxPoints:|out of|\bmax\w*\.?:?|\/|[([](?=[\d.,]+ ?(?:pts|points|marks)?[)\]]))\s*(\d+(?:[.,]\d+)?)/i;
const MOODLE_IDENTIFIER = /^\D+?(\d+)$/;

const textAt = (row: SheetCell[] | undefined, column: number): string => row?.[column]?.text ?? '';
const columnsWhere = (titles: string[], holds: (title: string, at: number) => boolean): number[] =>
  titles.flatMap((title, at) => (holds(title, at) ? [at] : []));
const isPointsRow = (row: SheetCell[]): boolean => /Points Possible/i.test(textAt(row, 0));

/** With a point or a comma. NaN for anything else. */
export const numberIn = (text: string): number =>
  /^\d+([.,]\d+)?$/.test(text) ? Number(text.replace(',', '.')) : Number.NaN;

/** Moodle's titles are in the teacher's language, so its worksheet is known by its shape: the grade is before the maximum. */
function moodleColumns({ titles, body }: Table): number[] {
  const participants = body.filter((row) => MOODLE_IDENTIFIER.test(textAt(row, 0)));
  if (participants.length <= body.length / 2) return [];
  if (titles[0] === 'Identifier' && titles.includes('Grade')) return [titles.indexOf('Grade')];
  const isMaximum = (at: number): boolean =>
    /^\d+[.,]\d+$/.test(textAt(participants[0], at)) &&
    participants.every(
      (row) => textAt(row, at) === textAt(participants[0], at) && /^\p{L}+$/u.test(textAt(row, at + 1)),
    );
  return columnsWhere(titles, (_, at) => at > 1 && isMaximum(at + 1)).slice(0, 1);
}

const FORMATS: Format[] = [
  { platform: 'Moodle', markColumns: moodleColumns },
  {
    platform: 'Canvas',
    markColumns: ({ titles }) =>
      columnsWhere(titles, (title) => titles.includes('ID') && titles.includes('Section') && /\(\d+\)$/.test(title)),
    idTitle: /^ID$/,
  },
  {
    platform: 'Blackboard',
    // The maximum of a total is "up to" a number, and a total cannot be uploaded.
    markColumns: ({ titles }) => columnsWhere(titles, (title) => /\|\d+$/.test(title) && !/: up to /i.test(title)),
    idTitle: /^Username$/i,
  },
  {
    platform: 'Brightspace',
    markColumns: ({ titles }) => columnsWhere(titles, (title) => / Points Grade\b/.test(title)),
  },
];

const isAboutStudent = (title: string): boolean => [NAME_PART, FULL_NAME, ID].some((pattern) => pattern.test(title));

/** Columns that are named for marks, or else those that are empty. */
const ANY_SHEET: Format = {
  platform: null,
  markColumns({ titles, body }) {
    const named = columnsWhere(
      titles,
      (title) => (MARK.test(title) || MAXIMUM_IN_TITLE.test(title)) && !MAXIMUM.test(title),
    );
    const isEmpty = (at: number): boolean => body.every((row) => isPointsRow(row) || textAt(row, at) === '');
    const isFree = (title: string): boolean =>
      title !== '' && !isAboutStudent(title) && !/comment|feedback|notes/i.test(title);
    return named.length > 0 ? named : columnsWhere(titles, (title, at) => isFree(title) && isEmpty(at));
  },
};

function chooseColumn(titles: string[], candidates: number[], wanted: string | undefined): number {
  const shown = (columns: number[]): string => columns.map((at) => quoted(titles[at] ?? '', 80)).join(', ');
  if (wanted === undefined) {
    if (candidates.length > 1)
      throw new Refusal(
        'unreadable',
        `it has several columns for marks. Choose one with --column: ${shown(candidates)}`,
      );
    return candidates[0] ?? titles.length;
  }
  const lower = wanted.trim().toLowerCase();
  const exact = columnsWhere(titles, (title) => title.toLowerCase() === lower && !isAboutStudent(title));
  // The platforms add an id or the maximum to a title.
  const withoutAdditions = (title: string): string =>
    title.replace(/ (\(\d+\)$|\[.*|Points Grade.*)/, '').toLowerCase();
  const bare = candidates.filter((at) => withoutAdditions(titles[at] ?? '') === lower);
  const partial = candidates.filter((at) => titles[at]?.toLowerCase().includes(lower));
  const [column, ...others] = [exact, bare, partial].find(({ length }) => length > 0) ?? [];
  if (column !== undefined && others.length === 0) return column;
  const choices = shown(candidates.length > 0 ? candidates : columnsWhere(titles, (title) => !isAboutStudent(title)));
  throw new Refusal(
    'unreadable',
    `${column === undefined ? 'no' : 'more than one'} column for marks is called ${quoted(wanted)}. It has ${choices || 'none'}`,
  );
}

/** The sheet from its row of titles on. A teacher's own sheet may have a heading above that. */
function findTable({ rows }: CsvSheet): Table & { head: SheetCell[] } {
  const filled = rows.filter((row) => row.some(({ text }) => text !== ''));
  for (const [at, head] of filled.slice(0, MAX_TITLE_ROWS).entries()) {
    const table = { head, titles: head.map(({ text }) => text), body: filled.slice(at + 1) };
    if (table.titles.some(isAboutStudent) || (head.length > 4 && moodleColumns(table).length > 0)) return table;
  }
  throw new Refusal('unreadable', 'it has no column of names or ids, with a title such as "Name", "Username" or "ID"');
}

/** Throws a `Refusal` unless it is clear where the marks go. `wanted` is the title that the teacher has given. */
export function readGradebook(sheet: CsvSheet, wanted: string | undefined): Gradebook {
  const table = findTable(sheet);
  const { head, titles, body } = table;
  const format = FORMATS.find((each) => each.markColumns(table).length > 0) ?? ANY_SHEET;
  const { platform, idTitle } = format;
  const isMoodle = platform === 'Moodle';
  const column = chooseColumn(titles, format.markColumns(table), wanted);
  const title = titles[column] ?? NEW_COLUMN_TITLE;
  if (isMoodle && titles.includes('Scale'))
    throw new Refusal('unreadable', 'its assignment is graded on a scale, and not in points');

  const nameParts = columnsWhere(titles, (each) => NAME_PART.test(each));
  const fullNames = columnsWhere(
    titles,
    (each, at) => FULL_NAME.test(each) || (isMoodle && at === 1 && each !== 'Status'),
  );
  // "Name" beside "Surname" is the first name.
  const nameColumns = nameParts.length > 1 ? nameParts : [...fullNames.slice(0, 1), ...nameParts];
  const idColumns = columnsWhere(
    titles,
    (each, at) => ID.test(each) && !idTitle?.test(each) && !(isMoodle && at === 0),
  );
  const platformIdColumn = titles.findIndex((each) => idTitle?.test(each));
  const maximumColumn = isMoodle ? column + 1 : titles.findIndex((each) => MAXIMUM.test(each));
  const inTitle =
    platform === 'Canvas' ? '' : (MAXIMUM_IN_TITLE.exec(title)?.[1] ?? (title.includes('%') ? '100' : ''));

  const pointsRow = body.find(isPointsRow);
  const students = body
    .filter((row) => !isPointsRow(row))
    .map((cells): StudentRow => {
      const maxima = [textAt(cells, maximumColumn), textAt(pointsRow, column), inTitle];
      const status = isMoodle ? textAt(cells, titles.indexOf('Status')) : '';
      return {
        cells,
        name: nameColumns
          .map((at) => textAt(cells, at))
          .join(' ')
          .trim(),
        platformId:
          (isMoodle ? MOODLE_IDENTIFIER.exec(textAt(cells, 0))?.[1] : textAt(cells, platformIdColumn)) || null,
        // Brightspace puts # before an id, and a username may be the start of an address.
        otherIds: idColumns.map((at) => textAt(cells, at).replace(/^#|@.*/g, '')).filter(Boolean),
        maximum: maxima.map(numberIn).find((number) => number > 0) ?? (maximumColumn < 0 ? null : Number.NaN),
        late: status ? /\blate\b/i.test(status) : null,
      };
    })
    .filter(({ name, platformId, otherIds }) => name || platformId || otherIds.length > 0);
  return { platform, head, column, title, students };
}
