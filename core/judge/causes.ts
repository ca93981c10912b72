/** The messages that say why a file was refused. Nothing here decides whether it is refused. */
import { MAX_LINE_BYTES } from '../limits.ts';
import { BLANK, formatsOf, PACKED, SEPARATOR, wordsOf } from '../text/cells.ts';
import { REPLACEMENT_CHARACTER, SAVE_AS_UTF8 } from '../text/decode.ts';
import { counted, quoted } from '../words.ts';
import { cellsInLayout, describeLayout, type FileLayout, PLAIN_LAYOUT } from './layout.ts';

/** Greek letters, Cyrillic letters and symbols that look like X or O. */
const LOOKALIKE = /[\u03a7\u03c7\u0425\u0445\u039f\u03bf\u041e\u043e×✕✖✗✘❌○◯〇⭕]/u;
const USE_MARKS = 'use X, O, or a dot for an empty cell';
const WRITE_ALIKE = 'write it like them, or start each layout after a blank line';
const ONE_A_LINE = 'write one board or row on a line, and no further column of marks';
const USE_DOTS = 'write a dot in each empty cell';

export const CAUSES = {
  noBoards: 'no boards found: a board is three lines such as XO., with a blank line between boards',
  cutOff: 'a cut-off board: it needs 3 rows. Is a row missing, a blank line inside it, or a row too many above?',
  outOfStep: `the boards are out of step here: a row is missing or doubled, or the gaps vary. To show which, ${USE_DOTS}`,
  twoLayouts: `ambiguous: the cells could start in more than one column; ${USE_DOTS}, or delete the empty columns`,
  gapOrRow: `ambiguous from here on: the empty rows could be gaps between boards, or rows of them; ${USE_DOTS}`,
  gapOrEmpty: `ambiguous: this could be a gap or an empty board; delete it, or ${USE_DOTS}`,
  drawnOrEmpty: `ambiguous: this could be a drawn line or an empty board; delete it, or ${USE_DOTS}`,
  hiddenBoard: `these three lines could be a board; ${USE_MARKS}. If they are titles, start each with #`,
  rowsInTitle: 'this text has three rows in it, which could be a board; remove the words, or start each line with #',
  longTitle: `more than two lines of text between boards, which could be a board; ${USE_MARKS}, or start each line with #`,
  noBoardUnderTitle: 'this title has no board under it, as the others have. Add the board, or start the line with #',
  tallGrid: 'this grid has lines of padding above and below its rows; leave one line for each row',
  longLine: `a line longer than ${MAX_LINE_BYTES / 1024} KiB`,
  openQuote: 'a field starts with a quotation mark that is never closed',
  appendedText: 'plain text has been appended to a file in UTF-16, as >> does; save both as UTF-8, then join them',
};

