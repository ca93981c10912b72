/**
 * Says why results are wrong. The best answer is a known mistake that gives exactly the same results. Failing that, it is
 * what the wrong boards have in common. Every sentence states what was seen, and leaves the guess to the reader.
 */
import { decidingLine, verdictOf } from '../judge/code.ts';
import { type Board, COLUMNS, DIAGONALS, EMPTY, hasLineOf, LINES, ROWS } from '../rules/grid.ts';
import { counted, grouped } from '../words.ts';
import { type FoundMistake, matchMistakes, type ProgramOutput } from './match-mistakes.ts';
import { describeLine } from './mistakes.ts';

export interface Diagnosis {
  text: string;
  /** The known mistakes that the text names for certain. The first is the one that the first wrong board shows. */
  mistakes: FoundMistake[];
}

/** A feature that the wrong boards share is reported only if there are this many. Fewer could share it by chance. */
const MIN_IN_COMMON = 3;
/** A pattern across files, such as the same results for each, is reported only if there are this many files. */
const MIN_FILES = 8;

const isSame = <T>(a: T[], b: T[]): boolean => a.length === b.length && a.every((each, at) => each === b[at]);

/** One program's outputs for several files are better evidence than any one of them. Null if nothing can be said. */
export function diagnose(outputs: ProgramOutput[]): Diagnosis | null {
  const [match, ...alternatives] = matchMistakes(outputs);
  if (match) {
    const programs = [match, ...alternatives].map((each) =>
      each.map(({ sentence }) => sentence).join('; and that also '),
    );
    return {
      text: `The results match a program that ${programs.join('; or one that ')}.`,
      mistakes: alternatives.length > 0 ? [] : match,
    };
  }
  const wrong = outputs.filter((output) => !isSame(output.file.verdicts, output.got));
  const text = describeLength(wrong) ?? describeWrongBoards(outputs) ?? describeFiles(outputs, wrong);
  return text ? { text, mistakes: [] } : null;
}

/** Results that would be right but for lines that are missing or extra. */
function describeLength(wrong: ProgramOutput[]): string | null {
  const [first] = wrong;
  if (!first) return null;
  const startsRight = ({ file, got }: ProgramOutput): boolean =>
    file.verdicts.every((verdict, at) => at >= got.length || verdict === got[at]);
  if (wrong.every(startsRight)) {
    if (wrong.every(({ file, got }) => got.length > file.boards.length)) {
      return wrong.every(({ file }) => file.textAfterStop)
        ? 'Every board has its right result, but more follow, and the input goes on after q: stop reading at q.'
        : 'Every board has its right result, but more follow. Look at how the loop ends, at q or at the end of the file.';
    }
    if (wrong.every(({ got, file }) => got.length === first.got.length && got.length < file.boards.length)) {
      return `The results are right as far as they go, but stop after ${counted(first.got.length, 'board')}.`;
    }
    if (wrong.every(({ file, got }) => got.length === file.boards.length - 1)) {
      return 'The results are right as far as they go, but the last board has none.';
    }
    return 'The results are right as far as they go, but the last ones are missing.';
  }
  const slips = wrong.map(describeSlip);
  return slips.every((slip) => slip !== null) ? (slips[0] ?? null) : null;
}

export function countWrongBoards({ file, got }: ProgramOutput): number {
  return file.verdicts.reduce((count, verdict, at) => count + Number(verdict !== got[at]), 0);
}

/** From some board on, each result is that of the next board, or that of the one before. */
function describeSlip(output: ProgramOutput): string | null {
  const [want, got] = [output.file.verdicts, output.got];
  const at = want.findIndex((verdict, index) => verdict !== got[index]);
  if (at < 0) return null;
  // Results can slip and still have a line for each board, if a line is also added or lost at the end. That is believed
  // only when at least four results are wrong, because fewer could match their neighbours by chance.
  const isLongRun = got.length === want.length && countWrongBoards(output) >= 4;
  const isShiftedBy = (shift: number): boolean =>
    (isLongRun || got.length === want.length + shift) &&
    want.every(
      (verdict, index) =>
        index < at || index + shift < at || index + shift >= got.length || verdict === got[index + shift],
    );
  const [isEarly, isLate] = [isShiftedBy(-1), isShiftedBy(1)];
  if (!isEarly && !isLate) return null;
  const line = isEarly ? 'a line is missing' : 'there is an extra line';
  return `The results have slipped by one: ${line} at or before board ${grouped(at + 1)}, and the later ones belong to the board ${isEarly ? 'after' : 'before'}.`;
}

