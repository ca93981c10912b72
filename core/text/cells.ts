/**
 * Finds the cells on one line of text. Board files and saved games are read with this, and profiles share its
 * notations.
 *
 * Take the line `7,x,o,b,b,x,b,o,b,x,won`:
 *
 * - Its **notation** is the way to split it into columns: here, at commas.
 * - Its **format** adds where the cells are: there are nine, from the second column on.
 * - A **mark** is what a cell holds. It is a **piece**, X or O, or a sign for an empty cell, such as `b` or `.`.
 * - A **label** is text in any other column: here, `7` and `won`.
 */

/** One way to split a line into columns. */
export interface Notation {
  /** How the summary describes the notation. It follows the word "cells", as in "cells between commas". */
  name: string;
  /** Returns the line's columns, or null if the line is not written in this notation. */
  split(line: string): string[] | null;
  /** The values of `LineFormat.step` to try with this notation. */
  steps: number[];
  /** Whether each character is a column of its own, so that a space can be a cell. */
  isFixedWidth?: true;
  /** The character between two columns, if there is one. */
  separator?: string;
}

/** The `step` of a format in which all the cells share one column, as in `XO.`. */
export const PACKED = 0;
/** Stands for a cell in which a space, or nothing at all, is written. */
export const BLANK = ' ';

function unquote(value: string): string {
  return /^\s*"(.*)"\s*$/.exec(value)?.[1]?.replaceAll('""', '"') ?? value;
}

function splitAtSpaces(line: string): string[] {
  return unquote(line).split(/\s+/).filter(Boolean);
}

/** A notation like CSV: a field in double quotes may contain the separator. A line needs at least two fields. */
function between(name: string, separator: string): Notation {
  const field = new RegExp(`((?:"[^"]*"|[^${separator}])*)[${separator}]`, 'g');
  const split = (line: string): string[] | null => {
    const values = Array.from((line + separator).matchAll(field), ([, value = '']) => unquote(value));
    return values.length > 1 ? values : null;
  };
  return { name: `between ${name}`, split, steps: [1, PACKED], separator };
}

const BARS = between('bars', '|');
export const SPACES: Notation = { name: 'between spaces', split: splitAtSpaces, steps: [PACKED, 1] };

/** Splits a row such as `| X | O |   |`. */
function splitBoxedRow(line: string): string[] | null {
  const inside = /^\s*\|(.*)\|\s*$/.exec(line)?.[1] ?? '';
  return BARS.split(inside);
}

/** Splits a row such as `| X O _ |`, which has a bar at each end and none between the cells. */
function splitFramedRow(line: string): string[] {
  const inside = /^\s*\|([^|]*)\|\s*$/.exec(line)?.[1] ?? '';
  return [...inside];
}

/** Splits a row such as `X O.`. It has exactly three visible characters, so its spaces do not matter. */
function splitUnevenRow(line: string): string[] | null {
  const visible = splitAtSpaces(line).join('');
  return visible.length === 3 ? visible.split('') : null;
}

/**
 * To read another way of writing cells, add an entry. If two notations read a file equally well, the earlier is used.
 *
 * A new separator also changes how titles are split into fields, in every file. With a colon, the title `Winner: X`
 * would be refused, because a field that holds only `X` looks like a mistyped row (see `hasMistypedBoard`).
 */
export const NOTATIONS: Notation[] = [
  SPACES,
  between('commas', ','),
  between('semicolons', ';'),
  between('tabs', '\t'),
  { name: 'in a box', split: splitBoxedRow, steps: [1, PACKED] },
  BARS,
  { name: 'in a frame', split: splitFramedRow, steps: [2, 1, 3], isFixedWidth: true },
  { name: 'in fixed places', split: (line) => [...unquote(line)], steps: [1, 2, 3, 4], isFixedWidth: true },
  { name: 'spaced unevenly', split: splitUnevenRow, steps: [1], isFixedWidth: true },
];

