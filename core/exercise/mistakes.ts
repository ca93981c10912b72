/**
 * The mistakes that students are known to make. A right program is modelled as five `Steps`, and a mistake replaces one
 * or two of them. `match-mistakes.ts` runs these models to find the mistakes that give a student's results, and the
 * test suite runs them to prove that the kit catches each one.
 *
 * To add a mistake, add a row to its step's table. Its sentence completes "The results match a program that".
 */
import type { Verdict } from '../judge/code.ts';
import { type Board, COLUMNS, DIAGONALS, EMPTY, LINES, type Line, lineName, pieceAt, ROWS } from '../rules/grid.ts';
import type { BoardFile } from './board-file.ts';

type Boards = Pick<BoardFile, 'boards' | 'boardsAfterStop'>;

/** What a line of a results file means. Null stands for a line that is no valid result, such as `. wins`. */
export type ParsedResult = Verdict | null;
/** The results that a program writes for one board. A right program writes exactly one. */
type Decide = (board: Board) => ParsedResult[];

/** What a program does, in order. */
interface Steps {
  /** Finds the winning lines on a board. */
  find(board: Board): Line[];
  /** Chooses which of those lines get a result. A right program chooses only the first. */
  choose(found: Line[], board: Board): Line[];
  /** Names the player who has won with a line. */
  name(line: Line, board: Board): ParsedResult;
  /** Gives what is written for a result. A mistake may change the result, drop it or add another. */
  write(result: ParsedResult): ParsedResult[];
  /** Goes through the boards of the file. */
  loop(file: Boards, decide: Decide): Iterable<ParsedResult>;
}

export interface Mistake {
  sentence: string;
  steps: Partial<Steps>;
  /** Only the tests of `--extra` catch this mistake. */
  isExtra?: true;
}

const isAlike = (board: Board, [a, b, c]: Line): boolean =>
  pieceAt(board, a) === pieceAt(board, b) && pieceAt(board, b) === pieceAt(board, c);
const markOn = (line: Line, board: Board): string => pieceAt(board, line[0]);
const isWon = (board: Board, line: Line): boolean => isAlike(board, line) && markOn(line, board) !== EMPTY;

function winsFor(mark: string): ParsedResult {
  if (mark === EMPTY) return null;
  return mark === 'X' ? 'X wins' : 'O wins';
}

function* decideEach(
  boards: Board[],
  decide: Decide,
  { from = 0, to = boards.length, by = 1 } = {},
): Generator<ParsedResult> {
  for (let at = from; at >= 0 && at < to; at += by) yield* decide(boards[at] ?? '');
}

const RIGHT: Steps = {
  find: (board) => LINES.filter((line) => isWon(board, line)),
  choose: (found) => found.slice(0, 1),
  name: (line, board) => winsFor(markOn(line, board)),
  write: (result) => [result],
  loop: ({ boards }, decide) => decideEach(boards, decide),
};

/**
 * The results of a program that makes these mistakes. They come one by one, so a comparison can stop at a difference.
 */
export function resultsOf(mistakes: Mistake[], file: Boards): Iterable<ParsedResult> {
  const { find, choose, name, write, loop }: Steps = Object.assign({}, RIGHT, ...mistakes.map(({ steps }) => steps));
  const known = new Map<Board, ParsedResult[]>();
  function decide(board: Board): ParsedResult[] {
    const chosen = choose(find(board), board);
    return chosen.length > 0 ? chosen.flatMap((line) => write(name(line, board))) : write('Draw');
  }
  return loop(file, (board) => {
    const results = known.get(board) ?? decide(board);
    known.set(board, results);
    return results;
  });
}

/** One program can make two mistakes only if they are in different steps. */
export function canCombine(a: Mistake, b: Mistake): boolean {
  return Object.keys(a.steps).every((step) => !(step in b.steps));
}

const CORNERS: Record<string, string> = {
  'major diagonal': ' (top left to bottom right)',
  'minor diagonal': ' (top right to bottom left)',
};

