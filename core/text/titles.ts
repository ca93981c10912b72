/**
 * Recognises the lines that may be skipped: comments, drawn lines and titles. A **title** is any other text that stands
 * around the boards, such as `Game 7`, a name or a header of column names.
 *
 * Skipping a board by mistake would shift every later result, and people write boards in more ways than we can list. So
 * the test is general. However a board is written, it has nine **symbols** of at most three kinds, either on one line
 * or three to a line. A symbol is a character, a word or a field, so each of these could be a board, and is no title:
 *
 *     ccnneneec
 *     red blue none none red none blue none red
 *     cross,,,,nought,,,,
 */
import { SEPARATOR, wordsOf } from './cells.ts';

/** A spreadsheet takes a board such as `-XO-X--OX` for a formula, and saves this error in its place. */
const FORMULA_ERROR = '#NAME?';

/** X and O in the Latin, Greek and Cyrillic alphabets. */
const LIKE_A_PIECE = '[XO\u03a7\u039f\u0425\u041e]';
/** Two letters that are not both pieces. Only dots, dashes and underscores may stand between them. */
const TWO_LETTERS = new RegExp(`(?!${LIKE_A_PIECE}[-._]*${LIKE_A_PIECE})\\p{L}[-._]*\\p{L}`, 'u');
/** A letter of a script without capitals, such as Chinese, where one character can be a word. */
const CASELESS_LETTER = /\p{Lo}/u;

/** The last characters of a header's column names, in order. They match `A,B,C`, `c1,c2,c3` and `A1,A2,A3,B1`. */
const COLUMN_ORDERS = ['ABCDEFGHIJKL', '0123456789', '1234567890', '123123123', '012012012', '111222333'];
/** A line with more words than this is too long to be one row of a board. */
const MAX_WORDS_IN_ROW = 10;