/** Matches the separator of any notation. */
export const SEPARATOR = new RegExp(`[${NOTATIONS.map(({ separator = '' }) => separator).join('')}]`);
const WORD_BREAK = new RegExp(`${SEPARATOR.source}|[\\s[\\](){}]`);

/** Splits a line at spaces, separators and brackets, and drops its quotes: `["X", "O"]` has the words X and O. */
export function wordsOf(line: string): string[] {
  return line.replace(/["']/g, '').split(WORD_BREAK).filter(Boolean);
}

/** Where the cells are on a line. */
export interface LineFormat {
  notation: Notation;
  /** A line holds one row of a board, or a whole board. */
  cellCount: 3 | 9;
  /** The column of the first cell, counted from 0. */
  firstColumn: number;
  /** The distance in columns from one cell to the next, or `PACKED`. */
  step: number;
  /** How many columns a line must have, or null if any number is accepted. */
  columnCount: number | null;
  /** Whether the other columns hold labels. If not, they are blank. */
  hasLabels: boolean;
}

interface LineParts {
  /** One character for each cell. They have not been checked to be marks. */
  cells: string;
  labels: string[];
  columns: string[];
}

/**
 * Splits a line into its cells and labels, in upper case. An empty column, as in `X,,O`, gives a `BLANK` cell. Returns
 * null if a cell is missing or has more than one character.
 */
export function partsOf(line: string, { notation, cellCount, firstColumn, step }: LineFormat): LineParts | null {
  // A line such as `X O`, with exactly one character for each cell, must not be split at its spaces.
  const isOnlyCells = notation === SPACES && step === PACKED && line.length === cellCount;
  const columns = isOnlyCells ? [line.toUpperCase()] : (notation.split(line.toUpperCase()) ?? []);
  const lastColumn = firstColumn + (cellCount - 1) * step;
  if (firstColumn < 0 || lastColumn >= columns.length) return null;

  const parts: LineParts = { cells: '', labels: [], columns };
  for (const [at, column] of columns.entries()) {
    const value = column.trim();
    const holdsCells = at >= firstColumn && at <= lastColumn && (step === PACKED || (at - firstColumn) % step === 0);
    if (!holdsCells) {
      if (value) parts.labels.push(value);
    } else if (step !== PACKED) {
      if (value.length > 1) return null;
      parts.cells += value || BLANK;
    } else if (column.length === cellCount) {
      // The column is exactly as wide as the cells, so a space in it is an empty cell, as in `XO ,won`.
      parts.cells = column;
    } else if (!value.includes(BLANK)) {
      parts.cells = value;
    }
  }
  return parts.cells.length === cellCount ? parts : null;
}

/**
 * Returns a line's cells, or null if the line does not fit the format. `marks` lists, in upper case, every character
 * that a cell may hold.
 *
 * A line with a lost or doubled cell must not fit, because its other cells have moved. Such a typo shows in one of two
 * ways: it pushes a mark into the labels, or it changes the number of columns.
 */
export function cellsOf(line: string, format: LineFormat, marks: string): string | null {
  const parts = partsOf(line, format);
  if (!parts) return null;
  // B means "blank" only where the cells stand apart, as in `X,B,O` or `X B O`. Elsewhere it is a letter, as in "Box".
  const isMark = (cell: string): boolean => marks.includes(cell) && (cell !== 'B' || hasSeparatedCells(format));
  const fits = [...parts.cells].every(isMark) && labelsFit(parts, format, marks) && columnsFit(parts, format, marks);
  return fits ? parts.cells : null;
}

function hasSeparatedCells({ step, notation }: LineFormat): boolean {
  return step !== PACKED && !notation.isFixedWidth;
}

/** The labels that could be cells which a typo has pushed aside: single characters other than digits. */
function possibleStrayCells({ cells, labels }: LineParts, format: LineFormat): string[] {
  const canCellsShift = hasSeparatedCells(format) || cells.includes(BLANK);
  return canCellsShift ? labels.filter((label) => /^\D$/.test(label)) : [];
}

/** Whether a label is itself a row, such as `XO.`, or starts with most of a board. Dashes alone are decoration. */
function isRowOrBoard(label: string): boolean {
  return /^([-._XO]{3}$|[-._XO]{8})/.test(label) && /[XO.]/.test(label);
}

function labelsFit(parts: LineParts, format: LineFormat, marks: string): boolean {
  const { cells, labels } = parts;
  if (labels.length === 0) return true;
  if (labels.some(isRowOrBoard)) return false;
  if (!format.hasLabels) {
    // One line of a file without labels may still have a remark, as in `XO. check this`, if its cells are beyond doubt.
    const areCellsClear = /[XO]/.test(cells) && !cells.includes(BLANK);
    if (!areCellsClear || labels.some((label) => label.length <= 2)) return false;
  }
  // Rows may be named A, B and C, so a B in front of the cells is not a stray empty cell.
  const isRowName = (label: string, at: number): boolean => label === 'B' && at === 0 && format.firstColumn > 0;
  return possibleStrayCells(parts, format).every((label, at) => !marks.includes(label) || isRowName(label, at));
}

/** Whether the line has the usual number of columns, or differs from it in a way that no typo in the cells explains. */
function columnsFit(parts: LineParts, format: LineFormat, marks: string): boolean {
  const { cells, labels, columns } = parts;
  const extraColumns = columns.length - (format.columnCount ?? columns.length);
  if (extraColumns === 0) return true;

  // If every cell has a visible mark, a doubled cell would show as a stray one.
  const canCellsBeBlank = format.notation !== SPACES && marks.includes(BLANK);
  if (!canCellsBeBlank) return possibleStrayCells(parts, format).length === 0;

  // Blank cells can hide a typo. `X,X,,` may be `X,,` with its X doubled, and `,X,,` may be `X,,` after an extra comma.
  const mayHaveLostCell = extraColumns < 0 && cells.includes(BLANK);
  const mayHaveExtraCell = extraColumns === 1 && ['XX', 'OO', ' X', ' O'].some((pair) => cells.includes(pair));
  return !mayHaveLostCell && !mayHaveExtraCell && hasSeparatedCells(format) && labels.length === 0;
}

/** Returns every format that a line fits. `,X,O,` fits two with commas, as its cells may start in either column. */
export function formatsOf(line: string, marks: string): LineFormat[] {
  const formats: LineFormat[] = [];
  for (const notation of NOTATIONS) {
    const values = notation.split(line.toUpperCase())?.map((column) => column.trim());
    if (!values) continue;
    const known = columnThatHoldsCells(values, marks);
    for (const step of notation.steps) {
      for (const cellCount of [3, 9] as const) {
        // Column `known` holds a cell, but we do not know which. Try it as each one, from the last to the first.
        for (let firstColumn = known - (cellCount - 1) * step; firstColumn <= known; firstColumn += step || 1) {
          const format = { notation, cellCount, firstColumn, step, columnCount: values.length, hasLabels: false };
          format.hasLabels = (partsOf(line, format)?.labels.length ?? 0) > 0;
          // A fixed-width format may not have labels, or it would fit any line that has three marks somewhere in it.
          if (format.hasLabels && notation.isFixedWidth) continue;
          if (cellsOf(line, format, marks)) formats.push(format);
        }
      }
    }
  }
  return formats;
}

/**
 * Finds a column that must hold cells: the first that has only marks in it. Digits do not count, as they may be an id.
 * If there is no such column, it takes the first that is not blank.
 */
function columnThatHoldsCells(values: string[], marks: string): number {
  const isMarks = (value: string): boolean => /^\D+$/.test(value) && [...value].every((each) => marks.includes(each));
  const marked = values.findIndex(isMarks);
  return marked >= 0 ? marked : Math.max(values.findIndex(Boolean), 0);
}
