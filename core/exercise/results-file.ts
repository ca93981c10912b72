/**
 * A student's `results.txt`, read for what it means, so that a wrong winner can be told from a wrong wording. A file may
 * have millions of lines, so they are handed on one by one and never kept.
 */
import { VERDICTS, type Verdict } from '../judge/code.ts';
import { LINE_END } from '../text/decode.ts';
import { withoutLookalikes } from './lookalikes.ts';
import type { ParsedResult } from './mistakes.ts';

export interface ResultsLine {
  number: number;
  /** Cut to `MAX_LINE_LENGTH`. */
  text: string;
  meaning: ParsedResult;
  /** Whether it stands for a board. Blank lines, a heading or a copy of each board do not. */
  isAnswer: boolean;
}

const MAX_LINE_LENGTH = 200;
const MAX_REMEMBERED_LINES = 1000;

const DRAW_WORDS = /\b(draw|drawn|tie|tied|cats?|stalemate|nobody|neither|none|no ?one|no (winner|win))\b|^\W*[dt]\W*$/;
/** A result's own words. They let a file with no line ends, such as `X winsDraw`, be cut into its results. */
const RESULT_WORDS = /[XO] ?wins|draw/gi;
/** A total, such as `X wins: 12` or `X won 3 games`. */
const TOTAL = /\b(wins?|won|draw|tie)\W*\d|\btotal\b/i;

/** `Player X wins!`, `3: x` and `Tie` have a meaning. `X O X` and `. wins` have none. */
function meaningOf(text: string): ParsedResult {
  if (VERDICTS.includes(text as Verdict)) return text as Verdict;
  const words = withoutLookalikes(text).toLowerCase();
  if (DRAW_WORDS.test(words)) return 'Draw';
  const marks = words.match(/(?<![a-z])[xo](?=wins|won|[^a-z]|$)/g) ?? [];
  // A board's row, such as `X..`, has one mark too.
  if (marks.length !== 1 || /^[xo.]{3}$|\b(not|los[et]s?)\b/.test(words)) return null;
  return marks[0] === 'x' ? 'X wins' : 'O wins';
}

/** Any kind of line end, and a missing last one, are as good as the exact form. */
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
  const [, second] = splitJoinedResults(text);
  const isJoined = second !== undefined && !LINE_END.test(text.trim());
  const meanings = new Map<string, ParsedResult>();
  for (const [number, line] of isJoined ? splitJoinedResults(text) : splitLines(text)) {
    const meaning = meanings.has(line) ? (meanings.get(line) ?? null) : meaningOf(line);
    if (meanings.size < MAX_REMEMBERED_LINES) meanings.set(line, meaning);
    yield { number, text: line, meaning, isAnswer: line.trim() !== '' };
  }
}

/** Which lines may be the answers, from the widest reading to the narrowest. */
const READINGS: ((line: ResultsLine) => boolean)[] = [
  ({ isAnswer }) => isAnswer,
  ({ meaning }) => meaning !== null,
  ({ meaning, text }) =>
    meaning === 'Draw' ? !TOTAL.test(text) : meaning !== null && /w[io]n/i.test(text) && !TOTAL.test(text),
];

/** One unknown word on exactly the drawn boards, such as `Empate`, is the student's word for a draw. */
function findWordForDraw(text: string, wanted: Verdict[]): string | null {
  let word: string | null = null;
  let at = 0;
  for (const line of linesOf(text)) {
    if (!line.isAnswer) continue;
    if ((line.meaning === null) !== (wanted[at++] === 'Draw')) return null;
    if (line.meaning !== null) continue;
    word ??= line.text;
    if (line.text !== word) return null;
  }
  return word && /^\p{L}{2}/u.test(word) && !/win|error|invalid|null|undefined/i.test(word) ? word : null;
}

/** The lines of a file, in the reading that comes nearest to one answer for each board. */
export function* readResults(text: string, wanted: Verdict[]): Generator<ResultsLine> {
  const readings = READINGS.map((isAnswer) => ({ isAnswer, count: 0 }));
  for (const line of linesOf(text)) {
    for (const reading of readings) if (reading.isAnswer(line)) reading.count++;
  }
  const [nearest] = readings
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
