/** Gradescope's `results.json`. It shows `output` and the samples at once, and each secret test when the grades are published. */
import { isSample } from '../../exercise/kit-folder.ts';
import { paragraph } from '../../exercise/text.ts';
import type { MarkedHandIn } from '../marker.ts';
import { isPassed } from '../verdict.ts';
import { describeTest, explanationParts, makeFeedback } from './feedback.ts';

const asJson = (results: object): string => `${JSON.stringify({ ...results, output_format: 'text' }, null, 2)}\n`;

/** Gradescope takes no results without a score, so this has 0 and says that it is no mark. */
export function makeUnmarkedResults(why: string): string {
  const notice = 'This hand-in was not marked, and needs a look from your teacher. The 0 is not your mark.';
  return asJson({ score: 0, output: `${paragraph(notice)}\n\n${why}`, extra_data: { needsLook: true } });
}

export function makeGradescopeResults({ mark, samplesExplanation }: MarkedHandIn): string {
  const shownAtOnce = explanationParts(samplesExplanation).join('\n\n');
  if (mark.verdict === null) return makeUnmarkedResults(shownAtOnce);
  const explained = mark.tests.find(({ name, verdict }) => !isSample(name) && verdict !== 'right');
  return asJson({
    score: mark.score,
    output: shownAtOnce || 'The samples pass. The other tests are shown when the grades are published.',
    tests: mark.tests.map((test) => ({
      name: test.name,
      score: Number(isPassed(test.verdict)),
      max_score: 1,
      status: isPassed(test.verdict) ? 'passed' : 'failed',
      output: test === explained ? makeFeedback('Your hand-in', mark) : describeTest(test),
      visibility: isSample(test.name) ? 'visible' : 'after_published',
    })),
  });
}
