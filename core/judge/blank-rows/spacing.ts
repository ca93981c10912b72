/** Infers from a file's first rows how many blank rows it puts between two boards. `resolver.ts` explains the terms. */
import type { FileLine } from '../layout.ts';
import {
  boardsOf,
  countBlankRows,
  gapOfSize,
  haveSameResults,
  isAnyRow,
  isBlankLine,
  isWrittenRow,
  noGapNeeded,
  type Placement,
  placementsOf,
  runsOf,
  type Segment,
} from './placements.ts';

export interface Spacing {
  /**
   * - `regular`: every gap so far has had `gapSize` blank rows.
   * - `irregular`: the gaps vary, and `gapSize` is only the usual one.
   * - `gapless`: each board starts right under the one before, and `gapSize` is 0.
   */
  kind: 'regular' | 'irregular' | 'gapless';
  gapSize: number;
}

/** A placement in which all the gaps have one size. */
interface RegularPlacement {
  gapSize: number;
  placement: Placement;
}

/** Blank rows at regular intervals are accepted as gaps if they are less likely than this to be a coincidence. */
const MAX_CHANCE_OF_COINCIDENCE = 0.002;
/** Lines on which boards can be placed in more ways than this are called ambiguous, without comparing the results. */
const MAX_PLACEMENTS = 1000;

/** `isAmbiguous` says that the lines can also be read with another spacing, and then have different results. */
export function inferSpacing(segment: Segment): { spacing: Spacing; isAmbiguous: boolean } {
  const { lines } = segment;
  const regular = regularPlacements(segment);
  if (regular === 'too many') return { spacing: { kind: 'irregular', gapSize: 0 }, isAmbiguous: true };
  const [best, ...others] = regular;
  const [gapless] = placementsOf(segment, noGapNeeded);

  // The smallest gap size that fits is chosen. Every other plausible placement must then give the same results.
  if (best) {
    const rivals = others.map(({ placement }) => placement);
    if (gapless && !isUnlikelyByChance(lines, best) && !showsGaps(segment)) rivals.push(gapless);
    const isAmbiguous = rivals.some((rival) => !haveSameResults(lines, rival, best.placement));
    return { spacing: { kind: 'regular', gapSize: best.gapSize }, isAmbiguous };
  }

  if (gapless && showsNoGaps(segment)) return { spacing: { kind: 'gapless', gapSize: 0 }, isAmbiguous: false };

  // No one gap size fits, so either the gaps vary or a row is missing. The resolver will find out which.
  const kind = countBlankRows(lines) > 0 ? 'irregular' : 'regular';
  const isAmbiguous = gapless !== undefined && !showsGaps(segment);
  return { spacing: { kind, gapSize: commonestGapSize(lines) }, isAmbiguous };
}

/** The placements whose gaps all have the same size, from 0 to 3 blank rows. The smallest size comes first. */
function regularPlacements(segment: Segment): RegularPlacement[] | 'too many' {
  const all: RegularPlacement[] = [];
  for (const gapSize of [0, 1, 2, 3]) {
    for (const placement of placementsOf(segment, gapOfSize(gapSize))) {
      // If titles or blank lines alone can separate the boards, no other placement needs to be considered.
      if (gapSize === 0 && placement.length > 1 && all.length === 0) return [{ gapSize, placement }];
      if (all.length === MAX_PLACEMENTS) return 'too many';
      all.push({ gapSize, placement });
    }
  }
  // If blank lines separate most of the boards, the file does not use blank rows as gaps. Only size 0 is then kept.
  const blankLineGaps = runsOf(segment.lines, isBlankLine).length;
  return all.filter(({ gapSize, placement }) => gapSize === 0 || blankLineGaps <= placement.length / 2);
}

/**
 * Whether the gaps are too regular to be a coincidence. A gapless file of nearly empty boards could happen to have
 * blank rows just where gaps would be. If half of all the rows in boards are blank, the chance that ten given rows
 * are all blank is 0.5 ** 10.
 */
function isUnlikelyByChance(lines: FileLine[], { gapSize, placement }: RegularPlacement): boolean {
  const rows = boardsOf(lines, placement).flat();
  const blankShare = countBlankRows(rows) / rows.length;
  const rowsInGaps = (placement.length - 1) * gapSize;
  return blankShare ** rowsInGaps < MAX_CHANCE_OF_COINCIDENCE;
}

/** Whether the lines show that the file has gaps, though its rows could also be read three at a time without any. */
function showsGaps({ lines, isSpreadsheet, isOpenEnded }: Segment): boolean {
  // Written rows that mostly come in runs of exactly three are whole boards with gaps between them.
  const runs = runsOf(lines, isWrittenRow);
  const runsOfThree = runs.filter((run) => run.length === 3).length;
  if (isSpreadsheet && runsOfThree > 1 && runsOfThree > runs.length / 2) return true;

  // A gapless file ends with its last board. So it has a multiple of three rows, and ends in at most five blank ones:
  // two under the last piece, and an empty board.
  const hasSpareRows = lines.filter(isAnyRow).length % 3 > 0;
  const linesAfterLastWritten = lines.length - 1 - lines.findLastIndex(isWrittenRow);
  return !isOpenEnded && (hasSpareRows || linesAfterLastWritten > 5);
}

/**
 * Whether to believe that a file is gapless, once no regular gap fits it. Almost any spreadsheet can be read three rows
 * at a time, so one with more than two boards needs evidence: runs of more than three written rows. A single extra row
 * is not enough, as a row that was typed twice would look the same.
 */
function showsNoGaps({ lines, isSpreadsheet }: Segment): boolean {
  const rowsAfterThird = runsOf(lines, isWrittenRow).flatMap((run) => run.slice(3)).length;
  return !isSpreadsheet || lines.filter(isAnyRow).length <= 6 || rowsAfterThird > 1;
}

/**
 * The commonest number of blank rows, from 0 to 3, in a run of lines with no written row. A run that has a blank line
 * counts as 0. In a tie, a gap of one row is the likeliest.
 */
function commonestGapSize(lines: FileLine[]): number {
  const gaps = runsOf(lines, (line) => !isWrittenRow(line));
  const sizes = gaps.map((gap) => (gap.some(isBlankLine) ? 0 : countBlankRows(gap)));
  const timesSeen = (size: number): number => sizes.filter((each) => each === size).length;
  return [1, 0, 2, 3].reduce((best, size) => (timesSeen(size) > timesSeen(best) ? size : best));
}

/**
 * Looks for gaps at the start of a spreadsheet that seemed gapless, as when a short file with gaps was joined to it.
 * The sign is a board, a gap, three rows, and another gap of the same size. It returns the first row of the first gap.
 * To check the end of a file, pass its lines in reverse.
 */
export function findGapsAtStart(lines: FileLine[]): FileLine | undefined {
  const rows = lines.slice(lines.findIndex(isWrittenRow));
  const isGapAt = (start: number, size: number): boolean => countBlankRows(rows.slice(start, start + size)) === size;
  const startsTwoGaps = (start: number): boolean =>
    [1, 2, 3].some((size) => isGapAt(start, size) && isGapAt(start + size + 3, size));

  // The first written row may be any row of its board, so that board ends 1, 2 or 3 rows from here.
  const start = [1, 2, 3].find(startsTwoGaps);
  if (start === undefined) return undefined;
  return rows.slice(0, start + 4).every(isAnyRow) ? rows[start] : undefined;
}
