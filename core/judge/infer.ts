/**
 * Infers a file's layout from a sample of its lines, by a vote:
 *
 * 1. A few of the lines each propose every format that they fit.
 * 2. Each format is completed to a layout, from all the lines that fit it.
 * 3. Each layout classifies the whole sample, and the one that reads it best wins.
 *
 * So one mistyped line cannot change the layout. It is outvoted, and the parser then reports it as invalid.
 */
import { BLANK, formatsOf, type LineFormat, NOTATIONS, PACKED, partsOf, SPACES } from '../text/cells.ts';
import { isDrawnLine, isTitle } from '../text/titles.ts';
import { boardOf, EMPTY_CODE, verdictOf } from './code.ts';
import {
  CELL_NUMBERS,
  cellsInLayout,
  classify,
  type FileLayout,
  idPatternOf,
  isCells,
  isGridRow,
  type LineToken,
  TOKEN,
} from './layout.ts';

interface Candidate {
  layout: FileLayout;
  /** The token of each line of the sample, in this layout. */
  tokens: LineToken[];
}

interface Inference {
  /** The layout that reads the sample best. It is undefined if no line of the sample has cells. */
  layout: FileLayout | undefined;
  /** Whether a layout was found, and no line of the sample is invalid in it. */
  fitsEveryLine: boolean;
  /** Whether another layout reads the sample just as well, but gives different results. */
  isAmbiguous: boolean;
}

/** Every character that stands for an empty cell in some layout. */
const ANY_EMPTY_MARK = `.B-_${BLANK}${CELL_NUMBERS}`;

export function inferLayout(lines: string[]): Inference {
  const candidates = proposedFormats(lines)
    .flatMap((format) => completeLayout(format, lines) ?? [])
    .map((layout) => ({ layout, tokens: lines.map((line) => classify(line, layout)) }))
    .filter(({ tokens }) => tokens.some((token) => isCells(token) || token === TOKEN.blankRow));
  const mostVotes = Math.max(...candidates.map(votesFor));
  const winners = candidates.filter((candidate) => votesFor(candidate) === mostVotes);
  const [winner] = winners;
  return {
    layout: winner?.layout,
    fitsEveryLine: winner !== undefined && !winner.tokens.includes(TOKEN.invalid),
    isAmbiguous: new Set(winners.map(resultsOf)).size > 1,
  };
}

/** Each line with a piece counts for a layout, and each invalid line against it. Unusual traits only break a tie. */
function votesFor({ layout, tokens }: Candidate): number {
  const linesWithPieces = tokens.filter((token) => isCells(token) && token !== EMPTY_CODE).length;
  const invalidLines = tokens.filter((token) => token === TOKEN.invalid).length;
  const hasLabelledRows = layout.cellCount === 3 && layout.hasLabels;
  const mixesEmptyMarks = layout.emptyMarks.includes(BLANK) && /[-_\d]/.test(layout.emptyMarks);
  return 4 * (linesWithPieces - invalidLines) - Number(hasLabelledRows) - Number(mixesEmptyMarks);
}

/**
 * A candidate's verdicts, as a string to compare.
 *
 * It is '' if each line is one row, because a tie between such layouts is harmless. One may read `,X,O,` as `.XO` and
 * another as `XO.`, but both fit only if the left or right column of every board is empty. Then only a vertical line
 * can win, and moving it sideways does not change the winner.
 */
function resultsOf({ layout, tokens }: Candidate): string {
  const boards = layout.cellCount === 9 ? tokens.filter(isCells) : [];
  return boards.map((code) => verdictOf(boardOf(code))).join();
}

/**
 * The formats of the first four lines that may have cells, and of up to three more that are spread over the sample. A
 * format that fits most of the file will fit one of those. They are sorted in the order of `NOTATIONS`.
 */
function proposedFormats(lines: string[]): LineFormat[] {
  // `XO. good start` passes for a title, but may be a row with a remark.
  const hasThreeMarks = (line: string): boolean => /(^|\W)[-._xo]{3}/i.test(line);
  const rows = [...new Set(lines)].filter((line) => line !== '' && (!isTitle(line) || hasThreeMarks(line)));
  const proposers = rows.filter((_, at) => at < 4 || at % Math.ceil(rows.length / 4) === 0);

  // Formats that differ only in their number of columns count as one, as `completeLayout` works that number out again.
  const distinct = new Map<string, LineFormat>();
  for (const format of proposers.flatMap((line) => formatsOf(line, `XO${ANY_EMPTY_MARK}`))) {
    distinct.set(JSON.stringify({ ...format, columnCount: null }), format);
  }
  return [...distinct.values()].sort((a, b) => NOTATIONS.indexOf(a.notation) - NOTATIONS.indexOf(b.notation));
}

