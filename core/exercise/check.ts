/** Compares a student's results with the right ones, and puts the difference into words. */

import { decidingLine, type Verdict } from '../judge/code.ts';
import type { Board } from '../rules/grid.ts';
import { decodeText, notTextCause } from '../text/decode.ts';
import { counted, grouped, quoted } from '../words.ts';
import type { BoardFile } from './board-file.ts';
import { makeCsv } from './csv.ts';
import { countWrongBoards, type Diagnosis, diagnose } from './diagnose.ts';
import { FormatChecker } from './format-checker.ts';
import type { FoundMistake, ProgramOutput } from './match-mistakes.ts';
import { describeLine, type ParsedResult } from './mistakes.ts';
import { looksLikeResults, readResults } from './results-file.ts';

export interface WrongBoard {
  /** The board's number, counted from 1. */
  board: number;
  /** `cells` and `want` are null for an extra result after the last board. */
  cells: Board | null;
  want: Verdict | null;
  /** Null if the results end before this board. */
  got: string | null;
}

export interface CheckResult {
  /** `format` means that every winner is right, but the results are not in the exact words and layout. */
  verdict: 'right' | 'format' | 'wrong' | 'no-results';
  cause: string | null;
  firstWrong: WrongBoard | null;
  /** How many boards did not get the right winner. Wording is ignored: "Tie" for "Draw" counts as right. */
  wrongBoards: number;
  /** The known mistakes that the cause names. */
  mistakes: FoundMistake[];
}

/** How one results file differs from the right results. It has no cause yet: `explainWrong` works that out. */
export interface Comparison extends Omit<CheckResult, 'cause' | 'mistakes'>, ProgramOutput {
  /** How many results the file has. This can exceed the length of `got`: see `MAX_EXTRA_RESULTS`. */
  count: number;
  /** A sentence about the first departure from the exact words and layout, if there is one. */
  formatError: string | null;
}

/** A runaway program can write millions of results, so only this many are kept beyond the last board. */
const MAX_EXTRA_RESULTS = 10_000;

/** This is quoted in place of a line that a program wrote in a secret test. */
const HIDDEN_LINE = '[hidden]';

/**
 * A program could copy a secret test into its results, to read it in the feedback. So with `isSecret`, the comparison
 * holds no text from the results: a line is given by its meaning, such as `X wins`, or as `HIDDEN_LINE`.
 */
export function compare(file: BoardFile, text: string, { isSecret = false } = {}): Comparison {
  const want = file.verdicts;
  const maxKept = want.length + file.boardsAfterStop.length + MAX_EXTRA_RESULTS;
  const got: ParsedResult[] = [];
  const format = new FormatChecker((line) => (isSecret ? HIDDEN_LINE : line));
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
    format.add(line);
    if (!line.isAnswer) continue;
    const shown = isSecret ? (line.meaning ?? HIDDEN_LINE) : line.text;
    if (line.meaning !== want[count]) wrongWinner ??= boardAt(count, shown);
    if (line.text !== want[count]) wrongWords ??= boardAt(count, shown);
    if (count < maxKept) got.push(line.meaning);
    count++;
  }
  const facts = { file, got, count, wrongBoards: countWrongBoards({ file, got }) };
  if (count === 0) return { ...facts, verdict: 'no-results', formatError: null, firstWrong: null };
  if (count < want.length) wrongWinner ??= boardAt(count, null);
  const formatError = format.describe();
  if (wrongWinner) return { ...facts, verdict: 'wrong', formatError, firstWrong: wrongWinner };
  return { ...facts, verdict: formatError ? 'format' : 'right', formatError, firstWrong: wrongWords };
}

/** Such as `Board 2 should be "X wins", but the result is "Draw".` */
export function describeWrongBoard({ board, want, got }: WrongBoard): string {
  if (want === null) return `After the last board there is an extra line, ${quoted(got ?? '')}.`;
  const outcome = got === null ? 'has no result' : `the result is ${quoted(got)}`;
  return `Board ${grouped(board)} should be "${want}", but ${outcome}.`;
}

/** Such as `Board 3: won on the top row`, to stand beside a drawing of that board. */
export function captionOf(number: number, cells: Board): string {
  const line = decidingLine(cells);
  return `Board ${grouped(number)}: ${line ? `won on ${describeLine(line)}` : 'nobody has a line'}`;
}

/** The cause to show under a drawing of the first wrong board. Null if the cause would only repeat the drawing. */
export function causeBeyondDrawing({ cause, firstWrong }: CheckResult): string | null {
  return firstWrong && cause === describeWrongBoard(firstWrong) ? null : cause;
}

/** Such as `4 results for 3 boards: 1 extra line.` Null if there is one result for each board. */
function describeCount({ file, count }: Comparison): string | null {
  const extra = count - file.boards.length;
  if (extra === 0) return null;
  const lines = extra > 0 ? counted(extra, 'extra line') : counted(-extra, 'missing line');
  return `${counted(count, 'result')} for ${counted(file.boards.length, 'board')}: ${lines}.`;
}

/** Explains the wrong winners in `failed`. `all` holds that comparison and any others of the same program. */
export function explainWrong(failed: Comparison, all: Comparison[]): Diagnosis {
  const { firstWrong } = failed;
  if (all.every(({ got }) => got.every((meaning) => meaning === null))) {
    const text = `No line is a result: the first is ${quoted(firstWrong?.got ?? '')}, where "X wins", "O wins" or "Draw" belongs.`;
    return { text, mistakes: [] };
  }
  const diagnosis = diagnose(all) ?? { text: firstWrong ? describeWrongBoard(firstWrong) : '', mistakes: [] };
  const count = describeCount(failed);
  return count ? { ...diagnosis, text: `${count} ${diagnosis.text}` } : diagnosis;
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

/** One student's results file, as the command or the site has tried to read it. */
export type ResultsContent =
  { kind: 'read'; bytes: Uint8Array } | { kind: 'missing' } | { kind: 'unreadable'; cause: string };

/** A file that cannot be checked counts as having no results, so that the rest of a class is still checked. */
export function checkResultsFile(boards: BoardFile, name: string, content: ResultsContent): NamedCheck {
  const unchecked = (cause: string): NamedCheck => ({ name, ...check(boards, null), cause });
  if (content.kind === 'missing') return { name, ...check(boards, null) };
  if (content.kind === 'unreadable') return unchecked(content.cause);

  const text = decodeText(content.bytes);
  const notText = notTextCause(text);
  // A control character does not always mean a binary file: a C program may write the null that ends each string.
  if (notText && !looksLikeResults(text)) return unchecked(`The file cannot be checked: ${notText}.`);
  return { name, ...check(boards, text) };
}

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
