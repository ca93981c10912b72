/** Generates the kit: the sample tests that students get, and the secret tests that their programs are marked with. */
import { decidingLine, verdictOf } from '../judge/code.ts';
import { type Board, COLUMNS, DIAGONALS, EMPTY, hasLineOf, ROWS } from '../rules/grid.ts';
import { boardPicker, hasTwoWinners } from './board-picker.ts';
import { makeBoards, STOP_LINE } from './exact-format.ts';

export const MAX_SEED = 2 ** 32 - 1;

export interface KitTest {
  /** Such as `sample/1-three-results` or `secret/02-columns`. */
  name: string;
  input: string;
  answer: string;
  /** The boards before `q`. */
  boards: Board[];
  /** A `results.txt` that is already there when the program starts. */
  oldResults?: string;
}

interface TestPlan {
  title: string;
  boards: Board[];
  /** The text after the last board. The default is the line `q`. */
  ending?: string;
  oldResults?: string;
}

const EXAMPLE_PLAN: TestPlan = { title: 'three-results', boards: ['XXXOOXOXO', 'XOXXOOOXX', 'OXXXOXOXO'] };
const SAMPLE_PLANS: TestPlan[] = [
  EXAMPLE_PLAN,
  { title: 'after-q', boards: ['OXXOXOOOX', 'OXOXXXOOX'], ending: `${STOP_LINE}${makeBoards(['OOOXXOXOX'])}` },
  { title: 'two-lines', boards: ['OOOXOXXXX', 'XOOXOXXOX'] },
];

/** Most tests check one thing, such as the columns, so that a program with one mistake keeps most of its score. */
function secretPlans(seed: number, isExtra: boolean): TestPlan[] {
  const { every, full, draws, shuffled, sample, wonOn } = boardPicker(seed);
  const mixed = (): Board[] => [...sample(1, draws), ...sample(3, wonOn([...ROWS, ...COLUMNS], 1))];

  const plans: TestPlan[] = [
    { title: 'one-board', boards: sample(1, wonOn(ROWS.slice(0, 1), 1)) },
    { title: 'rows', boards: wonOn(ROWS, 2) },
    { title: 'columns', boards: wonOn(COLUMNS, 2) },
    { title: 'diagonals', boards: wonOn(DIAGONALS, 3) },
    { title: 'draws', boards: [...mixed(), ...sample(4, draws), ...mixed()] },
    { title: 'two-winners', boards: shuffled(full.filter(hasTwoWinners)) },
    { title: 'boards-after-q', boards: mixed(), ending: `${STOP_LINE}${makeBoards(mixed())}${STOP_LINE}` },
    { title: 'every-board', boards: shuffled(full) },
    { title: 'words-after-q', boards: mixed(), ending: `${STOP_LINE}That is all.\n\nXO\n` },
  ];
  if (!isExtra) return plans;

  const unfinished = every.filter((board) => board.includes(EMPTY) && !hasTwoWinners(board));
  // These boards catch a program that takes three empty cells for a winning line.
  const withEmptyLine = unfinished.filter((board) => hasLineOf(board, EMPTY));
  const won = withEmptyLine.filter((board) => decidingLine(board));
  const drawn = withEmptyLine.filter((board) => !decidingLine(board));
  const emptyCells = [...sample(20, unfinished), ...sample(16, won), ...sample(4, drawn)];
  return [
    ...plans,
    { title: 'empty-cells', boards: shuffled(emptyCells) },
    // The old file is longer than the right results, so a program that overwrites it without truncating it fails.
    { title: 'old-results', boards: mixed(), oldResults: 'O wins\nX wins\nDraw\n'.repeat(4) },
    { title: 'no-q', boards: mixed(), ending: '' },
    { title: 'last-blank-line', boards: mixed(), ending: '\n' },
  ];
}

function toTest(prefix: string, { title, boards, ending = STOP_LINE, oldResults }: TestPlan): KitTest {
  return {
    name: `${prefix}-${title}`,
    input: makeBoards(boards) + ending,
    answer: boards.map((board) => `${verdictOf(board)}\n`).join(''),
    boards,
    oldResults,
  };
}

/** The tests that students get. The first is the statement's example. */
export const SAMPLES: KitTest[] = SAMPLE_PLANS.map((plan, at) => toTest(`sample/${at + 1}`, plan));
export const EXAMPLE: KitTest = toTest('sample/1', EXAMPLE_PLAN);

/** The samples, then the secret tests. `isExtra` adds the tests of `--extra`, such as boards with empty cells. */
export function makeKit(seed: number, isExtra: boolean): KitTest[] {
  return [
    ...SAMPLES,
    ...secretPlans(seed, isExtra).map((plan, at) => toTest(`secret/${String(at + 1).padStart(2, '0')}`, plan)),
  ];
}
