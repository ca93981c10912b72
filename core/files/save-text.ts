/**
 * Finds the letter and the nine cells in the text of a saved game (`save.ts` shows the format). The file may have been
 * typed by hand or saved from a spreadsheet, so its rows may be in any notation, its letter may be missing, and it may
 * have titles. A **blank row** is a line such as `,,`, which may be three empty cells or a spreadsheet's padding.
 */
import { Refusal } from '../errors.ts';
import { type Board, EMPTY, toBoard } from '../rules/grid.ts';
import { BLANK, cellsOf, formatsOf, type LineFormat, SEPARATOR, wordsOf } from '../text/cells.ts';
import { REPLACEMENT_CHARACTER, SAVE_AS_UTF8 } from '../text/decode.ts';
import { isComment, isDrawnLine, isTitle } from '../text/titles.ts';
import { counted } from '../words.ts';
import { type TextLine, textLines, unreadable } from './text-file.ts';

/** The digits are the pieces of Numerical TicTacToe. */
const MARKS = `XO0123456789.-_B${BLANK}`;

interface SaveText {
  /** The letter of the side that moved last: X, O or E. It is null if the file has none. */
  letter: string | null;
  board: Board;
  /** A warning for the player, if there is one. */
  notice: string | null;
}

export function readSaveText(text: string): SaveText {
  const lines = textLines(text).map(withWholeNumbers).filter(isPartOfGame);
  const top = lines.find((line) => !isBlankRow(line));
  const letter = top ? letterOf(top) : null;
  if (!top || letter === null) return { letter: null, ...readPaddedBoard(lines) };

  const below = lines.slice(lines.indexOf(top) + 1);
  if (formatsIn(top).length > 0) {
    // A spreadsheet pads the letter to `X,,`, which is also a valid row. It is the letter only if three more rows
    // follow.
    return below.length >= 3 ? { letter, ...readPaddedBoard(below) } : { letter: null, ...readPaddedBoard(lines) };
  }
  const isJavaFormat = below.slice(0, 3).every((line) => line.text.split(',').length === 3);
  return { letter, ...(isJavaFormat ? readJavaBoard(below) : readPaddedBoard(below)) };
}

/** The Java program does not truncate a file that it saves over, so the end of an older game may follow the board. */
function readJavaBoard(lines: TextLine[]): Omit<SaveText, 'letter'> {
  const { board, rest } = readBoard(lines);
  const [leftover] = rest;
  const notice = leftover ? `The game ends before line ${leftover.number}. What follows it was ignored.` : null;
  return { board, notice };
}

/** Reads a board that may have blank rows above and below it, and nothing else. */
function readPaddedBoard(lines: TextLine[]): Omit<SaveText, 'letter'> {
  // Blank rows at the top belong to the board, unless its last written row would then be lower than the third.
  const firstWritten = lines.findIndex((line) => !isBlankRow(line));
  const lastWritten = lines.findLastIndex((line) => !isBlankRow(line));
  const paddingAbove = Math.max(Math.min(lastWritten - 2, firstWritten), 0);
  const { board, rest } = readBoard(lines.slice(paddingAbove));
  const extraRow = rest.find((line) => !isBlankRow(line));
  if (extraRow) throw unreadable(extraRow, 'a saved game has 3 rows, and this is a fourth');

  // If there are rows to spare, an empty top row may have been padding, and the pieces may belong a row higher.
  const hasPiecesUnderEmptyRow = board.startsWith(EMPTY.repeat(3)) && board !== EMPTY.repeat(9);
  const isInDoubt = paddingAbove > 0 || (lines.length > 3 && hasPiecesUnderEmptyRow);
  const notice = isInDoubt ? 'The file has extra empty rows; check that the pieces are where you left them.' : null;
  return { board, notice };
}

