/** Finds the fewest known mistakes that together give exactly a program's results. */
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
  /** It goes on from "a program that". */
  sentence: string;
  /** A board that shows this mistake alone, and what goes wrong on it. */
  example: { cells: Board; caption: string };
}

/** When more programs than this give the same results, the boards are too few to tell them apart. */
const MAX_ALTERNATIVES = 2;
/** On fewer boards, some two or three mistakes would match by chance. */
const MIN_BOARDS_FOR_TWO = 30;
const MIN_BOARDS_FOR_THREE = 200;
/** Thousands of combinations can agree with a long file almost to its end, so on more boards than this none is tried. */
const MAX_BOARDS_FOR_SEVERAL = 5000;
const DRAWN_BOARD = 'XOXXOOOXX';

/** The first place where the results differ, with what a program with the mistakes writes there. Null if nowhere. */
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
  // Nobody can say what a program makes of text after q that is not boards.
  const { textAfterStop, boardsAfterStop } = output.file;
  const readsOnIntoText = mistakes.includes(MISSES_STOP) && Boolean(textAfterStop) && boardsAfterStop.length === 0;
  return readsOnIntoText && difference.written === undefined;
}

/** Each program with one more mistake from the table. */
function* withOneMore(programs: Iterable<Mistake[]>): Generator<Mistake[]> {
  for (const program of programs) {
    const next = Math.max(...program.map((mistake) => MISTAKES.indexOf(mistake))) + 1;
    for (const added of MISTAKES.slice(next)) {
      if (program.every((mistake) => canCombine(mistake, added))) yield [...program, added];
    }
  }
}

/** The programs to try, in rounds from the simplest explanation on. */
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

/** Programs that agree on every board without an empty cell make one mistake, as far as the exercise goes. */
function withoutEquivalents(programs: Mistake[][]): Mistake[][] {
  const boards = Array.from({ length: 2 ** 9 }, (_, bits) =>
    bits.toString(2).padStart(9, '0').replaceAll('0', 'O').replaceAll('1', 'X'),
  );
  // Some mistakes in the loop differ only if the first board is won, and others only if it is drawn.
  const files = [boards, [DRAWN_BOARD, ...boards]].map((each) => ({ boards: each, boardsAfterStop: [DRAWN_BOARD] }));
  const results = programs.map((program) => files.map((file) => [...resultsOf(program, file)]).join());
  return programs.filter((_, at) => results.indexOf(results[at] ?? '') === at);
}

function describeExample(cells: Board, isExtraLine: boolean, written: ParsedResult | undefined): string {
  if (isExtraLine) return 'This board gets a result that nothing asks for.';
  const line = decidingLine(cells);
  const got = written === undefined ? 'nothing' : written === null ? 'no result' : `"${written}"`;
  return `${line ? `Won on ${describeLine(line)}` : 'Nobody has a line'}: it should get "${verdictOf(cells)}", but gets ${got}.`;
}

/** Each mistake with the first board that it gets wrong, in the order of those boards. */
function withExamples(mistakes: Mistake[], outputs: ProgramOutput[]): FoundMistake[] {
  const shown = mistakes.map((mistake) => {
    const { sentence } = mistake;
    for (const [fileAt, { file }] of outputs.entries()) {
      const difference = firstDifference([mistake], { file, got: file.verdicts });
      if (!difference) continue;
      const { at, written } = difference;
      const cells =
        file.boards[at] ?? ((mistake === MISSES_STOP && file.boardsAfterStop[0]) || file.boards.at(-1)) ?? '';
      const caption = describeExample(cells, at >= file.boards.length, written);
      return { fileAt, at, found: { sentence, example: { cells, caption } } };
    }
    const cells = outputs[0]?.file.boards.at(-1) ?? '';
    return { fileAt: outputs.length, at: 0, found: { sentence, example: { cells, caption: 'The last board.' } } };
  });
  return shown.sort((a, b) => a.fileAt - b.fileAt || a.at - b.at).map(({ found }) => found);
}

/** The mistakes of each program that matches: none, one, or a few that these boards cannot tell apart. */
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
