/**
 * Reads and writes the profile file of the original Java program. It has a header, and then a row for each player:
 *
 *     PlayerName   W   L   T   TG
 *     PlayerOne    2   1   0   3
 *     PlayerTwo    1   2   0   3
 *
 * People edit it by hand or in a spreadsheet. So the reader also accepts other separators, other headings in any order,
 * further columns, titles, and a missing header.
 */
import { Refusal } from '../errors.ts';
import { escapeFormulas, FORMULA_STARTS } from '../formulas.ts';
import { MAX_COUNT, MAX_PROFILE_ROWS } from '../limits.ts';
import { invalidNameReason, normaliseName } from '../names.ts';
import { PLAYER_NAMES, type Profile, type ProfileRow } from '../profile.ts';
import { NOTATIONS, type Notation, SPACES, wordsOf } from '../text/cells.ts';
import { REPLACEMENT_CHARACTER, SAVE_AS_UTF8 } from '../text/decode.ts';
import { isDrawnLine } from '../text/titles.ts';
import { quoted } from '../words.ts';
import { type TextLine, textLines, unreadable } from './text-file.ts';

export const COUNT_COLUMNS = ['wins', 'losses', 'ties', 'total'] as const;
type CountColumn = (typeof COUNT_COLUMNS)[number];
type Column = CountColumn | 'name' | 'ignored';

/** How a profile's rows are split into columns, and what each column holds. */
interface Header {
  notation: Notation;
  columns: Column[];
}

/** A row, with where and how the file has it, so that `profile-edit.ts` can change it in place. */
export interface ParsedRow {
  row: ProfileRow;
  lineNumber: number;
  header: Header;
  /** The text in each of the header's columns. */
  values: string[];
}

const COUNT_HEADINGS: Record<CountColumn, RegExp> = {
  wins: /^(w|wins?|won)$/i,
  losses: /^(l|loss(es)?|loses|lost)$/i,
  ties: /^(t|ties?|tied|d|draws?|drawn)$/i,
  total: /^(tg|gp|p|total|games|played|total_?games|games_?played)$/i,
};
const NAME_HEADING = /^(player|(player ?)?name)s?$/i;
const JAVA_COLUMNS: Column[] = ['name', ...COUNT_COLUMNS];

/** Splitting at spaces is tried last, because a name in a file with commas may have spaces in it. */
const ROW_NOTATIONS = [...NOTATIONS.filter((each) => each !== SPACES && !each.isFixedWidth), SPACES];

/** We write no quotes around a name, so a spreadsheet may start a new cell at any of these characters in it. */
const NAME_BREAKS = '\\s,;|"';
/**
 * A name that starts like a formula is escaped with an apostrophe. So is one that starts with `#`, which we would read
 * back as a comment, or with an apostrophe of its own, which we would take for an escape.
 */
const ESCAPED_STARTS = `${FORMULA_STARTS}#'`;

/**
 * The Java program recognises the two players only by the names PlayerOne and PlayerTwo, so those are written for the
 * first two rows. With `keepsNames` their real names are written instead.
 */
export function makeProfile(profile: Profile, { keepsNames = false } = {}): string {
  const rows = profile.map((row, index) => {
    const javaName = keepsNames ? undefined : PLAYER_NAMES[index];
    const name = javaName ?? escapeFormulas(row.name, NAME_BREAKS, ESCAPED_STARTS);
    return [name, ...COUNT_COLUMNS.map((column) => String(row[column]))];
  });
  return [['PlayerName', 'W', 'L', 'T', 'TG'], ...rows].map((cells) => `${paddedLine(cells)}\n`).join('');
}

/** Lays out a name and its counts with the Java program's spacing. */
export function paddedLine([name = '', ...counts]: string[]): string {
  return [name.padEnd(12), ...counts.map((count) => count.padEnd(3))].join(' ').trimEnd();
}

/** Returns a warning for the players if a name in a loaded profile is garbled, and otherwise null. */
export function profileNotice(profile: Profile): string | null {
  const garbled = profile.find(({ name }) => name.includes(REPLACEMENT_CHARACTER));
  return garbled ? `The name ${quoted(garbled.name)} has a character that is not UTF-8; ${SAVE_AS_UTF8}.` : null;
}

export function parseProfile(text: string): Profile {
  return parseRows(text).map(({ row }) => row) as Profile;
}

