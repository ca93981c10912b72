/**
 * Makes Gradescope's `results.json`. A student sees the top-level `output` and the sample tests at once, and the secret
 * tests only when the grades are published.
 */
import { isSample } from '../../exercise/kit-folder.ts';
import { paragraph } from '../../exercise/text.ts';
import type { MarkedHandIn } from '../marker.ts';
import { isPassed } from '../verdict.ts';
import { describeTest, explanationParts, makeFeedback } from './feedback.ts';

const asJson = (results: object): string => `${JSON.stringify({ ...results, output_format: 'text' }, null, 2)}\n`;

/** Gradescope requires a score, so a hand-in that was not marked gets 0, with a notice that the 0 is not its mark. */
export function makeUnmarkedResults(why: string): string {
  const notice = 'This hand-in was not marked, and needs a look from your teacher. The 0 is not your mark.';
  return asJson({ score: 0, output: `${paragraph(notice)}\n\n${why}`, extra_data: { needsLook: true } });
}

export function makeGradescopeResults({ mark, samplesExplanation }: MarkedHandIn): string {
  const shownAtOnce = explanationParts(samplesExplanation).join('\n\n');
  if (mark.verdict === null) return makeUnmarkedResults(shownAtOnce);
  // The full feedback mentions secret tests, so it is attached to the first secret test whose verdict is not `right`,
  // and is hidden with it. If there is no such test, it is left out.
  const testWithFeedback = mark.tests.find(({ name, verdict }) => !isSample(name) && verdict !== 'right');
  return asJson({
    score: mark.score,
    output: shownAtOnce || 'The samples pass. The other tests are shown when the grades are published.',
    tests: mark.tests.map((test) => ({
      name: test.name,
      score: Number(isPassed(test.verdict)),
      max_score: 1,
      status: isPassed(test.verdict) ? 'passed' : 'failed',
      output: test === testWithFeedback ? makeFeedback('Your hand-in', mark) : describeTest(test),
      visibility: isSample(test.name) ? 'visible' : 'after_published',
    })),
  });
}