/** Reads a board from the first three lines, or from the first line alone, and returns the lines after it as well. */
function readBoard(lines: TextLine[]): { board: Board; rest: TextLine[] } {
  const [first] = lines;
  if (!first) {
    throw new Refusal('unreadable', 'The file has no board: a saved game is a letter, then 3 rows such as X,,O.');
  }
  const rows = lines.slice(0, 3);
  for (const format of rows.flatMap(formatsIn)) {
    const height = 9 / format.cellCount;
    // A blank row with nine columns is part of a wide spreadsheet. It is not an empty board on one line.
    if (height === 1 && isBlankRow(first)) continue;
    const cells = rows.slice(0, height).flatMap(({ text }) => [...(cellsOf(text, format, MARKS) ?? '')]);
    if (cells.length === 9) return { board: toBoard(cells.join('')), rest: lines.slice(height) };
  }

  // No format fits. What remains is to find the line to blame.
  const invalid = rows.find((line) => formatsIn(line).length === 0);
  if (invalid) throw unreadable(invalid, invalidRowCause(invalid.text));
  if (rows.length < 3) throw unreadable(first, `a cut-off board: ${counted(rows.length, 'row')} where 3 belong`);
  const shareFormat = ([one, other]: TextLine[]): boolean =>
    one !== undefined && formatsIn(one).some((format) => cellsOf(other?.text ?? '', format, MARKS) !== null);
  const oddOneOut = rows.find((_, at) => shareFormat(rows.toSpliced(at, 1)));
  throw unreadable(oddOneOut ?? first, 'the 3 rows must have 3 cells each, laid out alike');
}

function invalidRowCause(text: string): string {
  if (text.includes(REPLACEMENT_CHARACTER)) return `a character that is not UTF-8; ${SAVE_AS_UTF8}`;
  const areAllMarks = wordsOf(text.toUpperCase()).every((word) => word.length === 1 && MARKS.includes(word));
  return areAllMarks ? 'a row must have 3 cells' : 'a cell must be X, O, one digit, or empty';
}

/** The formats without labels that a line fits. Rows come first, as `X,O,X,,,,,,` is more likely a row than a board. */
function formatsIn({ text }: TextLine): LineFormat[] {
  const formats = formatsOf(text, MARKS).filter(({ hasLabels }) => !hasLabels);
  return formats.sort((a, b) => a.cellCount - b.cellCount);
}

/** Turns `7.0` into `7`. Data tools such as pandas write digits like that in a column that has empty cells. */
function withWholeNumbers(line: TextLine): TextLine {
  return SEPARATOR.test(line.text) ? { ...line, text: line.text.replace(/\b(\d)\.0\b/g, '$1') } : line;
}

function isBlankRow({ text }: TextLine): boolean {
  return wordsOf(text).length === 0;
}

/** If the line only names a side, in its first column, returns that side's letter. A zero is taken for the letter O. */
function letterOf({ text }: TextLine): string | null {
  const written = wordsOf(text.toUpperCase()).join(' ');
  const isFirstColumnEmpty = SEPARATOR.test(text.trim().charAt(0));
  if (isFirstColumnEmpty || !/^([XOE0]|ODD|EVEN)$/.test(written)) return null;
  return written === '0' ? 'O' : written.charAt(0);
}

/** Whether a line is meant as the letter or as a row, even a faulty one. Comments, drawn lines and titles are not. */
function isPartOfGame(line: TextLine, index: number, lines: TextLine[]): boolean {
  const { text } = line;
  if (isComment(text)) return false;

  // Three or more spaces are a row of empty cells, but only in a file whose rows have no visible separators.
  const isOnlySpaces = text.trim() === '' && !text.includes('\t');
  if (isOnlySpaces) return text.length >= 3 && !lines.some(isRowWithVisibleSeparators);

  // `---` is an empty row, but nine dashes are a drawn line and not an empty board.
  const fitsFormat = formatsIn(line).some(({ cellCount }) => cellCount === 3 || !isDrawnLine(text));
  if (letterOf(line) || fitsFormat) return true;
  const isColumnHeader = /^a b c$/i.test(wordsOf(text).join(' '));
  if (isDrawnLine(text) || isColumnHeader) return false;

  // In the three lines under the letter, a line with three fields is a row, even if it has words in it.
  const isUnderLetter = lines.slice(Math.max(index - 3, 0), index).some(letterOf);
  if (isUnderLetter && text.split(SEPARATOR).length >= 3) return true;
  const isTooShortForTitle = wordsOf(text).join('').length < 3;
  return isTooShortForTitle || !isTitle(text);
}

function isRowWithVisibleSeparators(line: TextLine): boolean {
  return SEPARATOR.test(line.text.replaceAll('\t', '')) && formatsIn(line).length > 0;
}