/** Returns the rows of the two players first, and then any others. */
export function parseRows(text: string): ParsedRow[] {
  let header: Header | null = null;
  const rows: ParsedRow[] = [];
  for (const line of textLines(text)) {
    if (isProfileComment(line.text) || isDrawnLine(line.text)) continue;
    const newHeader = parseHeader(line);
    if (newHeader) header = newHeader;
    else if (isPlayerRow(line.text, header, rows.length > 0)) rows.push(parseRow(line, headerFor(line.text, header)));
  }

  // The Java program finds its two rows by name, wherever they stand. If a name is missing, the first other row is
  // used.
  const byName = PLAYER_NAMES.map((name) => rows.find(({ row }) => row.name === name));
  const others = rows.filter((row) => !byName.includes(row));
  const [one, two] = byName.map((row) => row ?? others.shift());
  if (!one || !two) {
    throw new Refusal(
      'unreadable',
      'A profile needs two rows, each a name and four counts, such as "PlayerOne 2 1 0 3".',
    );
  }
  if (rows.length > MAX_PROFILE_ROWS) {
    throw new Refusal('unreadable', `A profile can have at most ${MAX_PROFILE_ROWS} rows.`);
  }
  return [one, two, ...others];
}

/** A comment starts with `#`. But a `#` that has a column to itself is a heading, as in `#,Name,W,L,T,TG`. */
function isProfileComment(text: string): boolean {
  return /^\s*"?#(?!"?[,;\t])/.test(text);
}

/** Splits a line into trimmed values, and drops the empty ones at its end. */
function valuesOf(text: string, notation: Notation): string[] {
  // A spreadsheet that holds each row in a single cell leaves separators after it: `PlayerOne 2 1 0 3,,`.
  const line = notation === SPACES ? text.replace(/[,;]+$/, '') : text;
  const values = notation.split(line)?.map((value) => value.trim()) ?? [];
  return values.slice(0, values.findLastIndex(Boolean) + 1);
}

function isNumber(value: string): boolean {
  return /^[-+]?\d+([.,]\d+)?$/.test(value);
}

function countNumbers(values: string[]): number {
  return values.filter(isNumber).length;
}

/** If `name` is PlayerOne or PlayerTwo in any case, returns it as the Java program spells it. */
function javaPlayerName(name = ''): string | undefined {
  return PLAYER_NAMES.find((each) => each.toLowerCase() === name.toLowerCase());
}

/**
 * Returns null if the line is not a header. A line is one if it has headings for at least three of the counts. It is
 * then refused unless it has each of the four exactly once, as we will not guess which column is which.
 */
function parseHeader(line: TextLine): Header | null {
  // Headings such as `Total Games` are made one word, so that splitting at spaces keeps them together.
  const text = line.text.replace(/(total|games) (games|played)/gi, '$1$2');
  for (const notation of ROW_NOTATIONS) {
    const headings = valuesOf(text, notation);
    const columns = headings.map(
      (heading): Column => COUNT_COLUMNS.find((column) => COUNT_HEADINGS[column].test(heading)) ?? 'ignored',
    );
    const countsNamed = COUNT_COLUMNS.filter((column) => columns.includes(column)).length;
    if (countsNamed < 3 || countNumbers(headings) >= 3) continue;

    const unclear = COUNT_COLUMNS.find((column) => columns.filter((each) => each === column).length !== 1);
    if (unclear) {
      throw unreadable(line, `the header needs exactly one column for ${unclear}; call the counts W, L, T and TG`);
    }
    return { notation, columns: withNameColumn(columns, headings, notation) };
  }
  return null;
}

/** Marks the column that is headed as the name. If there is none, the name is whatever stands before the counts. */
function withNameColumn(columns: Column[], headings: string[], notation: Notation): Column[] {
  const nameAt = headings.findIndex((heading) => NAME_HEADING.test(heading));
  if (nameAt >= 0 && notation !== SPACES) return columns.with(nameAt, 'name');

  // Between spaces, the name is one column however many words its heading has. That heading may also be missing.
  const firstCount = columns.findIndex((column) => column !== 'ignored');
  const nameColumns = notation === SPACES ? 1 : Math.max(firstCount, 1);
  return [...Array<Column>(nameColumns).fill('name'), ...columns.slice(firstCount)];
}

/**
 * Returns the header by which to read one row. That is normally the file's own. But a row that was added by hand may
 * use another separator, and a file may have no header, in which case it has the Java program's columns.
 */
