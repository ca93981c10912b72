/** The sentence that tells the user what was found in a file, and how the file was read. */
import { counted, grouped } from '../words.ts';
import type { Verdict } from './code.ts';
import type { ReadSummary } from './findings.ts';
import { describeLayout, PLAIN_LAYOUT } from './layout.ts';

export type VerdictCounts = Record<Verdict, number>;
export type Summary = ReadSummary & { tally: VerdictCounts };

export function describeSummary(summary: Summary): string {
  return `${describeTally(summary)} (${describeReading(summary)})`;
}

/** Gives a text such as `958 boards: 626 X wins, 316 O wins, 16 draws`. */
export function describeTally({ boards, tally }: Summary): string {
  const wins = `${grouped(tally['X wins'])} X wins, ${grouped(tally['O wins'])} O wins`;
  return `${counted(boards, 'board')}: ${wins}, ${counted(tally.Draw, 'draw')}`;
}

/** Says how the file was read, so that its owner can notice if the judge has misunderstood it. */
export function describeReading({ layouts, skipped, skippedLines, stoppedAt }: ReadSummary): string {
  const parts = [`read as ${layouts.join(', then as ')}`];
  if (skipped > 0) {
    const more = skipped > skippedLines.length ? ` and ${grouped(skipped - skippedLines.length)} more` : '';
    parts.push(`skipped line${skipped > 1 ? 's' : ''} ${skippedLines.join(', ')}${more}`);
  }
  if (stoppedAt !== null) parts.push(`stopped by line ${stoppedAt}, so any boards after it were not judged`);
  return parts.join('; ');
}

/** Whether the file had plain rows such as `XO.` or `XO-`, with no line skipped and no board left unjudged. */
export function isPlainReading({ layouts, skipped, stoppedAt }: ReadSummary): boolean {
  return layouts.join() === describeLayout(PLAIN_LAYOUT) && skipped === 0 && stoppedAt === null;
}
