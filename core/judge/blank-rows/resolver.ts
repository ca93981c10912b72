/**
 * Decides whether each blank row is part of a board or part of a gap.
 *
 * A spreadsheet saves three empty cells as `,,`, and it saves the empty row between two boards in just the same way. We
 * call such a line a **blank row**, and any other row a **written row**. The same doubt arises for `---` in a file
 * where a dash is an empty cell. Only a blank row's position can tell what it is:
 *
 *     X,X,X
 *     O,O,
 *     ,,        the third row of board 1
 *     ,,        the gap
 *     O,X,
 *     O,X,      board 2
 *     O,,X
 *
 * A **blank line** is different: it can never be a row, usually because it has nothing on it. A file's **spacing** is
 * how it separates its boards. In a **gapless** file, each board starts right under the one before.
 *
 * The resolver queues lines until it can be sure of them, and then passes them on to the parser:
 *
 * 1. From the first 200 rows, `spacing.ts` infers the **gap size**: the number of blank rows between two boards.
 * 2. After that, lines are queued up to the next **anchor**, which is a board of three written rows, like board 2
 *    above. There is no doubt where an anchor starts and ends.
 * 3. `placements.ts` finds where the boards can lie on the queued lines, with gaps of the usual size. If the gaps vary,
 *    other sizes are tried too, and the file is refused unless every possible placement gives the same results.
 */
import { seriesOf } from '../../text/titles.ts';
import { CAUSES } from '../causes.ts';
import { EMPTY_CODE, ROW_CODES } from '../code.ts';
import type { Findings } from '../findings.ts';
import { type FileLine, isTitleOrComment, TOKEN } from '../layout.ts';
import {
  boardsOf,
  countBlankRows,
  type GapTest,
  gapOfSize,
  haveSameResults,
  isAnyRow,
  isBlankRow,
  isWrittenRow,
  noGapNeeded,
  type Placement,
  placementsOf,
  runsOf,
  type Segment,
} from './placements.ts';
import { findGapsAtStart, inferSpacing, type Spacing } from './spacing.ts';

/**
 * The spacing is inferred from this many rows. Later, a queue of this many is resolved without waiting for an anchor.
 */
const BATCH_ROWS = 200;
const MAX_QUEUED_LINES = 10_000;
/** The number of placements with irregular gaps grows exponentially, so they are only tried on this many lines. */
const MAX_IRREGULAR_LINES = 40;
/** The checks at the end of the file look back over this many boards. */
const LOOK_BACK_BOARDS = 5;

export class BlankRowResolver {
  /** It is undefined until enough rows have been queued to infer it. */
  #spacing: Spacing | undefined;
  #queue: FileLine[] = [];
  /** How many of the queued lines are rows, whether blank or written. */
  #queuedRows = 0;
  /** The lines that were passed on most recently, with their original tokens. */
  #recent: FileLine[] = [];
  /** See `#noteIrregularGap`. */
  #possiblyDoubledRow: FileLine | undefined;
  #doGapsReallyVary = false;

  constructor(
    private readonly isSpreadsheet: boolean,
    private readonly passOn: (line: FileLine) => void,
    private readonly findings: Findings,
  ) {}

  /** Whether the spacing is known and does not vary, and no line is queued. Only then may the fast path take over. */
  get isIdle(): boolean {
    return this.#spacing !== undefined && this.#spacing.kind !== 'irregular' && this.#queue.length === 0;
  }

  /**
   * The fast path has read these boards, assuming that every gap has the usual size. Only the boards up to and
   * including the last anchor are certain, and this returns how many those are. The rest must come through the
   * resolver.
   */
  countCertain(codes: Uint16Array): number {
    // In a gapless file the resolver must see the last few boards itself, for the check in `end`.
    const candidates = this.#spacing?.kind === 'gapless' ? codes.subarray(0, -LOOK_BACK_BOARDS) : codes;
    return candidates.findLastIndex(hasPieceInEachRow) + 1;
  }