function headerFor(text: string, header: Header | null): Header {
  if (header && valuesOf(text, header.notation).length === header.columns.length) return header;

  // Here spaces are tried first, so that `Smith, Ann 2 1 0 3` is not split at its comma.
  const endsInFourCounts = (notation: Notation): boolean => countNumbers(valuesOf(text, notation).slice(-4)) === 4;
  const notation = [SPACES, ...ROW_NOTATIONS].find(endsInFourCounts) ?? header?.notation ?? SPACES;
  if (header) return { notation, columns: header.columns };

  const emptyColumnsInFront = Math.max(valuesOf(text, notation).findIndex(Boolean), 0);
  return { notation, columns: [...Array<Column>(emptyColumnsInFront).fill('ignored'), ...JAVA_COLUMNS] };
}

/**
 * Tells a player's row from a title, which is skipped. Once the table has begun, a line that is at all like a row
 * counts as one. A damaged row is then refused, where skipping it would lose that player's score.
 */
function isPlayerRow(text: string, header: Header | null, hasRowsAbove: boolean): boolean {
  const words = wordsOf(text);
  const endsInCounts = countNumbers(words.slice(-5)) >= 4 || countNumbers(words.slice(-4)) >= 3;
  if (javaPlayerName(words[0]) || endsInCounts) return true;

  const hasTableBegun = header !== null || hasRowsAbove;
  if (!hasTableBegun || words.length === 0) return false;
  const hasTwoNumbers = (text.match(/\d+/g)?.length ?? 0) >= 2;
  const hasUnclosedQuote = /^"[^"]*$/.test(text);
  const columnCount = headerFor(text, header).notation.split(text)?.length;
  return hasTwoNumbers || hasUnclosedQuote || columnCount === (header?.columns ?? JAVA_COLUMNS).length;
}

function parseRow(line: TextLine, header: Header): ParsedRow {
  const { notation, columns } = header;
  const split = valuesOf(line.text, notation);
  const values = notation === SPACES ? withNameJoined(split, columns) : split;

  const count = (column: CountColumn): number => {
    const value = values[columns.indexOf(column)] ?? '';
    // Data tools may write the count 3 as `3.0` or `3,0`.
    if (values.length > columns.length || !/^\d+([.,]0)?$/.test(value)) {
      throw unreadable(
        line,
        'a row is a name and four whole numbers: wins, losses, ties and total games, as in the header',
      );
    }
    const number = Number.parseInt(value, 10);
    if (number > MAX_COUNT) throw unreadable(line, `a count can be at most ${MAX_COUNT}`);
    return number;
  };
  const counts = { wins: count('wins'), losses: count('losses'), ties: count('ties'), total: count('total') };
  // If a column is missing, the counts may have moved into each other's places.
  const columnCount = notation.split(line.text)?.length ?? 0;
  if (columnCount < columns.length) throw unreadable(line, 'the row has fewer columns than the header');

  const name = normaliseName(unescaped(values.filter((_, at) => columns[at] === 'name').join(' ')));
  const fault = invalidNameReason(name);
  // The reason is a sentence of its own, and here becomes part of a longer one.
  if (fault) throw unreadable(line, fault.slice(0, -1).toLowerCase());
  return { row: { name: javaPlayerName(name) ?? name, ...counts }, lineNumber: line.number, header, values };
}

/** In a row that was split at spaces, any words beyond the number of columns belong to the name: `Ann Lee 2 1 0 3`. */
function withNameJoined(words: string[], columns: Column[]): string[] {
  const nameAt = columns.indexOf('name');
  const nameWords = words.length - columns.length + 1;
  // `PlayerOne 5 2 1 0 3` has a count too many. It is not a player called "PlayerOne 5".
  const hasExtraCount = javaPlayerName(words[nameAt]) !== undefined && isNumber(words[nameAt + 1] ?? '');
  if (nameWords <= 1 || hasExtraCount) return words;
  return words.toSpliced(nameAt, nameWords, words.slice(nameAt, nameAt + nameWords).join(' '));
}

/** Removes the apostrophes that `makeProfile` adds. */
function unescaped(name: string): string {
  return name.replace(new RegExp(`(^|[${NAME_BREAKS}])'(?=[${ESCAPED_STARTS}])`, 'g'), '$1');
}