/** Completes a format to a layout, from the lines that fit it. Returns null if those lines fit it only by chance. */
function completeLayout(format: LineFormat, lines: string[]): FileLayout | null {
  const lenient = { ...format, columnCount: null, emptyMarks: ANY_EMPTY_MARK, idPattern: null, isGrid: false };
  const fitting = lines.filter((line) => cellsInLayout(line, lenient) !== null);
  const parts = fitting.flatMap((line) => partsOf(line, lenient) ?? []);
  const cells = parts.map((each) => each.cells);
  const labels = parts.flatMap((each) => each.labels);
  const emptyMarks = inferEmptyMarks(format, cells);

  // If just one of several lines has a label, and that is one or two characters long, it is a mistyped cell.
  if (parts.length > 1 && labels.length === 1 && labels.join('').length <= 2) return null;
  // In `| X |` the spaces are padding around one cell. They are not the row ` X `.
  if (format.step === PACKED && cells.every((row) => /^ . $/.test(row))) return null;
  if (format.cellCount === 9 && emptyMarks.includes(BLANK) && areRowsOfWideSheet(cells)) return null;

  const columnCounts = parts.map((each) => each.columns.length);
  const wholeBoards = format.cellCount === 9 ? fitting.filter((_, at) => cells[at]?.trim()) : [];
  return {
    ...format,
    columnCount: usualColumnCount(format, columnCounts),
    emptyMarks,
    idPattern: sharedIdPattern(format, wholeBoards),
    isGrid: fitting.some(isGridRow) || hasRowBetweenDrawnLines(lines, { ...lenient, emptyMarks }),
  };
}

/**
 * Works out which characters mean "empty" in this file, from the cells of each line. A dot and a B always do.
 *
 * A dash, an underscore or a blank might instead belong to a drawn line or a gap, so we go by the rows that have a
 * piece, a dot or a B. A file with the row `X-O` writes "empty" as a dash, so its `___` is a drawn line. If all those
 * rows are full, like `XOX`, they tell us nothing, and a dash, an underscore and a blank all stay possible.
 */
function inferEmptyMarks({ notation, cellCount, step }: LineFormat, rows: string[]): string {
  const certainCells = rows.filter((row) => /[XO.B]/.test(row)).join('');
  const seen = [...`.B-_${BLANK}`].filter((mark) => certainCells.includes(mark));

  // Nine dashes among one-line boards are a drawn line, and so is `-|-|-` among rows with bars.
  const hasDrawnLines = certainCells !== '' && (cellCount === 9 || notation.separator === '|');
  const drawsLines = (mark: string): boolean => hasDrawnLines && rows.includes(mark.repeat(cellCount));
  const possible = seen.length > 0 ? seen : [...['-', '_'].filter((mark) => !drawsLines(mark)), BLANK];

  // Splitting at spaces loses blank cells. So `SPACES` rules out the blank if the cells are not packed, or if a row
  // mixes blanks with marks, as `X O` does. A fixed-width notation reads such files.
  const wouldLoseBlanks = step !== PACKED || seen.includes(BLANK);
  // If one-line boards have another mark for an empty cell, a blank among them is a cell that was left out.
  const hasOtherEmptyMark = cellCount === 9 && seen.length > 1;
  const isBlankRuledOut = notation === SPACES ? wouldLoseBlanks : hasOtherEmptyMark;

  const dashes = possible.filter((mark) => mark === '-' || mark === '_').join('');
  const blank = possible.includes(BLANK) && !isBlankRuledOut ? BLANK : '';
  const numbers = /\d/.test(certainCells) ? CELL_NUMBERS : '';
  return `.B${dashes}${blank}${numbers}`;
}

/**
 * Whether what looks like one-line boards is really rows in a spreadsheet nine columns wide. `X,X,X,,,,,,` may be one
 * row and six unused columns, and `X,X,X,,O,O,O,,` the top rows of two boards side by side.
 */
function areRowsOfWideSheet(boards: string[]): boolean {
  const usedColumns = [0, 1, 2, 3, 4, 5, 6, 7, 8].filter((cell) => boards.some((board) => board[cell] !== BLANK));
  const areSideBySide = boards.length >= 3 && usedColumns.join() === '0,1,2,4,5,6';

  // Using at most three neighbouring columns is no proof, since real boards can do that too. So one of the boards must
  // also be empty, or have piece counts that no game reaches.
  const isNarrow = (usedColumns.at(-1) ?? 0) - (usedColumns[0] ?? 0) < 3;
  const count = (board: string, piece: string): number => board.split(piece).length - 1;
  const isUnlikely = (board: string): boolean =>
    board.trim() === '' || Math.abs(count(board, 'X') - count(board, 'O')) > 1;
  return areSideBySide || (isNarrow && boards.some(isUnlikely));
}

/**
 * The commonest number of columns. A single line that differs may be a typo. But if the notation has a separator and
 * several lines differ, this returns null, which accepts any number.
 */
function usualColumnCount({ notation }: LineFormat, counts: number[]): number | null {
  const timesSeen = (count: number): number => counts.filter((each) => each === count).length;
  const commonest = counts.reduce((best, count) => (timesSeen(count) > timesSeen(best) ? count : best), 0);
  const isRagged = notation.separator !== undefined && counts.length - timesSeen(commonest) > 1;
  return isRagged ? null : commonest;
}

/** The pattern of the ids in front of one-line boards, if they all have the same pattern and it has a number. */
function sharedIdPattern(format: LineFormat, lines: string[]): string | null {
  const [pattern = '', ...others] = new Set(lines.map((line) => idPatternOf(line, format)));
  return others.length === 0 && /\d/.test(pattern) ? pattern : null;
}

/** Finds a grid that is drawn without spaces, by a row such as `X|O|X` with `-+-+-` above and below it. */
function hasRowBetweenDrawnLines(lines: string[], layout: FileLayout): boolean {
  const isDrawn = (line = ''): boolean => isDrawnLine(line) && cellsInLayout(line, layout) === null;
  return lines.some((line, at) => line.includes('|') && isDrawn(lines[at - 1]) && isDrawn(lines[at + 1]));
}
