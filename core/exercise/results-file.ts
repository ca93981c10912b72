/**
 * Reads a student's `results.txt` leniently, so that "Tie" for "Draw" counts as wrong wording and not as a wrong
 * result. A file may have millions of lines, so they are yielded one by one and never stored.
 */
import { VERDICTS, type Verdict } from '../judge/code.ts';
import { LINE_END } from '../text/decode.ts';
import { withoutLookalikes } from './lookalikes.ts';
import type { ParsedResult } from './mistakes.ts';

export interface ResultsLine {
  number: number;
  /** The line as it was written, cut to `MAX_LINE_LENGTH`. */
  text: string;
  meaning: ParsedResult;
  /** Whether the line is the answer for a board. A blank line, a heading or an echoed board is not. */
  isAnswer: boolean;
}

const MAX_LINE_LENGTH = 200;
/** Most lines of a file repeat, so the meanings of this many are cached. */
const MAX_CACHED_LINES = 1000;
/** This much of a file is enough to tell whether it holds results. */
export const SAMPLE_LENGTH = 16 * 1024;

const DRAW_WORDS = /\b(draw|drawn|tie|tied|cats?|stalemate|nobody|neither|none|no ?one|no (winner|win))\b|^\W*[dt]\W*$/;
/** Finds the results in a file that has no line ends, such as `X winsDraw`. */
const RESULT_WORDS = /[XO] ?wins|draw/gi;
/** A total, such as `X wins: 12` or `X won 3 games`. */
const TOTAL = /\b(wins?|won|draw|tie)\W*\d|\btotal\b/i;

/** `Player X wins!`, `3: x` and `Tie` have a meaning. `X O X` and `. wins` have none. */
function meaningOf(text: string): ParsedResult {
  if (VERDICTS.includes(text as Verdict)) return text as Verdict;
  const words = withoutLookalikes(text).toLowerCase();
  if (DRAW_WORDS.test(words)) return 'Draw';
  const marks = words.match(/(?<![a-z])[xo](?=wins|won|[^a-z]|$)/g) ?? [];
  if (marks.length !== 1) return null;
  // A board's row such as `X..`, and a line such as `X loses`, also have exactly one mark.
  if (/^[xo.]{3}$|\b(not|los[et]s?)\b/.test(words)) return null;
  return marks[0] === 'x' ? 'X wins' : 'O wins';
}

/** Accepts any kind of line end, and a last line without one. */
function* splitLines(text: string): Generator<[number: number, line: string]> {
  const lineEnd = new RegExp(LINE_END, 'g');
  for (let start = 0, number = 1; start < text.length; number++) {
    const end = lineEnd.exec(text);
    yield [number, text.slice(start, Math.min(end?.index ?? text.length, start + MAX_LINE_LENGTH))];
    start = end ? lineEnd.lastIndex : text.length;
  }
}

function* splitJoinedResults(text: string): Generator<[number: number, line: string]> {
  for (const [result] of text.matchAll(RESULT_WORDS)) yield [1, result];
}

function* linesOf(text: string): Generator<ResultsLine> {
  const [, secondResult] = splitJoinedResults(text);
  const isJoined = secondResult !== undefined && !LINE_END.test(text.trim());
  const meanings = new Map<string, ParsedResult>();
  for (const [number, line] of isJoined ? splitJoinedResults(text) : splitLines(text)) {
    const meaning = meanings.has(line) ? (meanings.get(line) ?? null) : meaningOf(line);
    if (meanings.size < MAX_CACHED_LINES) meanings.set(line, meaning);
    yield { number, text: line, meaning, isAnswer: line.trim() !== '' };
  }
}

type AnswerFilter = (line: ResultsLine) => boolean;

const isNotBlank: AnswerFilter = ({ text }) => text.trim() !== '';
const hasMeaning: AnswerFilter = ({ meaning }) => meaning !== null;
/** This leaves out a total, and a line such as `Player X` that names a player without saying that they win. */
const statesResult: AnswerFilter = ({ meaning, text }) =>
  meaning !== null && !TOTAL.test(text) && (meaning === 'Draw' || /w[io]n/i.test(text));

/** The rules by which answers may be told from other lines, from the widest to the narrowest. */
const ANSWER_FILTERS = [isNotBlank, hasMeaning, statesResult];

/** Whether most of the first lines of a text name a winner or a draw. */
export function looksLikeResults(text: string): boolean {
  const lines = [...linesOf(text.slice(0, SAMPLE_LENGTH))].filter(isNotBlank);
  return lines.filter(hasMeaning).length > lines.length / 2;
}

/**
 * If one unknown word, such as `Empate`, stands at every drawn board and nowhere else, it is the student's word for a
 * draw.
 */
function findWordForDraw(text: string, wanted: Verdict[]): string | null {
  let word: string | null = null;
  let at = 0;
  let hasWin = false;
  for (const line of linesOf(text)) {
    if (!line.isAnswer) continue;
    const isUnknown = line.meaning === null;
    const isDrawnBoard = wanted[at++] === 'Draw';
    if (isUnknown !== isDrawnBoard) return null;
    hasWin ||= !isUnknown;
    if (!isUnknown) continue;
    word ??= line.text;
    if (line.text !== word) return null;
  }
  // A lone message such as "File not found" is no result, even if the first board happens to be a draw.
  const isMessage = !hasWin && at !== wanted.length;
  if (word === null || isMessage) return null;
  const isPlausible = /^\p{L}{2}/u.test(word) && !/win|error|invalid|null|undefined/i.test(word);
  return isPlausible ? word : null;
}

/** Yields every line. Its `isAnswer` is set by the filter that comes nearest to finding one answer for each board. */
export function* readResults(text: string, wanted: Verdict[]): Generator<ResultsLine> {
  const filters = ANSWER_FILTERS.map((isAnswer) => ({ isAnswer, count: 0 }));
  for (const line of linesOf(text)) {
    for (const filter of filters) if (filter.isAnswer(line)) filter.count++;
  }
  const [nearest] = filters
    .filter(({ count }) => count > 0)
    .sort((a, b) => Math.abs(a.count - wanted.length) - Math.abs(b.count - wanted.length));
  if (!nearest) return;

  const wordForDraw = findWordForDraw(text, wanted);
  for (const line of linesOf(text)) {
    if (line.text === wordForDraw) line.meaning = 'Draw';
    line.isAnswer = nearest.isAnswer(line);
    yield line;
  }
}
