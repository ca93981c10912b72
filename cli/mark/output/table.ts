/** Marks for the teacher: a table for the terminal, one for a spreadsheet, and a summary. */
import { makeCsv } from '../../../core/exercise/csv.ts';
import { counted, printable, quoted } from '../../../core/words.ts';
import { paragraph } from '../../exercise/text.ts';
import { paint, type Style } from '../../terminal/text.ts';
import type { HandInMark, MarkedHandIn } from '../marker.ts';
import { listed } from '../programs.ts';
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

/** Those that need a look come first. */
export function makeTable(all: MarkedHandIn[]): string {
  const width = Math.max('Hand-in'.length, ...all.map((each) => shownName(each).length));
  const line = ([name = '', score = '', verdict = '', language = '', input = '']: string[], colour: Style): string =>
    [
      name.padEnd(width),
      score.padStart(5),
      paint(colour, verdict.padEnd(NEEDS_REVIEW.length)),
      language.padEnd(10),
      input,
    ]
      .join('  ')
      .trimEnd();
  const rows = [...all.filter(needsReview), ...all.filter((each) => !needsReview(each))].flatMap((each) => {
    const { score, maxScore, language, input, cause } = each.mark;
    const verdict = each.mark.verdict ?? NEEDS_REVIEW;
    const cells = [
      shownName(each),
      score === null ? '' : `${score}/${maxScore}`,
      verdict,
      language ?? '',
      input?.description ?? '',
    ];
    return [line(cells, COLOURS[verdict] ?? 'red'), ...(cause ? [paint('dim', paragraph(cause, '    '))] : [])];
  });
  return [line(['Hand-in', 'Score', 'Verdict', 'Language', 'Reads'], 'reset'), ...rows].join('\n');
}

/** Such as `30 hand-ins: 1 needs a look, 21 right, 8 wrong.` */
export function describeClass(all: MarkedHandIn[]): string {
  const countOf = (verdict: RunVerdict | null): number => all.filter(({ mark }) => mark.verdict === verdict).length;
  const looks = countOf(null) > 0 ? [counted(countOf(null), NEEDS_REVIEW, 'need a look')] : [];
  const tally = VERDICTS.filter((verdict) => countOf(verdict) > 0).map((verdict) => `${countOf(verdict)} ${verdict}`);
  return `${counted(all.length, 'hand-in')}: ${[...looks, ...tally].join(', ')}.`;
}

/** Which program was marked, or null if there was no choice. */
export function describeChoice({ verdict, program, otherPrograms }: HandInMark): string | null {
  if (!verdict || !program || otherPrograms.length === 0) return null;
  return `The program that was marked is ${quoted(program, 60)}, and not ${listed(otherPrograms)}.`;
}

export function makeMarksCsv(all: MarkedHandIn[]): string {
  const isClass = all.some(({ handIn }) => handIn.student);
  const rows = all.map(
    ({ handIn: { label, student }, mark: { verdict, score, maxScore, penalty, language, input, cause } }) => [
      ...[label, verdict ?? NEEDS_REVIEW, score, maxScore, score === null ? null : score + penalty],
      ...[language, input?.description ?? null, cause],
      ...(isClass ? [student?.id ?? null, student?.late ? 'late' : null] : []),
    ],
  );
  const head = ['Name', 'Verdict', 'Score', 'Out of', 'Score ignoring format', 'Language', 'Reads', 'Cause'];
  return makeCsv([[...head, ...(isClass ? ['Id', 'Late'] : [])], ...rows]);
}
