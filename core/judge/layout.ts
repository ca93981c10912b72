/**
 * A **layout** is how one file writes its boards: the format of its lines (see `text/cells.ts`), and a few facts that
 * only show across many lines. This file is the judge's lexer. Given a layout, `classify` turns each line into a token.
 *
 * `text/titles.ts` defines the lines that may be skipped. Those that stand between two boards are called a **gap**.
 */
import { BLANK, cellsOf, type LineFormat, PACKED, partsOf, SPACES, wordsOf } from '../text/cells.ts';
import { isComment, isDrawnLine, isNumbering, isTitle } from '../text/titles.ts';
import { BOARD_CODES, codeOf } from './code.ts';

export interface FileLayout extends LineFormat {
  /** Every character that may stand for an empty cell, in upper case. */
  emptyMarks: string;
  /** If every one-line board starts with an id such as `Game 7`, their shared pattern: `GAME 1`. See `idPatternOf`. */
  idPattern: string | null;
  /**
   * Whether the boards are drawn as grids. Nobody draws bars in a gap, so in such a file `  |   |  ` is always a row.
   */
  isGrid: boolean;
}

/** The layout that the programming exercise uses: three lines such as `XO.` for each board. */
export const PLAIN_LAYOUT: FileLayout = {
  notation: SPACES,
  cellCount: 3,
  firstColumn: 0,
  step: PACKED,
  columnCount: 1,
  hasLabels: false,
  emptyMarks: '.',
  idPattern: null,
  isGrid: false,
};

/** In a drawn grid, an empty cell may show its own number. */
export const CELL_NUMBERS = '123456789';

/**
 * The token of a line of cells is the code of those cells (see `code.ts`). Any other line has one of the values in
 * `TOKEN`, which are greater than every code. Tokens are plain numbers because a file can have millions of lines.
 */
export type LineToken = number;
export const TOKEN = {
  /** A line such as `,,` or `---`, which may be three empty cells or may separate two boards. See `blank-rows/`. */
  blankRow: BOARD_CODES,
  /** A line that has nothing on it, or only spaces and separators that cannot be cells in this layout. */
  blankLine: BOARD_CODES + 1,
  drawnLine: BOARD_CODES + 2,
  comment: BOARD_CODES + 3,
  title: BOARD_CODES + 4,
  /** A line that neither fits the layout nor may be skipped. */
  invalid: BOARD_CODES + 5,
} as const;

export interface FileLine {
  number: number;
  /** The line after `normalise`. */
  text: string;
  token: LineToken;
}

/** Whether a token is a code. It is the code of a row, or of a whole board if the layout has one board a line. */
export const isCells = (token: LineToken): boolean => token < BOARD_CODES;
export const isTitleOrComment = (token: LineToken): boolean => token === TOKEN.title || token === TOKEN.comment;

/** Whether a line looks like a row of a drawn grid, such as `X | O | X`. */
export function isGridRow(line: string): boolean {
  return line.includes('|') && line.includes(' ');
}

/** Whether the file leaves its empty cells blank, and uses neither dashes, underscores nor numbers for them. */
export function hasBlankCells({ emptyMarks }: FileLayout): boolean {
  return emptyMarks.includes(BLANK) && !/[-_\d]/.test(emptyMarks);
}

export function classify(line: string, layout: FileLayout): LineToken {
  if (line === '') return TOKEN.blankLine;
  const hasId = layout.idPattern !== null && idPatternOf(line, layout) === layout.idPattern;

  // `#7,x,o,…` starts like a comment, but its first column may be a label. `# 7,x,o,…`, with a space, is commented out.
  const mayStartWithLabel = layout.firstColumn > 0 && /^\S\S/.test(line) && (hasId || layout.idPattern === null);
  if (!mayStartWithLabel && isComment(line)) return TOKEN.comment;

  const cells = cellsInLayout(line, layout);
  if (cells !== null) return classifyCells(line, cells, layout, hasId);
  if (isComment(line)) return TOKEN.comment;
  if (isDrawnLine(line)) return isMistypedRow(line, layout) ? TOKEN.invalid : TOKEN.drawnLine;
  if (wordsOf(line).length === 0) {
    return isGridRow(line) || isMistypedRow(line, layout) ? TOKEN.invalid : TOKEN.blankLine;
  }

  // An id such as `Game 7,` with no cells after it has lost its board. A bare number may be a count of the boards.
  const hasLostBoard = hasId && !/^\s*\d+\s*$/.test(line);
  if (hasLostBoard) return TOKEN.invalid;
  const mayBePadded = layout.notation.separator !== undefined;
  return isTitle(line, mayBePadded) && !isMistypedRow(line, layout) ? TOKEN.title : TOKEN.invalid;
}

