/** Compares a student's results with the judge's. */

import { decidingLine, type Verdict } from '../judge/code.ts';
import type { Board } from '../rules/grid.ts';
import { counted, grouped, quoted } from '../words.ts';
import type { BoardFile } from './board-file.ts';
import { makeCsv } from './csv.ts';
import { countWrongBoards, type Diagnosis, diagnose } from './diagnose.ts';
import { FormatChecker } from './format-checker.ts';
import type { FoundMistake, ProgramOutput } from './match-mistakes.ts';
import { describeLine, type ParsedResult } from './mistakes.ts';
import { readResults } from './results-file.ts';

/** `got` is null where the results end too soon. `cells` and `want` are null where they go on after the last board. */
export interface WrongBoard {
  board: number;
  cells: Board | null;
  want: Verdict | null;
  got: string | null;
}

export interface CheckResult {
  verdict: 'right' | 'format' | 'wrong' | 'no-results';
  cause: string | null;
  firstWrong: WrongBoard | null;
  /** The boards whose line does not name the right winner, in whatever words. */
  wrongBoards: number;
  /** The known mistakes that the cause names. */
  mistakes: FoundMistake[];
}

/** A check without its cause. `explainWrong` adds that, and does better the more comparisons of one program it has. */
export interface Comparison extends Omit<CheckResult, 'cause' | 'mistakes'>, ProgramOutput {
  /** How many results there are. `got` leaves out those that are far beyond the last board. */
  count: number;
  formatError: string | null;
}

/** How many results are kept beyond the last board. A mistake that writes more than that is not named. */
const MAX_EXTRA_RESULTS = 10_000;

export function compare(file: BoardFile, text: string): Comparison {
  const want = file.verdicts;
  const maxKept = want.length + file.boardsAfterStop.length + MAX_EXTRA_RESULTS;
  const got: ParsedResult[] = [];
  const formatError = new FormatChecker();
  let count = 0;
  let wrongWinner: WrongBoard | null = null;
  let wrongWords: WrongBoard | null = null;
  const boardAt = (at: number, written: string | null): WrongBoard => ({
    board: at + 1,
    cells: file.boards[at] ?? null,
    want: want[at] ?? null,
    got: written,
  });

  for (const line of readResults(text, want)) {
    formatError.add(line);
    if (!line.isAnswer) continue;
    if (line.meaning !== want[count]) wrongWinner ??= boardAt(count, line.text);
    if (line.text !== want[count]) wrongWords ??= boardAt(count, line.text);
    if (++count <= maxKept) got.push(line.meaning);
  }
  const facts = { file, got, count, wrongBoards: countWrongBoards({ file, got }) };
  if (count === 0) return { ...facts, verdict: 'no-results', formatError: null, firstWrong: null };
  if (count < want.length) wrongWinner ??= boardAt(count, null);
  const slip = formatError.describe();
  const verdict = wrongWinner ? 'wrong' : slip ? 'format' : 'right';
  return { ...facts, verdict, formatError: slip, firstWrong: wrongWinner ?? wrongWords };
}

/** Such as `Board 2 is "X wins", but the result is "Draw".` */
export function describeWrongBoard({ board, want, got }: WrongBoard): string {
  if (want === null) return `After the last board there is an extra line, ${quoted(got ?? '')}.`;
  return `Board ${grouped(board)} should be "${want}", but ${got === null ? 'has no result' : `the result is ${quoted(got)}`}.`;
}

/** Such as `Board 3: won on the top row`, to stand beside a drawing of that board. */
export function captionOf(number: number, cells: Board): string {
  const line = decidingLine(cells);
  return `Board ${grouped(number)}: ${line ? `won on ${describeLine(line)}` : 'nobody has a line'}`;
}

/** The cause, unless it only repeats what a drawing of the first wrong board shows, as when no mistake is known. */
export function causeBeyondDrawing({ cause, firstWrong }: CheckResult): string | null {
  return firstWrong && cause === describeWrongBoard(firstWrong) ? null : cause;
}

/** Why the winners of a comparison are wrong. `all` has it and any others of the same program. */
export function explainWrong({ file, count, firstWrong }: Comparison, all: Comparison[]): Diagnosis {
  if (all.every((each) => each.got.every((meaning) => meaning === null))) {
    const text = `No line is a result: the first is ${quoted(firstWrong?.got ?? '')}, where "X wins", "O wins" or "Draw" belongs.`;
    return { text, mistakes: [] };
  }
  const surplus = count - file.boards.length;
  const lines = surplus > 0 ? counted(surplus, 'extra line') : counted(-surplus, 'missing line');
  const counts =
    surplus === 0 ? '' : `${counted(count, 'result')} for ${counted(file.boards.length, 'board')}: ${lines}. `;
  const diagnosis = diagnose(all);
  const text = counts + (diagnosis?.text ?? (firstWrong ? describeWrongBoard(firstWrong) : ''));
  return { text, mistakes: diagnosis?.mistakes ?? [] };
}

/** `results` is null for a file that is missing. */
export function check(file: BoardFile, results: string | null): CheckResult {
  const comparison = compare(file, results ?? '');
  const { verdict, firstWrong, wrongBoards, formatError } = comparison;
  const checked = { verdict, cause: formatError, firstWrong, wrongBoards, mistakes: [] };
  if (results === null) return { ...checked, cause: 'There is no such file.' };
  if (verdict === 'no-results')
    return { ...checked, cause: 'The file is empty, as when a program ends without closing it.' };
  if (verdict !== 'wrong') return checked;
  const { text, mistakes } = explainWrong(comparison, [comparison]);
  return { ...checked, cause: formatError ? `${text} ${formatError}` : text, mistakes };
}

/** Such as `wrong on 2 of 40 boards`. */
export function describeCheck({ verdict, wrongBoards }: CheckResult, boards: number): string {
  if (verdict === 'right') return `right on ${boards === 1 ? 'the one board' : `all ${counted(boards, 'board')}`}`;
  if (verdict === 'format') return 'the right winners, in the wrong format';
  if (verdict === 'no-results') return 'no results';
  return wrongBoards === 0
    ? 'wrong, with too many results'
    : `wrong on ${grouped(wrongBoards)} of ${counted(boards, 'board')}`;
}

export type NamedCheck = CheckResult & { name: string };

export function makeChecksCsv(checks: NamedCheck[]): string {
  return makeCsv([
    ['Name', 'Verdict', 'Wrong boards', 'First wrong board', 'Cause'],
    ...checks.map(({ name, verdict, wrongBoards, firstWrong, cause }) => [
      name,
      verdict,
      wrongBoards,
      firstWrong?.board ?? null,
      cause,
    ]),
  ]);
}