/** Whether a line is a comment. It starts with `#`, or with `%` or `@` as in Weka's ARFF data files. */
export function isComment(line: string): boolean {
  if (!/^\s*"?[#%@]/.test(line) || line.includes(FORMULA_ERROR)) return false;

  // Some people write # for an empty cell. So a line that starts with exactly 3 or 9 marks, such as `#XO`, may be
  // cells.
  const words = wordsOf(line.replace(/[-/]/g, ' '));
  const textStart = words.findIndex((word) => /[^#%@xo.]/i.test(word));
  const hasText = textStart >= 0;
  const leadingMarks = (hasText ? words.slice(0, textStart) : words).join('');
  const couldBeCells = leadingMarks.length === 3 || leadingMarks.length === 9;
  const isMarkdownHeading = hasText && !/[xo]/i.test(leadingMarks);
  return !couldBeCells || isMarkdownHeading;
}

/** Whether a line is drawn with dashes, box-drawing characters or the like, such as `---+---+---` or `=====`. */
export function isDrawnLine(line: string): boolean {
  const hasBrackets = /[[\]{}]/.test(line);
  return !hasBrackets && /^[-_=+*~`:#%@\u2013-\u2015\u2500-\u257f]+$/.test(wordsOf(line).join(''));
}

/** Whether a line is only a number, a letter or a date, such as `10.`, `(3)`, `T10`, `-1`, `B)` or `2026-01-05`. */
export function isNumbering(line: string): boolean {
  const text = wordsOf(line).join(' ').replace(/[.:]$/, '');
  const isNumber = /^-?[a-z]?\d+$/i.test(text);
  const isLetter = /^[a-z]$/i.test(text);
  const isDateOrTime = /^(\d+[-./: ])+\d\d+$/.test(text);
  return (isNumber || isLetter || isDateOrTime) && !/[xo]/i.test(text);
}

/**
 * Whether a line is a title: it has a word, a number or column names, and nothing that could be a board.
 *
 * A spreadsheet **pads** a short line with empty fields, as in `Week 3,,,,,,,,`. If `mayBePadded` is false, such fields
 * could be empty cells, so that line is no title.
 */
export function isTitle(line: string, mayBePadded = true): boolean {
  const isOnlyMarks = /^[-._xo\s,;|"]*$/i.test(line);
  if (isOnlyMarks) return false;

  const text = withoutDecoration(line).toUpperCase();
  const hasWord = (TWO_LETTERS.test(text) || CASELESS_LETTER.test(text)) && !text.includes(FORMULA_ERROR);
  const readsAsTitle = hasWord || isNumbering(text) || areColumnNames(wordsOf(text));
  if (!readsAsTitle) return false;

  const couldBeBoard =
    hasNineSymbols(line.toUpperCase(), mayBePadded) || hasMistypedBoard(text) || listsCellNumbers(text);
  return !couldBeBoard;
}

/**
 * Numbered titles such as `Game 1` and `Game 2` form a **series**, which is named by the word before the number:
 * `GAME`. The series of bare numbers is named ''. Returns null for a title that has no number, or several words before
 * it.
 */
export function seriesOf(title: string): string | null {
  const wordBeforeNumber = /^\P{L}*?(\p{L}*)\P{L}*?\d/u.exec(title.slice(0, 80))?.[1];
  return wordBeforeNumber?.toUpperCase() ?? null;
}

/**
 * Whether three lines, each of which could be skipped alone, could together be the rows of a board. `arePadded` says
 * that they come from a spreadsheet, which fills each line up with empty fields.
 */
export function couldBeRows(lines: string[], arePadded: boolean): boolean {
  // A line can often be read as a row in several ways. Try every combination, and keep those that could be cells.
  let boards: string[][] = [[]];
  for (const line of lines) {
    const rows = possibleRows(line.toUpperCase());
    boards = boards.flatMap((above) => rows.map((row) => [...above, ...row])).filter(couldBeCells);
  }

  return boards.some((symbols) => {
    const written = symbols.filter((symbol) => symbol.trim() !== '');
    const kinds = new Set(written).size;
    // Three sentences that each contain "the" give the rows THE, THE and THE. That is only three kinds of symbol, but
    // it is no board.
    const areRowsEqual = symbols.every((symbol, at) => symbol === symbols[at % 3]);
    const isRepeatedWord = areRowsEqual && kinds === 3 && countMarks(symbols) < 9;
    // Padded text is no board either: in the lines `Week 3,,`, `,,` and `Monday,,`, only the empty field repeats.
    const isPaddedText = arePadded && kinds === written.length;
    return !isRepeatedWord && !isPaddedText;
  });
}

/**
 * Finds the rows that a title has among its words. `Top XOX, then O - O.` has two. A row is three marks, either as one
 * word or as three, and may have the full stop of a sentence after it.
 */
export function rowsInTitle(title: string): string[] {
  // Most titles have no row. This quick test saves splitting them into words.
  const hasThreeMarks = /([-._xo]\W*?){3}/i.test(title);
  if (!hasThreeMarks) return [];
  const words = wordsWithMarks(withoutDecoration(title)).join(' ');
  return words.match(/(?<!\S)[-._xo]( ?)[-._xo]\1[-._xo][.!?]?(?!\S)/gi) ?? [];
}

/** Turns `--- Round 2 ---` into ` Round 2 `. */
function withoutDecoration(line: string): string {
  return /^[-_]+([^-_].{0,200}?[^-_])[-_]+$/.exec(line)?.[1] ?? line;
}

function fieldsOf(line: string): string[] {
  return line.split(SEPARATOR).map((field) => field.replaceAll('"', '').trim());
}

/** Splits a line into words, also at `extraBreaks`. It drops the invisible selector that follows some emoji. */
function splitWords(line: string, extraBreaks: RegExp): string[] {
  return wordsOf(line.replaceAll('\ufe0f', '').replace(extraBreaks, ' '));
}

/** Splits a line into words, and keeps its dashes and dots as marks: `XO-/-X-/O--` has three words. */
function wordsWithMarks(line: string): string[] {
  return splitWords(line, /[/\\:]/g);
}

/** Both ways to split a line into words. A dash or a dot may be a mark, or may stand between marks, as in `c-n-e`. */
function waysToSplit(line: string): string[][] {
  return [wordsWithMarks(line), splitWords(line, /[-./\\:_+=~]/g)];
}

/** Every run of `size` neighbouring items. */
function slidingWindows<T>(items: T[], size: number): T[][] {
  return items.slice(size - 1).map((_, at) => items.slice(at, at + size));
}

function countMarks(symbols: string[]): number {
  return symbols.filter((symbol) => /^[-._XO]$/.test(symbol)).length;
}

/** Whether the symbols are of at most three kinds, or are all marks apart from one or two typos. */
function couldBeCells(symbols: string[]): boolean {
  return new Set(symbols).size <= 3 || countMarks(symbols) >= symbols.length - 2;
}

/** Every way to find three symbols in a line: as neighbouring words, a word's letters, its characters or its fields. */
function possibleRows(line: string): string[][] {
  const fromWords = waysToSplit(line)
    .filter((words) => words.length <= MAX_WORDS_IN_ROW)
    .flatMap((words) => [...slidingWindows(words, 3), ...words.map((word) => [...word])]);
  return [...fromWords, [...line], fieldsOf(line)].filter((row) => row.length === 3);
}

/** Whether the line has nine neighbouring symbols that could be the cells of a board. */
function hasNineSymbols(line: string, mayBePadded: boolean): boolean {
  const boards = waysToSplit(line).flatMap((words) => {
    const wordPerCell = slidingWindows(words, 9);
    const wordPerRow = slidingWindows(words, 3)
      .filter((rows) => rows.every((row) => [...row].length === 3))
      .map((rows) => [...rows.join('')]);
    const wordPerBoard = words.map((word) => [...word]);
    return [...wordPerCell, ...wordPerRow, ...wordPerBoard];
  });
  const fields = fieldsOf(line);
  const fieldPerCell = mayBePadded && isPaddedTitle(fields) ? [] : slidingWindows(fields, 9);
  return [...boards, ...fieldPerCell].some((symbols) => symbols.length === 9 && couldBeCells(symbols));
}

/** Whether the fields are like those of `Week 3,,,,,,,,`: the empty ones are all at the end, and no other repeats. */
function isPaddedTitle(fields: string[]): boolean {
  const beforePadding = fields.slice(0, fields.findLastIndex(Boolean) + 1);
  return !beforePadding.includes('') && new Set(beforePadding).size === beforePadding.length;
}

/**
 * Whether the line has what is left of a board after a typo. That is a run of five or more marks, as in
 * `Game 2: OOOXX,X..`, or a field that holds only one or two pieces.
 */
function hasMistypedBoard(line: string): boolean {
  let run = '';
  for (const word of wordsWithMarks(line)) {
    run = isMostlyMarks(word) ? run + word : '';
    // A run of only dashes or underscores is decoration.
    if (run.length >= 5 && /[XOB.]/.test(run)) return true;
  }
  return fieldsOf(line).some((field) => /^[XO]{1,2}$/.test(field));
}

/** A short word must be all marks. In a word of five or more characters, over two thirds are enough. */
function isMostlyMarks(word: string): boolean {
  // In a long word with a piece, such as `X234O6789`, the digits are the numbers of the empty cells.
  const hasNumberedCells = word.length > 6 && /[XO]/.test(word);
  const marks = countMarks([...(hasNumberedCells ? word.replace(/\d/g, '.') : word)]);
  return word === 'B' || marks === word.length || (word.length >= 5 && 3 * marks > 2 * word.length);
}

/** Whether the line lists three or more cells by number or coordinate, as in `crosses 1,5,9` or `moves b2 a1 c3`. */
function listsCellNumbers(line: string): boolean {
  const lists: string[][] = [[]];
  for (const word of wordsOf(line)) {
    if (/^[A-Z]?\d$/.test(word)) lists.at(-1)?.push(word);
    else lists.push([]);
  }
  return lists.some((list) => list.length >= 3 && !areColumnNames(list));
}

/**
 * Whether the words are three or more names in one of the `COLUMN_ORDERS`. `O1 O2 O3` are moves by O, and do not count.
 */
function areColumnNames(words: string[]): boolean {
  const areDistinct = new Set(words).size === words.length;
  if (words.length < 3 || !areDistinct || /\bO/.test(words.join())) return false;
  const lastCharacters = words.map((word) => word.at(-1)).join('');
  return COLUMN_ORDERS.some((order) => order.startsWith(lastCharacters));
}
