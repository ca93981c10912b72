/** Marks for the teacher: a table for the terminal, one for a spreadsheet, and a summary. */
import { makeCsv } from '../../../core/exercise/csv.ts';
import { counted, printable, quoted } from '../../../core/words.ts';
import { paragraph } from '../../exercise/text.ts';
import { paint, type Style } from '../../terminal/text.ts';
import type { HandInMark, MarkedHandIn } from '../marker.ts';
import { listPaths } from '../programs.ts';
import type { RunVerdict } from '../verdict.ts';

export const NEEDS_REVIEW = 'needs a look';
const VERDICTS: RunVerdict[] = ['right', 'format', 'wrong', 'no-results', 'crash', 'timeout', 'no-build'];
const COLOURS: Partial<Record<RunVerdict | typeof NEEDS_REVIEW, Style>> = {
  right: 'green',
  format: 'yellow',
  [NEEDS_REVIEW]: 'cyan',
};

export const needsReview = ({ mark }: MarkedHandIn): boolean => mark.verdict === null;
const shownName = ({ handIn }: MarkedHandIn): string =>
  printable(handIn.label) + (handIn.student?.late ? ' (late)' : '');

/** The hand-ins that need a review come first. */
export function makeTable(all: MarkedHandIn[]): string {
  const nameWidth = Math.max('Hand-in'.length, ...all.map((each) => shownName(each).length));
  function formatRow(
    [name = '', score = '', verdict = '', language = '', input = '']: string[],
    colour: Style,
  ): string {
    const painted = paint(colour, verdict.padEnd(NEEDS_REVIEW.length));
    return [name.padEnd(nameWidth), score.padStart(5), painted, language.padEnd(10), input].join('  ').trimEnd();
  }

  const lines = [formatRow(['Hand-in', 'Score', 'Verdict', 'Language', 'Reads'], 'reset')];
  for (const marked of [...all.filter(needsReview), ...all.filter((each) => !needsReview(each))]) {
    const { score, maxScore, language, input, cause } = marked.mark;
    const verdict = marked.mark.verdict ?? NEEDS_REVIEW;
    const points = score === null ? '' : `${score}/${maxScore}`;
    const cells = [shownName(marked), points, verdict, language ?? '', input?.description ?? ''];
    lines.push(formatRow(cells, COLOURS[verdict] ?? 'red'));
    if (cause) lines.push(paint('dim', paragraph(cause, '    ')));
  }
  return lines.join('\n');
}

/** Such as `30 hand-ins: 1 needs a look, 21 right, 8 wrong.` */
export function describeClass(all: MarkedHandIn[]): string {
  const countOf = (verdict: RunVerdict | null): number => all.filter(({ mark }) => mark.verdict === verdict).length;
  const toReview = countOf(null) > 0 ? [counted(countOf(null), NEEDS_REVIEW, 'need a look')] : [];
  const tally = VERDICTS.filter((verdict) => countOf(verdict) > 0).map((verdict) => `${countOf(verdict)} ${verdict}`);
  return `${counted(all.length, 'hand-in')}: ${[...toReview, ...tally].join(', ')}.`;
}

/** Says which of a hand-in's programs was marked. Null if it has only one. */
export function describeChoice({ verdict, program, otherPrograms }: HandInMark): string | null {
  if (!program || otherPrograms.length === 0) return null;
  return `The program that ${verdict ? 'was marked' : NEEDS_REVIEW} is ${quoted(program, 60)}, and not ${listPaths(otherPrograms)}.`;
}

export function makeMarksCsv(all: MarkedHandIn[]): string {
  const isClass = all.some(({ handIn }) => handIn.student);
  const header = ['Name', 'Verdict', 'Score', 'Out of', 'Score ignoring format', 'Language', 'Reads', 'Cause'];
  if (isClass) header.push('Id', 'Late');
  const rows = all.map(({ handIn, mark }) => {
    const { label, student } = handIn;
    const { verdict, score, maxScore, penalty, language, input, cause } = mark;
    const withoutPenalty = score === null ? null : score + penalty;
    const reads = input?.description ?? null;
    const row = [label, verdict ?? NEEDS_REVIEW, score, maxScore, withoutPenalty, language, reads, cause];
    if (isClass) row.push(student?.id ?? null, student?.late ? 'late' : null);
    return row;
  });
  return makeCsv([header, ...rows]);
}
