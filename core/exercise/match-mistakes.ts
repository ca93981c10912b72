/**
 * Finds the fewest known mistakes that together explain a student's results. It simulates a program with each
 * combination of mistakes, and keeps the combinations that give exactly those results.
 */
import { decidingLine, verdictOf } from '../judge/code.ts';
import type { Board } from '../rules/grid.ts';
import type { BoardFile } from './board-file.ts';
import {
  canCombine,
  describeLine,
  MISSES_STOP,
  MISTAKES,
  type Mistake,
  missedLineSets,
  type ParsedResult,
  resultsOf,
} from './mistakes.ts';

/** What one program wrote for one file. */
export interface ProgramOutput {
  file: BoardFile;
  got: ParsedResult[];
}

export interface FoundMistake {
  /** Completes the phrase "a program that", as "never checks the rows" does. */
  sentence: string;
  /** A board that shows this mistake alone, and what goes wrong on it. */
  example: { cells: Board; caption: string };
}

/** If more combinations than this fit the results, the boards are too few to tell them apart, and none is named. */
const MAX_ALTERNATIVES = 2;
/** With fewer boards than these, some combination of two or three mistakes would fit by chance. */
const MIN_BOARDS_FOR_TWO = 30;
const MIN_BOARDS_FOR_THREE = 200;
/**
 * With more boards than this, only single mistakes are tried, because simulating thousands of combinations is too slow.
 */
const MAX_BOARDS_FOR_SEVERAL = 5000;
const DRAWN_BOARD = 'XOXXOOOXX';

/**
 * The first line at which a program with these mistakes departs from `got`, or null if it never does. `written` is what
 * that program writes there, and is absent if its results have ended.
 */
function firstDifference(
  mistakes: Mistake[],
  { file, got }: ProgramOutput,
): { at: number; written?: ParsedResult } | null {
  let at = 0;
  for (const written of resultsOf(mistakes, file)) {
    if (written !== got[at]) return { at, written };
    at++;
  }
  return at < got.length ? { at } : null;
}

function matches(mistakes: Mistake[], output: ProgramOutput): boolean {
  const difference = firstDifference(mistakes, output);
  if (!difference) return true;
  // A program that reads past q into text that is not boards may write anything for it, so any extra lines fit.
  const { textAfterStop, boardsAfterStop } = output.file;
  const readsOnIntoText = mistakes.includes(MISSES_STOP) && Boolean(textAfterStop) && boardsAfterStop.length === 0;
  return readsOnIntoText && difference.written === undefined;
}

/** Extends each combination by one mistake that comes later in `MISTAKES`, so that no combination is made twice. */
function* withOneMore(programs: Iterable<Mistake[]>): Generator<Mistake[]> {
  for (const program of programs) {
    const next = Math.max(...program.map((mistake) => MISTAKES.indexOf(mistake))) + 1;
    for (const added of MISTAKES.slice(next)) {
      if (program.every((mistake) => canCombine(mistake, added))) yield [...program, added];
    }
  }
}

/** The combinations to try, in rounds. Earlier rounds hold simpler explanations. */
function* rounds(boards: number): Generator<Iterable<Mistake[]>> {
  const singles = MISTAKES.map((mistake) => [mistake]);
  yield singles;
  if (boards < MIN_BOARDS_FOR_TWO || boards > MAX_BOARDS_FOR_SEVERAL) return;
  const lineSets = missedLineSets().map((mistake) => [mistake]);
  yield lineSets;
  yield withOneMore(singles);
  if (boards < MIN_BOARDS_FOR_THREE) return;
  yield withOneMore(lineSets);
  yield withOneMore(withOneMore(singles));
}

