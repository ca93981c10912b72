/** Lists the ways in which boards could lie on some lines that include blank rows. `resolver.ts` explains the terms. */
import { boardOf, EMPTY_CODE, ROW_CODES, verdictOf } from '../code.ts';
import { type FileLine, isCells, TOKEN } from '../layout.ts';

/** Consecutive lines of a file, and what is known about their place in it. */
export interface Segment {
  lines: FileLine[];
  /** Whether these are the first lines in this layout. If not, they come right after a board. */
  isAtTop: boolean;
  /** Whether more lines follow that may complete a board which starts among these. */
  isOpenEnded: boolean;
  /** Only a spreadsheet can have padding: unused blank rows above its first board and below its last. */
  isSpreadsheet: boolean;
}

/** One way to place boards on a segment. It lists the index of each board's first row. */
export type Placement = number[];
/** Says whether some lines are acceptable as the gap between two boards. */
export type GapTest = (gap: FileLine[]) => boolean;

/** The search tries no gap that has more blank rows than this. */
const MAX_BLANK_ROWS_IN_GAP = 4;

export const isBlankRow = (line?: FileLine): boolean => line?.token === TOKEN.blankRow;
export const isBlankLine = (line?: FileLine): boolean => line?.token === TOKEN.blankLine;
export const isWrittenRow = (line?: FileLine): boolean => line !== undefined && isCells(line.token);
export const isAnyRow = (line?: FileLine): boolean => isWrittenRow(line) || isBlankRow(line);
export const countBlankRows = (lines: FileLine[]): number => lines.filter(isBlankRow).length;

/** The runs of neighbouring lines that pass a test. */
export function runsOf(lines: FileLine[], test: (line?: FileLine) => boolean): FileLine[][] {
  const runs: FileLine[][] = [];
  for (const [at, line] of lines.entries()) {
    if (!test(line)) continue;
    const startsRun = at === 0 || !test(lines[at - 1]);
    if (startsRun) runs.push([line]);
    else runs.at(-1)?.push(line);
  }
  return runs;
}

/**
 * Accepts a gap of `size` blank rows, or of fewer if it has a blank line in their place. A gap of size 0 must still
 * have some line in it, such as a title.
 */
export function gapOfSize(size: number): GapTest {
  return (gap) => {
    const blankRows = countBlankRows(gap);
    return blankRows === size ? gap.length > 0 : blankRows < size && gap.some(isBlankLine);
  };
}

/** The test for a gapless file. A board may start right under the one before, and each blank row is part of a board. */
export const noGapNeeded: GapTest = (gap) => countBlankRows(gap) === 0;

/**
 * Yields every placement in which each written row belongs to a board and each gap passes `isGap`. Blank rows after the
 * last of those boards are left unplaced. There can be exponentially many, so take only as many as you need.
 *
 * It places one board at or after the index `from`, and calls itself for the rest. `deadEnds[from]` is true once the
 * search from that index has failed, so that it is not repeated.
 */
export function* placementsOf(
  segment: Segment,
  isGap: GapTest,
  from = 0,
  deadEnds: boolean[] = [],
): Generator<Placement> {
  if (deadEnds[from]) return;
  const { lines, isOpenEnded, isSpreadsheet } = segment;
  const nextWritten = lines.findIndex((line, at) => at >= from && isWrittenRow(line));
  // A written row on the last two lines of an open-ended segment is left for later, as its board may not be complete.
  const isDone = nextWritten < 0 || (isOpenEnded && nextWritten > lines.length - 3);
  if (isDone) {
    yield [];
    return;
  }

  // A spreadsheet's first board is the one with the first written row in it. The resolver deals with any rows above it.
  const isFirstBoard = segment.isAtTop && from === 0;
  const earliestStart = isFirstBoard && isSpreadsheet ? Math.max(nextWritten - 2, 0) : from;
  let blankRowsPassed = 0;
  deadEnds[from] = true;
  for (let start = earliestStart; start <= nextWritten && blankRowsPassed <= MAX_BLANK_ROWS_IN_GAP; start++) {
    const hasThreeRows = isAnyRow(lines[start]) && isAnyRow(lines[start + 1]) && isAnyRow(lines[start + 2]);
    const canStartHere = isFirstBoard ? isSpreadsheet || blankRowsPassed === 0 : isGap(lines.slice(from, start));
    if (hasThreeRows && canStartHere) {
      for (const rest of placementsOf(segment, isGap, start + 3, deadEnds)) {
        deadEnds[from] = false;
        yield [start, ...rest];
      }
    }
    if (isBlankRow(lines[start])) blankRowsPassed++;
  }
}

/** The three rows of each board in a placement. */
export function boardsOf(lines: FileLine[], placement: Placement): FileLine[][] {
  return placement.map((start) => lines.slice(start, start + 3));
}

/** Whether two placements on the same lines give the same list of verdicts. */
export function haveSameResults(lines: FileLine[], one: Placement, other: Placement): boolean {
  const resultsOf = (placement: Placement): string => boardsOf(lines, placement).map(verdictOfRows).join();
  return resultsOf(one) === resultsOf(other);
}

function verdictOfRows(rows: FileLine[]): string {
  const codes = rows.map((row) => (isWrittenRow(row) ? row.token : EMPTY_CODE));
  return verdictOf(boardOf(codes.reduceRight((below, code) => below * ROW_CODES + code)));
}