  push(line: FileLine): void {
    const queue = this.#queue;
    // Two kinds of line skip the queue, as they do not affect where the boards lie: an invalid line, for which the file
    // is refused anyway, and a comment that follows another comment.
    const isFurtherComment = line.token === TOKEN.comment && queue.at(-1)?.token === TOKEN.comment;
    if (line.token === TOKEN.invalid || isFurtherComment) {
      this.passOn(line);
      return;
    }
    // A queue is resolved as soon as it fills, so one that is still full had no board to pass on. If a written row now
    // follows, the queued blank rows could be empty boards, so refuse the file. Drop any other line as padding.
    if (queue.length === MAX_QUEUED_LINES) {
      if (isWrittenRow(line)) this.#refuse(queue[0], CAUSES.gapOrEmpty);
      return;
    }
    if (this.findings.isRefused) return;

    queue.push(line);
    if (isAnyRow(line)) this.#queuedRows++;
    const isBatchFull = (this.#queuedRows >= BATCH_ROWS && isWrittenRow(line)) || queue.length === MAX_QUEUED_LINES;
    if (!this.#spacing) {
      if (isBatchFull) this.#inferSpacing({ isOpenEnded: true });
    } else if (this.#endsWithAnchor()) {
      this.#resolve(this.#spacing, { isOpenEnded: false });
    } else if (isBatchFull) {
      this.#resolve(this.#spacing, { isOpenEnded: true });
    }
  }

  end(): void {
    this.#markEmptyBoardsAtEnds();
    const spacing = this.#spacing ?? this.#inferSpacing({ isOpenEnded: false });
    this.#resolve(spacing, { isOpenEnded: false });
    if (this.#possiblyDoubledRow && !this.#doGapsReallyVary) {
      this.findings.refuse(this.#possiblyDoubledRow.number, CAUSES.outOfStep);
    }
    if (spacing.kind === 'gapless') this.#refuseIfStartsWithGaps(this.#recent.toReversed());
  }

  #segment(isOpenEnded: boolean): Segment {
    return { lines: this.#queue, isAtTop: this.#recent.length === 0, isOpenEnded, isSpreadsheet: this.isSpreadsheet };
  }

  #endsWithAnchor(): boolean {
    const queue = this.#queue;
    const areWritten = isWrittenRow(queue.at(-1)) && isWrittenRow(queue.at(-2)) && isWrittenRow(queue.at(-3));
    // In a gapless file, three written rows may belong to two boards. There the count of rows shows where a board ends.
    return areWritten && (this.#spacing?.kind !== 'gapless' || this.#queuedRows % 3 === 0);
  }

  /**
   * Infers the spacing from the queued lines, and then pushes them again, so that they are resolved anchor by anchor.
   */
  #inferSpacing({ isOpenEnded }: { isOpenEnded: boolean }): Spacing {
    // At the end of the file, `end` has done this already.
    if (isOpenEnded) this.#markEmptyBoardsAtEnds();
    const lines = this.#queue;
    const { spacing, isAmbiguous } = inferSpacing(this.#segment(isOpenEnded));
    if (isAmbiguous) this.#refuse(lines.find(isBlankRow), CAUSES.gapOrRow);
    if (spacing.kind === 'gapless') this.#refuseIfStartsWithGaps(lines);

    this.#spacing = spacing;
    this.#queue = [];
    this.#queuedRows = 0;
    for (const line of lines) this.push(line);
    return spacing;
  }

  /** Places boards on the queued lines and passes those lines on, or refuses the file. */
  #resolve(spacing: Spacing, { isOpenEnded }: { isOpenEnded: boolean }): void {
    if (this.findings.isRefused) return;
    const queue = this.#queue;
    if (!queue.some(isBlankRow)) {
      this.#dequeue(queue.length, []);
      return;
    }

    const segment = this.#segment(isOpenEnded);
    const placement = this.#choosePlacement(segment, spacing);
    if (!placement) {
      this.#refuse(queue.find(isWrittenRow), CAUSES.outOfStep);
      return;
    }

    // Blank rows above the first board or below the last are dropped. If there are enough for an empty board, the file
    // is refused. The exception is the end of a spreadsheet, which is often padded: the summary lists those as skipped.
    const endOfLastBoard = (placement.at(-1) ?? -3) + 3;
    const above = segment.isAtTop ? queue.slice(0, placement[0]).filter(isBlankRow) : [];
    const below = isOpenEnded ? [] : queue.slice(endOfLastBoard).filter(isBlankRow);
    if (above.length >= 3 + spacing.gapSize) this.#refuse(above[0], CAUSES.gapOrEmpty);
    else if (below.length >= 3 && !this.isSpreadsheet) this.#refuse(below[0], CAUSES.gapOrEmpty);
    else this.#dequeue(isOpenEnded ? endOfLastBoard : queue.length, placement);
    if (below.length >= 3) for (const row of below) this.findings.addSkippedLine(row.number);
  }

  /**
   * Passes on the first `count` queued lines. A blank row in a board becomes empty cells, and any other a blank line.
   */
  #dequeue(count: number, placement: Placement): void {
    const boardRows = new Set(placement.flatMap((start) => [start, start + 1, start + 2]));
    const lines = this.#queue.splice(0, count);
    for (const [at, line] of lines.entries()) {
      if (!isBlankRow(line)) this.passOn(line);
      else if (boardRows.has(at)) this.passOn({ ...line, token: EMPTY_CODE });
      else this.passOn({ ...line, token: TOKEN.blankLine, text: '' });
    }
    this.#queuedRows = this.#queue.filter(isAnyRow).length;
    this.#recent = [...this.#recent.slice(-3 * LOOK_BACK_BOARDS), ...lines];
  }

  /** Returns undefined if no placement fits the segment, or if several do and their results differ. */
  #choosePlacement(segment: Segment, spacing: Spacing): Placement | undefined {
    const { lines } = segment;
    const [usual] = placementsOf(segment, spacing.kind === 'gapless' ? noGapNeeded : gapOfSize(spacing.gapSize));
    if (spacing.kind === 'gapless' || (spacing.kind === 'regular' && usual)) return usual;
    if (lines.findLastIndex(isWrittenRow) > MAX_IRREGULAR_LINES) return undefined;

