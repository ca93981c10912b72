/**
 * A gap is all the lines between two boards, or above the first, or below the last. Each of those lines could be
 * skipped on its own. This file checks each gap as a whole, for two dangers that would shift the results:
 *
 * - The gap hides a board. The lines `ccn`, `nce` and `eec` each pass for a title, but could be three rows,
 *   with c for cross, n for nought and e for empty.
 * - A board is missing from it. If `Game 2` is followed at once by `Game 3`, board 2 has been lost. The same goes for
 *   a file that starts with the count `10` and has nine boards.
 */
import { wordsOf } from '../text/cells.ts';
import { couldBeRows, rowsInTitle, seriesOf } from '../text/titles.ts';
import { counted, grouped } from '../words.ts';
import { CAUSES } from './causes.ts';
import type { Findings } from './findings.ts';
import { type FileLayout, type FileLine, isTitleOrComment, type LineToken, TOKEN } from './layout.ts';

/** The most lines of title between two boards. Three could be a board's rows, in words that we do not recognise. */
const MAX_TITLE_LINES = 2;
/** The text above the first board may be of any length, so only its last lines are remembered. */
const MAX_REMEMBERED_TITLES = 20;

interface Title extends FileLine {
  /** See `seriesOf`. Titles are **alike** if they have the same series, or if neither has one, as with two names. */
  series: string | null;
  /** The rows that are written inside this title, such as `XOX` in `Top row XOX`. */
  rows: string[];
}

/** A bare number above the first board, which may say how many boards follow. */
interface DeclaredCount {
  line: number;
  value: number;
  /** How many boards came before the next bare number, which may be the count of a second file joined to the first. */
  boardsBeforeNextNumber?: number;
}

export class GapChecker {
  /** The titles in the gap that is being read. */
  #titles: Title[] = [];
  /** The titles above the latest board, and those above the first board. */
  #previousTitles: Title[] = [];
  #firstTitles: Title[] = [];
  /** The fewest titles that any board so far has had above it. */
  #fewestTitles = Infinity;
  #declaredCount: DeclaredCount | undefined;

  /** The token of the gap's latest line. It is undefined while the gap has none. */
  #lastToken: LineToken | undefined;
  /** The gap's last three lines that could be rows of a hidden board, and whether a spreadsheet has padded them. */
  #possibleRows: FileLine[] = [];
  #arePadded = false;
  /** A line of nine blank fields among one-line boards. It is ambiguous if a board follows, and otherwise padding. */
  #possibleEmptyBoard: FileLine | undefined;

  constructor(private readonly findings: Findings) {}