export function describeLine(line: Line): string {
  return `the ${lineName(line)}${CORNERS[lineName(line)] ?? ''}`;
}

function findsOnly(...lines: (Line | undefined)[]): Partial<Steps> {
  return { find: (board) => RIGHT.find(board).filter((line) => lines.includes(line)) };
}

function skips(...skipped: (Line | undefined)[]): Partial<Steps> {
  return findsOnly(...LINES.filter((line) => !skipped.includes(line)));
}

function neverFinds(lines: Line[]): Mistake {
  return { sentence: `never finds a win on ${lines.map(describeLine).join(' or ')}`, steps: skips(...lines) };
}

/**
 * One mistake for each set of two to seven lines that a program could miss. These are tried after `MISTAKES`, which has
 * better sentences for the common sets.
 */
export function missedLineSets(): Mistake[] {
  const sets = Array.from({ length: 2 ** LINES.length }, (_, bits) => LINES.filter((_, at) => bits & (1 << at)));
  return sets.filter(({ length }) => length > 1 && length < LINES.length).map(neverFinds);
}

const LAST_ROW = ROWS[2];
const LAST_COLUMN = COLUMNS[2];
const MINOR_DIAGONAL = DIAGONALS[1];

/** In `if (row) winner = ...; else winner = none;`, the `else` erases earlier wins. Only wins on `lines` survive. */
function elseResets(kept: string, ...lines: (Line | undefined)[]): Mistake {
  return {
    sentence: `keeps a win only on ${kept}, as when an "else" resets the winner that an earlier check has found`,
    steps: findsOnly(...lines),
  };
}

const IN_FINDING: Mistake[] = [
  ...LINES.map((line) => neverFinds([line])),
  { sentence: 'never checks the rows', steps: skips(...ROWS) },
  { sentence: 'never checks the columns', steps: skips(...COLUMNS) },
  { sentence: 'checks neither the major nor the minor diagonal', steps: skips(...DIAGONALS) },
  { sentence: 'checks only the rows, and no column or diagonal', steps: findsOnly(...ROWS) },
  {
    sentence: 'misses the last row and column, at the bottom and on the right, as when a loop stops one short',
    steps: skips(LAST_ROW, LAST_COLUMN),
  },
  {
    sentence: 'misses the first row and column, at the top and on the left, as when a loop starts at 1',
    steps: skips(ROWS[0], COLUMNS[0]),
  },
  { sentence: 'says Draw as soon as the first row has no win, before it checks the rest', steps: findsOnly(ROWS[0]) },
  {
    sentence:
      'checks only the first row, the first column and the diagonals, as when a loop returns in its first round',
    steps: findsOnly(ROWS[0], COLUMNS[0], ...DIAGONALS),
  },
  elseResets('the minor diagonal, which it checks last', MINOR_DIAGONAL),
  elseResets('the diagonals, which it checks last', ...DIAGONALS),
  elseResets('the last column and the diagonals', LAST_COLUMN, ...DIAGONALS),
  elseResets('the last row, the last column and the diagonals', LAST_ROW, LAST_COLUMN, ...DIAGONALS),
  elseResets('the last row, the last column and the minor diagonal', LAST_ROW, LAST_COLUMN, MINOR_DIAGONAL),
  elseResets('the last row, the columns and the diagonals', LAST_ROW, ...COLUMNS, ...DIAGONALS),
  elseResets('the rows, the last column and the diagonals', ...ROWS, LAST_COLUMN, ...DIAGONALS),
  {
    sentence: 'calls every full board a draw, as when it tests for a draw before it looks for a line',
    steps: { find: (board) => (board.includes(EMPTY) ? RIGHT.find(board) : []) },
  },
  { sentence: 'never finds any line, as when its comparisons can never be true', steps: findsOnly() },
  ...(['X', 'O'] as const).map(
    (mark): Mistake => ({
      sentence: `never finds a win for ${mark}, as when it compares with ${mark === 'O' ? 'the digit zero or a small o' : 'a small x'}`,
      steps: { find: (board) => RIGHT.find(board).filter((line) => markOn(line, board) !== mark) },
    }),
  ),
  // For a line of empty cells, such a program writes ". wins", or falls through to "Draw" or to "O wins".
  ...([null, 'Draw', 'O wins'] as const).map(
    (written): Mistake => ({
      sentence: 'takes three empty cells for a winning line',
      isExtra: true,
      steps: {
        find: (board) => LINES.filter((line) => isAlike(board, line)),
        name: (line, board) => RIGHT.name(line, board) ?? written,
      },
    }),
  ),
];