/** Of the combinations that give the same results on all 512 full boards, this keeps only the first. */
function withoutEquivalents(programs: Mistake[][]): Mistake[][] {
  const boards = Array.from({ length: 2 ** 9 }, (_, bits) =>
    bits.toString(2).padStart(9, '0').replaceAll('0', 'O').replaceAll('1', 'X'),
  );
  // Two files are tried, because some mistakes differ only if the first board is a win, and others only if it is a
  // draw.
  const files = [boards, [DRAWN_BOARD, ...boards]].map((each) => ({ boards: each, boardsAfterStop: [DRAWN_BOARD] }));
  const results = programs.map((program) => files.map((file) => [...resultsOf(program, file)]).join());
  return programs.filter((_, at) => results.indexOf(results[at] ?? '') === at);
}

function describeExample(cells: Board, isExtraLine: boolean, written: ParsedResult | undefined): string {
  if (isExtraLine) return 'This board gets a result that nothing asks for.';
  const line = decidingLine(cells);
  const situation = line ? `Won on ${describeLine(line)}` : 'Nobody has a line';
  return `${situation}: it should get "${verdictOf(cells)}", but gets ${describeWritten(written)}.`;
}

function describeWritten(written: ParsedResult | undefined): string {
  if (written === undefined) return 'nothing';
  return written === null ? 'no result' : `"${written}"`;
}

/** The board that result number `at` (from 0) is for. An extra result is for the last board, or for one after `q`. */
function boardAtLine(mistake: Mistake, { boards, boardsAfterStop }: BoardFile, at: number): Board {
  const afterStop = mistake === MISSES_STOP ? boardsAfterStop[0] : undefined;
  return boards[at] ?? afterStop ?? boards.at(-1) ?? '';
}

/** Each mistake with the first board that it gets wrong, in the order of those boards. */
function withExamples(mistakes: Mistake[], outputs: ProgramOutput[]): FoundMistake[] {
  const shown = mistakes.map((mistake) => {
    const { sentence } = mistake;
    for (const [fileAt, { file }] of outputs.entries()) {
      const difference = firstDifference([mistake], { file, got: file.verdicts });
      if (!difference) continue;
      const { at, written } = difference;
      const cells = boardAtLine(mistake, file, at);
      const caption = describeExample(cells, at >= file.boards.length, written);
      return { fileAt, at, found: { sentence, example: { cells, caption } } };
    }
    const cells = outputs[0]?.file.boards.at(-1) ?? '';
    return { fileAt: outputs.length, at: 0, found: { sentence, example: { cells, caption: 'The last board.' } } };
  });
  return shown.sort((a, b) => a.fileAt - b.fileAt || a.at - b.at).map(({ found }) => found);
}

/** The combinations of mistakes that fit. There is more than one if these boards cannot tell them apart. */
export function matchMistakes(outputs: ProgramOutput[]): FoundMistake[][] {
  const boards = outputs.reduce((sum, { file }) => sum + file.boards.length, 0);
  for (const round of rounds(boards)) {
    const matching: Mistake[][] = [];
    for (const program of round) {
      if (outputs.every((output) => matches(program, output))) matching.push(program);
    }
    if (matching.length === 0) continue;
    const distinct = matching.length > 1 ? withoutEquivalents(matching) : matching;
    return distinct.length > MAX_ALTERNATIVES ? [] : distinct.map((program) => withExamples(program, outputs));
  }
  return [];
}

export interface MistakeGroup<Student> extends FoundMistake {
  students: Student[];
}

/** The commonest mistake comes first. A student who has made two is in both groups. */
export function groupByMistake<Student extends { mistakes: FoundMistake[] }>(
  students: Student[],
): MistakeGroup<Student>[] {
  const groups = new Map<string, MistakeGroup<Student>>();
  for (const student of students) {
    for (const mistake of student.mistakes) {
      const group = groups.get(mistake.sentence) ?? { ...mistake, students: [] };
      group.students.push(student);
      groups.set(mistake.sentence, group);
    }
  }
  return [...groups.values()].sort((a, b) => b.students.length - a.students.length);
}
