/** Writes a short feedback text for each student, into a folder or into a zip that their platform accepts. */
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { cutName, fileNameFor, freeName } from '../../../core/names.ts';
import { counted, printable } from '../../../core/words.ts';
import { writeKeepingEdits } from '../../exercise/files.ts';
import { drawWrongBoard, paragraph } from '../../exercise/text.ts';
import type { MarkExplanation } from '../cause.ts';
import { isZip } from '../hand-ins/entries.ts';
import type { HandInMark, MarkedHandIn } from '../marker.ts';
import { MAX_TIMEOUTS } from '../run-tests.ts';
import type { RunVerdict } from '../verdict.ts';
import { describeChoice, needsReview } from './table.ts';

const FOR_STUDENTS: Record<RunVerdict, string> = {
  right: 'passed',
  format: 'passed, with a slip of form',
  wrong: 'wrong results',
  'no-results': 'no results',
  crash: 'crashed',
  timeout: 'did not finish',
  'no-build': 'did not build',
};

export const describeTest = ({ verdict }: HandInMark['tests'][number]): string =>
  verdict ? FOR_STUDENTS[verdict] : 'not run';

/**
 * The paragraphs of an explanation. They show at most one failing board, so that they do not give away a secret test.
 */
export function explanationParts({ cause, details, firstWrong }: MarkExplanation): string[] {
  const parts = [
    cause && paragraph(cause),
    firstWrong && `From ${printable(firstWrong.test)}:\n\n${drawWrongBoard(firstWrong, '  ')}`,
    details?.replace(/^/gm, '    '),
  ];
  return parts.filter((part) => typeof part === 'string');
}

export function makeFeedback(label: string, mark: HandInMark): string {
  const { maxScore, penalty, verdict, tests, input } = mark;
  const score = mark.score ?? 0;
  const less = penalty > 0 ? `, less ${counted(penalty, 'point')} for form` : '';
  const parts = [
    `${printable(label)}: ${score} of ${counted(maxScore, 'point')}. ${score + penalty} of ${counted(maxScore, 'test')} passed${less}.`,
    describeChoice(mark),
    ...explanationParts(mark),
    input && `How your program was given the boards: ${input.description}.`,
  ];
  if (verdict !== 'no-build' && score + penalty < maxScore) {
    const width = Math.max(...tests.map(({ name }) => name.length));
    parts.push(tests.map((test) => `  ${printable(test.name).padEnd(width)}  ${describeTest(test)}`).join('\n'));
    if (tests.some((test) => test.verdict === null))
      parts.push(`Testing stops when ${MAX_TIMEOUTS} in a row do not finish.`);
  }
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

/** Returns how many texts it wrote. A hand-in that needs a review gets none. */
export async function writeFeedback(target: string, all: MarkedHandIn[]): Promise<number> {
  const texts = new Map<string, string>();
  const taken = new Set<string>();
  for (const { handIn, mark } of all.filter((each) => !needsReview(each))) {
    // Different labels can lead to the same file, as `Ann` and `ann` do on a disk that ignores case.
    const fileName = (stem: string): string => fileNameFor(`${stem}.txt`, '.txt');
    const stem = freeName(cutName(printable(handIn.label)), (each) => taken.has(fileName(each).toLowerCase()));
    const name = (isZip(target) && handIn.feedbackPath) || fileName(stem);
    taken.add(name.toLowerCase());
    texts.set(name, makeFeedback(handIn.label, mark));
  }
  if (isZip(target)) {
    const files = Object.fromEntries([...texts].map(([name, text]) => [name, Buffer.from(text)]));
    await writeKeepingEdits(target, zipSync(files));
  } else {
    for (const [name, text] of texts) await writeKeepingEdits(join(target, name), text);
  }
  return texts.size;
}