/** Returns a cause if the top of a file shows that it is JSON or has numbers for cells, and otherwise null. */
export function otherFormatCause(top: string): string | null {
  const isJson = /^\s*(\[\s*[[{"]|\{\s*")/.test(top);
  if (isJson) return 'this is JSON; write each board as three lines such as XO., or as CSV';

  // Programs write cells as 0, 1 and 2, or as 1, 0 and -1.
  const digits = top.match(/(?<![\w.])-?[012]+(?![\w.])/g)?.join('') ?? '';
  // An X or an O counts as a piece unless it is part of a word. A zero beside it may be a mistyped O.
  const hasPieces = /(?<!\p{L})[xo0]*[xo][xo0]*(?!\p{L})/iu.test(top);
  const hasNumbersForCells = digits.length >= 9 && /[12]/.test(digits) && !hasPieces;
  if (!hasNumbersForCells) return null;
  return `the cells are written as numbers, which could stand for either player; ${USE_MARKS}`;
}

/** Gives the likeliest reason why a line is invalid in a layout. */
export function invalidLineCause(line: string, layout: FileLayout): string {
  if (line.includes(REPLACEMENT_CHARACTER)) return `a character that is not UTF-8; ${SAVE_AS_UTF8}`;
  if (/^\s*\[.*\]/.test(line)) return 'brackets round the cells; leave them out, and any quotes';
  // The only invalid line that fits its layout is a name followed by nine blank cells.
  if (cellsInLayout(line, layout) !== null) {
    return `ambiguous: a title or an empty board? Start it with #, or ${USE_DOTS}`;
  }

  const { notation, cellCount, firstColumn, step, hasLabels } = layout;
  const columns = notation.split(line) ?? [line];
  const extraColumns = columns.length - (layout.columnCount ?? firstColumn + cellCount);
  const cellsEnd = firstColumn + (step === PACKED ? 1 : cellCount);
  const cellColumns = hasLabels ? columns.slice(firstColumn, cellsEnd) : columns;
  const words = wordsOf(cellColumns.join(notation.isFixedWidth ? '' : ' '));

  // B is a mark only where the cells are separate words.
  const wrongCharacter = words.join('').match(words.length > 1 ? /[^-._xob]/iu : /[^-._xo]/iu)?.[0];
  // If a column is missing, a label has moved into the place of a cell, and its letters are not what is wrong.
  const hasLabelMoved = hasLabels && extraColumns < 0;
  if (wrongCharacter && !hasLabelMoved) return wrongCharacterCause(wrongCharacter, words);

  if (fitsOtherNotation(line, layout)) {
    return `not laid out like the lines at the top (${describeLayout(layout)}); ${WRITE_ALIKE}`;
  }
  if (step !== PACKED) return wrongCountCause(cellCount + Math.ceil(extraColumns / step), cellCount);

  // If no layout was found, the parser still has `PLAIN_LAYOUT`, which does not split at commas. Count the fields here,
  // so that `X,,O,` is reported as four cells and not as two.
  const countsFields = layout === PLAIN_LAYOUT && words.every((word) => word.length === 1);
  const fields = countsFields ? line.split(SEPARATOR).length : 0;
  return wrongCountCause(Math.max(fields, words.join('').length), cellCount);
}

function wrongCharacterCause(character: string, words: string[]): string {
  if (character === '0') return 'the digit zero where the letter O belongs';
  if (LOOKALIKE.test(character)) return `${quoted(character)} only looks like the letter X or O`;
  // The message quotes a real word such as `None` whole, but only the wrong letter of a row such as `XPO`.
  const word = words.find((each) => each.includes(character)) ?? '';
  const couldBeCells = word.length === 3 || /[xo].*[xo]/i.test(word);
  const culprit = /^\p{L}+$/u.test(word) && !couldBeCells ? word : character;
  return `${quoted(culprit)} is not a mark: ${USE_MARKS}. If this is a title, start it with #`;
}

/**
 * Whether the line fits a notation other than the file's. Fixed-width notations fit many lines by chance, so they count
 * only if the line has a space and the file's cells are packed, as with `X O.` among rows like `XO.`.
 */
function fitsOtherNotation(line: string, layout: FileLayout): boolean {
  const countsFixedWidth = layout.step === PACKED && line.includes(' ');
  return formatsOf(line, `XO.-_B${BLANK}`).some(
    ({ notation }) => notation !== layout.notation && (!notation.isFixedWidth || countsFixedWidth),
  );
}

function wrongCountCause(found: number, expected: number): string {
  if (found === expected || found === 9) {
    return `marks outside the ${expected} cells that a line has here; ${ONE_A_LINE}`;
  }
  if (expected === 3 && found <= 5) {
    return `a ${found < 3 ? 'short' : 'long'} row: ${counted(found, 'cell')} where 3 belong`;
  }
  const hint = found === 10 ? '. If one is the winner, write it as a word' : '';
  return `${counted(found, 'cell')}, where a row has 3 and a board on one line has 9${hint}`;
}