const RULE_OF_ORDER = 'the first line found decides, in the order rows from the top, then columns from the left';

/** Each player's first winning line, in the order of `marks`. */
function firstOfEach(marks: string[], found: Line[], board: Board): Line[] {
  return marks.flatMap((mark) => found.filter((line) => markOn(line, board) === mark).slice(0, 1));
}

function inOrder(order: Line[]): Partial<Steps> {
  return { choose: (found) => order.filter((line) => found.includes(line)).slice(0, 1) };
}

const IN_CHOOSING: Mistake[] = [
  {
    sentence: `looks for a line of X before any line of O, though ${RULE_OF_ORDER}`,
    steps: { choose: (found, board) => firstOfEach(['X', 'O'], found, board).slice(0, 1) },
  },
  {
    sentence: `looks for a line of O before any line of X, though ${RULE_OF_ORDER}`,
    steps: { choose: (found, board) => firstOfEach(['O', 'X'], found, board).slice(0, 1) },
  },
  { sentence: `lets the last line found decide, though ${RULE_OF_ORDER}`, steps: inOrder(LINES.toReversed()) },
  {
    sentence: 'lets the last winning row decide, though the first in order from the top does',
    steps: inOrder([...ROWS.toReversed(), ...COLUMNS, ...DIAGONALS]),
  },
  {
    sentence: 'lets the last winning column decide, though the first in order from the left does',
    steps: inOrder([...ROWS, ...COLUMNS.toReversed(), ...DIAGONALS]),
  },
  {
    sentence: `says Draw when both players have a line, though ${RULE_OF_ORDER}`,
    steps: { choose: (found, board) => (firstOfEach(['X', 'O'], found, board).length > 1 ? [] : found.slice(0, 1)) },
  },
  {
    sentence: 'writes a result for every line that it finds, and does not stop at the first',
    steps: { choose: (found) => found },
  },
  {
    sentence: 'writes two results when both players have a line, and does not stop at the first',
    steps: { choose: (found, board) => firstOfEach(['X', 'O'], found, board) },
  },
];

/** Reads the winner from the cell that `cellOf` gives. Cells are numbered from 1 to 9, row by row. */
function namesFrom(cellOf: (line: Line) => number): Partial<Steps> {
  return { name: (line, board) => winsFor(pieceAt(board, cellOf(line))) };
}

const IN_NAMING: Mistake[] = [
  {
    sentence: 'finds a win on the minor diagonal, but takes the winner from the top left cell',
    steps: namesFrom((line) => (line === MINOR_DIAGONAL ? 1 : line[0])),
  },
  {
    sentence: 'finds a win in a column, but takes the winner from the start of the row with that number',
    steps: namesFrom((line) => (COLUMNS.includes(line) ? 3 * line[0] - 2 : line[0])),
  },
  { sentence: 'takes the winner from the centre cell, whichever line has won', steps: namesFrom(() => 5) },
  { sentence: 'takes the winner from the top left cell, whichever line has won', steps: namesFrom(() => 1) },
  {
    sentence: 'gives the win to the player with more marks, and not to the one with the line',
    steps: { name: (_, board) => winsFor(board.split('X').length > board.split('O').length ? 'X' : 'O') },
  },
];

function writes(changes: Partial<Record<Verdict, ParsedResult[]>>): Partial<Steps> {
  return { write: (result) => (result && changes[result]) ?? [result] };
}