  get #boardsSoFar(): number {
    return this.findings.summary.boards;
  }

  /**
   * Whether there have been several boards, each with a title. Only then must a title without a number, such as a name,
   * have a board under it.
   */
  get #isEveryBoardTitled(): boolean {
    return this.#boardsSoFar > 1 && this.#fewestTitles > 0;
  }

  add(line: FileLine, layout: FileLayout): void {
    const { token, text } = line;
    const tokenAbove = this.#lastToken;
    this.#lastToken = token;
    if (text === '') return;
    if (token === TOKEN.drawnLine || isTitleOrComment(token)) this.findings.addSkippedLine(line.number);
    if (token === TOKEN.comment) return;
    if (token === TOKEN.title) this.#addTitle(line);
    if (token === TOKEN.blankRow) this.#possibleEmptyBoard ??= line;

    if (token === TOKEN.drawnLine) {
      const strokes = wordsOf(text).join('');
      // Among one-line boards, `---------` could be an empty board, unless it underlines a heading.
      const isNineOfOneKind = /^(.)\1{8}$/.test(strokes);
      const isUnderline = tokenAbove !== undefined && isTitleOrComment(tokenAbove);
      if (layout.cellCount === 9 && isNineOfOneKind && !isUnderline) this.#refuse(line, CAUSES.drawnOrEmpty);
      // A line of more than three strokes is no row. Pass over it, so that it cannot split the rows of a hidden grid.
      if (strokes.length > 3) return;
    }

    if (this.#possibleRows.length === 0) {
      // Empty fields are padding only if a spreadsheet wrote them. A spreadsheet writes no blank lines, so the empty
      // fields after a blank line may be real cells.
      const isAfterBlankLine = tokenAbove === TOKEN.blankLine && this.#boardsSoFar > 0;
      this.#arePadded = layout.notation.separator !== undefined && !isAfterBlankLine;
    }
    this.#checkForHiddenBoard(line);
  }

  /** Checks the gap that has just been read. Call it at the first row of each board. */
  endGap(): void {
    const titles = this.#titles;
    if (this.#possibleEmptyBoard) this.#refuse(this.#possibleEmptyBoard, CAUSES.gapOrEmpty);
    if (this.#boardsSoFar === 0) {
      // A bare number is taken for the first board's title only if that board has no other.
      this.#firstTitles = titles.filter(({ number }) => number !== this.#declaredCount?.line || titles.length === 1);
    } else if (titles.length > 0) {
      this.#checkTitlesBetweenBoards(titles);
    }
    this.#fewestTitles = Math.min(this.#fewestTitles, titles.length);
    this.#previousTitles = titles;
    this.#titles = [];
    this.#possibleRows = [];
    this.#lastToken = undefined;
  }

  /** Checks the gap below the last board. Call it at the end of the file. */
  end(): void {
    if (this.#possibleEmptyBoard) this.findings.addSkippedLine(this.#possibleEmptyBoard.number);
    const withoutBoard = this.#titles.find((title) => this.#needsBoard(title));
    if (withoutBoard) this.#refuse(withoutBoard, CAUSES.noBoardUnderTitle);
    if (this.#declaredCount && this.#boardsSoFar > 0 && !this.findings.isRefused) this.#checkCount(this.#declaredCount);
  }

  #addTitle(line: FileLine): void {
    const isAboveFirstBoard = this.#boardsSoFar === 0;
    const bareNumber = /^[\s"]*(\d+)[\s",;]*$/.exec(line.text)?.[1];
    if (bareNumber && isAboveFirstBoard) this.#declaredCount ??= { line: line.number, value: Number(bareNumber) };
    else if (bareNumber && this.#declaredCount) this.#declaredCount.boardsBeforeNextNumber ??= this.#boardsSoFar;

    // Blank rows above a spreadsheet's header are only a margin.
    if (isAboveFirstBoard) this.#possibleEmptyBoard = undefined;
    this.#titles.push({ ...line, series: seriesOf(line.text), rows: rowsInTitle(line.text) });
    if (this.#titles.length > MAX_REMEMBERED_TITLES) this.#titles.shift();
    this.#checkForBoardInProse();
  }

  /** Refuses a board that is written inside one or two lines of text, such as `Top XOX, middle OXO, bottom XOX`. */
  #checkForBoardInProse(): void {
    const titles = this.#titles.slice(-MAX_TITLE_LINES).filter(({ rows }) => rows.length > 0);
    const rows = titles.flatMap((title) => title.rows);
    const [first] = titles;
    // Rows without a piece are more likely ellipses or dashes.
    if (!first || rows.length < 3 || !/[xo]/i.test(rows.join())) return;
    this.#refuse(first, CAUSES.rowsInTitle);
    // The same rows must not be reported again along with the next line.
    for (const title of titles) title.rows = [];
  }

  #checkForHiddenBoard(line: FileLine): void {
    this.#possibleRows = [...this.#possibleRows.slice(-2), line];
    const texts = this.#possibleRows.map(({ text }) => text);
    const [first] = this.#possibleRows;
    if (first && texts.length === 3 && couldBeRows(texts, this.#arePadded)) this.#refuse(first, CAUSES.hiddenBoard);
  }

  #checkTitlesBetweenBoards(titles: Title[]): void {
    const withoutBoard = this.#titleWithoutBoard(titles);
    // More than `MAX_TITLE_LINES` are accepted if every board so far has had as many.
    const isTooLong = titles.length > Math.max(MAX_TITLE_LINES, this.#fewestTitles);
    const [first] = titles;
    if (withoutBoard) this.#refuse(withoutBoard, CAUSES.noBoardUnderTitle);
    else if (first && isTooLong) this.#refuse(first, CAUSES.longTitle);
  }

  #titleWithoutBoard(titles: Title[]): Title | undefined {
    if (this.#boardsSoFar > 1) return surplusTitle(titles, this.#previousTitles, this.#isEveryBoardTitled);

    // These titles are above the second board. The first board's titles had no earlier gap to be compared with, so each
    // of the two gaps is now checked against the other.
    const aboveSecond = surplusTitle(titles, this.#firstTitles, false);
    const aboveFirst = surplusTitle(this.#firstTitles, titles, false);
    // An introduction may have numbered lines of its own. They matter only if the second board's title is like them.
    return aboveSecond ?? (aboveFirst && countAlike(titles, aboveFirst) > 0 ? aboveFirst : undefined);
  }

  /**
   * Whether a title at the end of the file has lost its board, like a final `Game 9` after the boards `Game 1` to
   * `Game 8`. The first and the last board must both have a title like it above them. If the first board has none, the
   * file puts each title under its board, and nothing is lost.
   */
  #needsBoard(title: Title): boolean {
    // Programming contests often end their input with -1 or 0.
    const isEndMarker = /^\s*(-1|0)\W*$/.test(title.text);
    const isLikeOthers = countAlike(this.#firstTitles, title) > 0 && countAlike(this.#previousTitles, title) > 0;
    return !isEndMarker && isLikeOthers && (title.series !== null || this.#isEveryBoardTitled);
  }

  #checkCount({ line, value, boardsBeforeNextNumber }: DeclaredCount): void {
    const boards = this.#boardsSoFar;
    // If the next number came after just one board, the numbers are the boards' titles and count nothing.
    const areBoardsNumbered = boardsBeforeNextNumber === 1 && boards > 1;
    if (value === boards || value === boardsBeforeNextNumber || areBoardsNumbered) return;
    const mismatch = `the count on top is ${grouped(value)}, but the file has ${counted(boards, 'board')}`;
    this.findings.refuse(line, `${mismatch}. If it is a title, start it with #`);
  }

  /** Reports a problem, and forgets the doubtful lines so far, so that one mistake is not reported twice. */
  #refuse(line: FileLine, cause: string): void {
    this.findings.refuse(line.number, cause, line.text);
    this.#possibleRows = [];
    this.#possibleEmptyBoard = undefined;
  }
}

function countAlike(titles: Title[], { series }: Title): number {
  return titles.filter((title) => title.series === series).length;
}

/**
 * Finds a title that has lost its board, by comparing a gap's titles with those of a neighbouring gap. If this gap has
 * `Game 2` and `Game 3`, and the neighbour has only `Game 1`, it returns `Game 2`. Titles without a series, such as
 * names, are checked only if `includesUnnumbered` is true.
 */
function surplusTitle(titles: Title[], neighbours: Title[], includesUnnumbered: boolean): Title | undefined {
  return titles.find((title) => {
    const usual = countAlike(neighbours, title);
    const needsBoard = title.series !== null || (includesUnnumbered && usual > 0);
    return needsBoard && countAlike(titles, title) > Math.max(usual, 1);
  });
}
