/**
 * Says why results are wrong. It first looks for known mistakes that give exactly the same results. If there are none,
 * it looks for a pattern, such as a line that all the wrong boards share. It states only what the results show.
 */
import { decidingLine, verdictOf } from '../judge/code.ts';
import { type Board, COLUMNS, DIAGONALS, EMPTY, LINES, ROWS } from '../rules/grid.ts';
import { counted, grouped } from '../words.ts';
import { hasTwoWinners } from './board-picker.ts';
import { type FoundMistake, matchMistakes, type ProgramOutput } from './match-mistakes.ts';
import { describeLine } from './mistakes.ts';

export interface Diagnosis {
  text: string;
  /** The known mistakes in `text`, ordered by their first wrong board. Empty if `text` gives two explanations. */
  mistakes: FoundMistake[];
}

/** A shared feature is reported only if at least this many wrong boards have it. Fewer could share it by chance. */
const MIN_IN_COMMON = 3;
/** A pattern across files, such as the same results for each, is reported only if there are this many files. */
const MIN_FILES = 8;
/** `isShifted` needs this many wrong results if the number of lines is right. Fewer could look shifted by chance. */
const MIN_WRONG_FOR_SHIFT = 4;

const isSame = <T>(a: T[], b: T[]): boolean => a.length === b.length && a.every((each, at) => each === b[at]);

/** `outputs` are those of one program, for one board file or several. Returns null if they show no pattern. */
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

/** Describes results that would be right if lines were not missing or extra. */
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
  return wrong.every((output) => describeShift(output) !== null) ? describeShift(first) : null;
}

export function countWrongBoards({ file, got }: ProgramOutput): number {
  return file.verdicts.reduce((count, verdict, at) => count + Number(verdict !== got[at]), 0);
}

/** Whether the result of each board from index `start` on stands one line too early (`shift` -1) or too late (+1). */
function isShifted(output: ProgramOutput, start: number, shift: -1 | 1): boolean {
  const { file, got } = output;
  const extraLines = got.length - file.verdicts.length;
  // A shift changes the number of lines, unless the program also adds or loses a line at the end.
  const isEvenedOut = extraLines === 0 && countWrongBoards(output) >= MIN_WRONG_FOR_SHIFT;
  if (extraLines !== shift && !isEvenedOut) return false;
  return file.verdicts.every((verdict, board) => {
    const line = board + shift;
    const isCompared = board >= start && line >= start && line < got.length;
    return !isCompared || got[line] === verdict;
  });
}

/** Describes results that are right up to some board, and from there on are off by one line. */
function describeShift(output: ProgramOutput): string | null {
  const start = output.file.verdicts.findIndex((verdict, at) => verdict !== output.got[at]);
  if (start < 0) return null;
  const sentence = (fault: string, neighbour: string): string =>
    `The results have slipped by one: ${fault} at or before board ${grouped(start + 1)}, and the later ones belong to the board ${neighbour}.`;
  if (isShifted(output, start, -1)) return sentence('a line is missing', 'after');
  if (isShifted(output, start, 1)) return sentence('there is an extra line', 'before');
  return null;
}

const marksOn = (board: Board, mark: string): number => board.split(mark).length - 1;

type Feature = [description: string, holds: (board: Board) => boolean];

/**
 * What wrong boards may have in common. The first feature that fits is reported, so the more specific ones come first.
 */
const FEATURES: Feature[] = [
  ['has a line for both players, where the first in the order of checking decides', hasTwoWinners],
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
  const answered = new Set<Board>();
  const wrong = new Set<Board>();
  const missedWins = new Set<Board>();
  // Lines can be paired with boards only in an output that has one line for each board.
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
    // A feature that the right boards all have too explains nothing, so it is not reported.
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

/** Describes a pattern that shows only across the outputs for many files. */
function describeFiles(outputs: ProgramOutput[], wrong: ProgramOutput[]): string | null {
  const [first] = outputs;
  if (!first || outputs.length < MIN_FILES) return null;
  if (outputs.every(({ got }) => isSame(got, first.got))) return 'The results are the same whatever the boards are.';
  if (wrong.length > outputs.length / 2 && outputs.every((output) => output.got[0] === output.file.verdicts[0])) {
    return 'The first board of each file is always right, and later ones are not. Look at how the blank line between boards is read, and at what is kept from the previous board.';
  }
  return null;
}