const IN_WRITING: Mistake[] = [
  { sentence: 'has X and O swapped', steps: writes({ 'X wins': ['O wins'], 'O wins': ['X wins'] }) },
  { sentence: 'says Draw where O has won', steps: writes({ 'O wins': ['Draw'] }) },
  { sentence: 'says Draw where X has won', steps: writes({ 'X wins': ['Draw'] }) },
  { sentence: 'says "X wins" for every line, also a line of O', steps: writes({ 'O wins': ['X wins'] }) },
  { sentence: 'says "O wins" for every line, also a line of X', steps: writes({ 'X wins': ['O wins'] }) },
  { sentence: 'never says Draw, and gives a board with no line to X', steps: writes({ Draw: ['X wins'] }) },
  { sentence: 'never says Draw, and gives a board with no line to O', steps: writes({ Draw: ['O wins'] }) },
  { sentence: 'writes nothing for a draw', steps: writes({ Draw: [] }) },
  {
    sentence: 'has no case for a draw, and writes something else where "Draw" belongs',
    steps: writes({ Draw: [null] }),
  },
  {
    sentence: 'writes Draw after a win too, as when an "else" or a "return" is missing',
    steps: writes({ 'X wins': ['X wins', 'Draw'], 'O wins': ['O wins', 'Draw'] }),
  },
];

const looping = (sentence: string, loop: Steps['loop']): Mistake => ({ sentence, steps: { loop } });

export const MISSES_STOP: Mistake = looping(
  'does not stop at q, and judges what follows it too, as when it compares "q" with a line that still has its line end, or with == in Java',
  function* ({ boards, boardsAfterStop }, decide) {
    yield* decideEach(boards, decide);
    yield* decideEach(boardsAfterStop, decide);
  },
);

const IN_LOOPING: Mistake[] = [
  MISSES_STOP,
  looping(
    'misses the last board, as when it stops at q before it has judged the board above it',
    ({ boards }, decide) => decideEach(boards, decide, { to: boards.length - 1 }),
  ),
  looping(
    'writes the last result twice, as when its loop goes round once more at q or at the end of the file',
    function* ({ boards }, decide) {
      yield* decideEach(boards, decide);
      yield* decideEach(boards.slice(-1), decide);
    },
  ),
  looping('skips the first board', ({ boards }, decide) => decideEach(boards, decide, { from: 1 })),
  looping('judges only the first board', ({ boards }, decide) => decideEach(boards.slice(0, 1), decide)),
  looping(
    'keeps only the last result, as when it opens results.txt again for each board and so overwrites it',
    ({ boards }, decide) => decideEach(boards.slice(-1), decide),
  ),
  looping('skips every second board', ({ boards }, decide) => decideEach(boards, decide, { by: 2 })),
  looping(
    'judges the first board again and again, as when the board is not cleared before the next is read',
    ({ boards }, decide) => decideEach(boards, () => decide(boards[0] ?? '')),
  ),
  looping('writes the results in reverse order', ({ boards }, decide) =>
    decideEach(boards, decide, { from: boards.length - 1, by: -1 }),
  ),
  looping(
    'does not reset the winner between boards, so that a draw gets the result of the previous board',
    function* ({ boards }, decide) {
      let last: ParsedResult = 'Draw';
      for (const result of decideEach(boards, decide)) {
        if (result !== 'Draw') last = result;
        yield last;
      }
    },
  ),
  looping(
    'does not reset its "somebody has won" flag between boards, so that it writes no draw after a win',
    function* ({ boards }, decide) {
      let hasWon = false;
      for (const result of decideEach(boards, decide)) {
        hasWon ||= result !== 'Draw';
        if (result !== 'Draw' || !hasWon) yield result;
      }
    },
  ),
  looping(
    'stops at the first board that has a winner, as when a "return" or a "break" leaves too much',
    function* ({ boards }, decide) {
      for (const result of decideEach(boards, decide)) {
        yield result;
        if (result !== 'Draw') return;
      }
    },
  ),
];

export const MISTAKES: Mistake[] = [...IN_FINDING, ...IN_CHOOSING, ...IN_NAMING, ...IN_WRITING, ...IN_LOOPING];