    let chosen = usual;
    for (const placement of placementsOf(segment, irregularGapTest(lines, spacing.gapSize))) {
      chosen ??= placement;
      // Where gaps vary, an empty board cannot be told from a long gap.
      const hasEmptyBoard = boardsOf(lines, placement).some((rows) => rows.every(isBlankRow));
      if (hasEmptyBoard || !haveSameResults(lines, placement, chosen)) return undefined;
    }
    if (chosen && !usual) this.#noteIrregularGap(chosen, spacing);
    return chosen;
  }

  /**
   * Records whether a gap of unusual size could come from a typo. Take the board `X,X,X` / `O,O,` / `,,`. If its first
   * row is typed twice, its last row seems to belong to the gap, which is then one row too long.
   *
   * If every unusual gap in the file could be such a typo, `end` refuses the file. If even one could not, the author's
   * gaps really do vary.
   */
  #noteIrregularGap(placement: Placement, spacing: Spacing): void {
    spacing.kind = 'irregular';
    const nearby = [...this.#recent.slice(-3), ...this.#queue];
    const repeatedRow = nearby.find((line, at) => isWrittenRow(line) && line.token === nearby[at - 1]?.token);
    const hasOneRowTooMany = this.#queuedRows === placement.length * (3 + spacing.gapSize) + 1;
    if (repeatedRow && hasOneRowTooMany) this.#possiblyDoubledRow = repeatedRow;
    else this.#doGapsReallyVary = true;
  }

  /**
   * Finds an empty board at the top or the end of the file, where blank rows are normally padding. It gives that
   * board's rows the token of empty cells, so that they count as written rows.
   *
   * Such a board is a run of exactly three blank rows, or four with its gap. The run counts as a board in three cases:
   * - Its title is in the same series as another board's, as `Game 4` and `Game 3` are.
   * - It has no title, and some other board has none either.
   * - It is the only run of rows.
   */
  #markEmptyBoardsAtEnds(): void {
    const lines = [...this.#recent, ...this.#queue];
    const headingOf = ([firstRow]: FileLine[]): string | null => {
      const above = firstRow && lines[lines.indexOf(firstRow) - 1];
      return above && isTitleOrComment(above.token) ? seriesOf(above.text) : 'no title';
    };
    const blocks = runsOf(lines, isAnyRow);
    const boardHeadings = blocks.filter((rows) => rows.some(isWrittenRow)).map(headingOf);

    for (const rows of [blocks[0] ?? [], blocks.at(-1) ?? []]) {
      const couldBeEmptyBoard = (rows.length === 3 || rows.length === 4) && rows.every(isBlankRow);
      // A title without a number, such as `Total`, has no series and proves nothing.
      const heading = headingOf(rows);
      const isHeadedLikeBoard = heading !== null && boardHeadings.includes(heading);
      if (couldBeEmptyBoard && (isHeadedLikeBoard || blocks.length === 1)) {
        for (const row of rows.slice(0, 3)) row.token = EMPTY_CODE;
      }
    }
  }

  #refuseIfStartsWithGaps(lines: FileLine[]): void {
    const gapRow = this.isSpreadsheet ? findGapsAtStart(lines) : undefined;
    if (gapRow) this.#refuse(gapRow, CAUSES.gapOrRow);
  }

  /**
   * Reports a problem only if it is the file's first, because after any problem the positions of rows are unreliable.
   */
  #refuse(line: FileLine | undefined, cause: string): void {
    if (!this.findings.isRefused) this.findings.refuse(line?.number ?? null, cause);
  }
}

function hasPieceInEachRow(code: number): boolean {
  const top = code % ROW_CODES;
  const middle = Math.floor(code / ROW_CODES) % ROW_CODES;
  const bottom = Math.floor(code / (ROW_CODES * ROW_CODES));
  return top !== EMPTY_CODE && middle !== EMPTY_CODE && bottom !== EMPTY_CODE;
}

/**
 * The gaps to accept in a file whose gaps vary:
 *
 * - A gap of the usual size.
 * - A longer gap, of up to twice the usual size plus one. That limit keeps an empty board from passing as a gap.
 *   `placementsOf` has a limit of its own, `MAX_BLANK_ROWS_IN_GAP`.
 * - A shorter gap, but only if the one board in `lines` is an anchor. Any other board might have lost a row.
 */
function irregularGapTest(lines: FileLine[], usualSize: number): GapTest {
  const isUsual = gapOfSize(usualSize);
  const hasOnlyAnchor = lines.filter(isWrittenRow).length === 3 && lines.slice(-3).every(isWrittenRow);
  return (gap) => {
    const size = countBlankRows(gap);
    if (size > usualSize) return size <= 2 * usualSize + 1;
    return isUsual(gap) || (hasOnlyAnchor && gap.length > 0);
  };
}