const marksOn = (board: Board, mark: string): number => board.split(mark).length - 1;

type Feature = [description: string, holds: (board: Board) => boolean];

/** The more particular features come first. */
const FEATURES: Feature[] = [
  [
    'has a line for both players, where the first in the order of checking decides',
    (board) => hasLineOf(board, 'X') && hasLineOf(board, 'O'),
  ],
  ...LINES.map((line): Feature => [`is won on ${describeLine(line)}`, (board) => decidingLine(board) === line]),
  ['is won on a diagonal', (board) => DIAGONALS.some((line) => line === decidingLine(board))],
  ['is won in a column', (board) => COLUMNS.some((line) => line === decidingLine(board))],
  ['is won in a row', (board) => ROWS.some((line) => line === decidingLine(board))],
  ['has an empty cell', (board) => board.includes(EMPTY)],
  ['has no line, and is a draw', (board) => verdictOf(board) === 'Draw'],
  ["has more O's than X's, which the exercise allows", (board) => marksOn(board, 'O') > marksOn(board, 'X')],
  [
    'has numbers of marks that no real game gives, which the exercise allows',
    (board) => ![0, 1].includes(marksOn(board, 'X') - marksOn(board, 'O')),
  ],
  ['is a win for X', (board) => verdictOf(board) === 'X wins'],
  ['is a win for O', (board) => verdictOf(board) === 'O wins'],
];

function describeWrongBoards(outputs: ProgramOutput[]): string | null {
  const [answered, wrong, missedWins] = [new Set<Board>(), new Set<Board>(), new Set<Board>()];
  // Only where there is a line for each board is it known which line belongs to which.
  for (const { file, got } of outputs.filter((each) => each.file.boards.length === each.got.length)) {
    for (const [at, board] of file.boards.entries()) {
      answered.add(board);
      if (got[at] === file.verdicts[at]) continue;
      wrong.add(board);
      if (got[at] === 'Draw') missedWins.add(board);
    }
  }
  const inCommon = (boards: Set<Board>): string | undefined => {
    if (boards.size < MIN_IN_COMMON) return undefined;
    // What all the boards of the file share says nothing about the wrong ones.
    return FEATURES.find(([, holds]) => [...boards].every(holds) && ![...answered].every(holds))?.[0];
  };

  const ofAll = inCommon(wrong);
  if (ofAll) return `Every board with a wrong result ${ofAll}.`;
  // The first wrong board is drawn under the cause, so the cause must be true of it.
  const [firstWrong = ''] = wrong;
  const ofMissed = missedWins.has(firstWrong) && inCommon(missedWins);
  if (ofMissed) return `Every board that is wrongly called a draw ${ofMissed}.`;
  if (wrong.size >= MIN_IN_COMMON && missedWins.size === wrong.size) {
    return 'Every wrong result is a win that is called a draw, so some line is not found.';
  }
  return null;
}

/** What shows only across many files. */
function describeFiles(outputs: ProgramOutput[], wrong: ProgramOutput[]): string | null {
  const [first] = outputs;
  if (!first || outputs.length < MIN_FILES) return null;
  if (outputs.every(({ got }) => isSame(got, first.got))) return 'The results are the same whatever the boards are.';
  if (wrong.length > outputs.length / 2 && outputs.every((output) => output.got[0] === output.file.verdicts[0])) {
    return 'The first board of each file is always right, and later ones are not. Look at how the blank line between boards is read, and at what is kept from the previous board.';
  }
  return null;
}