/** Classifies a line that fits the layout. If all its cells are empty, it may not be meant as cells at all. */
function classifyCells(line: string, cells: string, layout: FileLayout, hasId: boolean): LineToken {
  if (layout.isGrid) return codeOf(cells);
  if (layout.cellCount === 3) return /^( +|-+|_+)$/.test(cells) ? TOKEN.blankRow : codeOf(cells);
  if (cells.trim() !== '' || !layout.notation.separator) return codeOf(cells);

  // The line has nine blank fields. It may be an empty board, an unused row of a spreadsheet, or a title with padding.
  if (!layout.hasLabels) return TOKEN.blankRow;
  const { labels = [], columns = [] } = partsOf(line, layout) ?? {};
  if (labels.length === 0) return TOKEN.blankLine;
  const couldBeTitle = labels.length === 1 && columns[0]?.trim() !== '' && !hasId;
  if (!couldBeTitle) return codeOf(cells);
  // If the boards have ids, `Week 2,,,,,,,,,` is a title. If they have names, it could be an empty board of that name.
  return layout.idPattern === null ? TOKEN.invalid : TOKEN.title;
}

/** The text before a line's cells, with each number replaced by 1. `Game 7,…` and `game 12,…` both give `GAME 1`. */
export function idPatternOf(line: string, { notation, firstColumn }: LineFormat): string {
  const columns = (notation.split(line) ?? [line]).slice(0, firstColumn);
  return wordsOf(columns.join()).join(' ').toUpperCase().replace(/\d+/g, '1');
}

/** Returns a line's cells, or null if the line does not fit the layout. */
export function cellsInLayout(line: string, layout: FileLayout): string | null {
  const cells = cellsOf(line, layout, `XO${layout.emptyMarks}`);
  if (cells === null || !/\d/.test(cells)) return cells;

  // A digit is an empty cell only in a row with bars, such as `O | O | 6`. It must also suit its column: 1, 4 or 7 on
  // the left, 2, 5 or 8 in the middle, and 3, 6 or 9 on the right.
  const { cellCount, step, notation } = layout;
  const isRowWithBars = cellCount === 3 && step === 1 && !notation.isFixedWidth && line.includes('|');
  const suitsColumn = (cell: string, column: number): boolean =>
    !CELL_NUMBERS.includes(cell) || (Number(cell) - 1) % 3 === column;
  return isRowWithBars && [...cells].every(suitsColumn) ? cells : null;
}

/** Whether a line that would otherwise be skipped is a row of this layout with a wrong, lost or extra cell. */
function isMistypedRow(line: string, layout: FileLayout): boolean {
  const { notation, emptyMarks, cellCount } = layout;
  const written = wordsOf(line).join('');

  // `,` is the blank row `,,` with a cell lost.
  if (written === '') {
    const columnCount = notation.split(line)?.length ?? 0;
    return emptyMarks.includes(BLANK) && layout.step !== PACKED && columnCount + 1 === layout.columnCount;
  }
  // Where a dash is an empty cell, `--` and `----` are `---` with a cell lost or doubled.
  if (isDrawnLine(line)) {
    return [...written].every((mark) => emptyMarks.includes(mark)) && Math.abs(written.length - cellCount) === 1;
  }
  // `XPO` is a row with one wrong cell. `Box` is too, but a capitalised word or a number is taken for a title.
  const isCapitalisedWord = /^[A-Z][a-z]+$/.test(line);
  if (isCapitalisedWord || (isNumbering(line) && /^[1-9]/.test(written))) return false;
  const cells = [...(partsOf(line, layout)?.cells ?? '')];
  const wrongCells = cells.filter((cell) => !`XO${emptyMarks}`.includes(cell)).length;
  return wrongCells > 0 && wrongCells <= cellCount / 3;
}

/** Describes a layout for the summary, such as `one board a line, cells between commas from column 2`. */
export function describeLayout(layout: FileLayout): string {
  const { notation, cellCount, firstColumn, step } = layout;
  const parts = [cellCount === 3 ? 'three rows a board' : 'one board a line'];
  const column = firstColumn > 0 && !notation.isFixedWidth ? `column ${firstColumn + 1}` : '';
  if (step !== PACKED) parts.push(`cells ${notation.name}${column && ` from ${column}`}`);
  else if (column) parts.push(`in ${column}`);
  if (hasBlankCells(layout)) parts.push('blank for empty');
  return parts.join(', ');
}
