/** A program may write a secret test into anything that it outputs, so none of that is shown to its author. */
import { expect, test } from 'vitest';
import { explainRuns } from '../../cli/mark/cause.ts';
import { explanationParts } from '../../cli/mark/output/feedback.ts';
import { readBoardFile } from '../../core/exercise/board-file.ts';
import { compare } from '../../core/exercise/check.ts';

const file = await readBoardFile(Buffer.from('XXX\nOOX\nOXO\n\nXOX\nXOO\nOXX\nq\n'));

function feedbackFor({ results = '', stderr = '' }, isSample) {
  const run = {
    test: { name: 'a', isSample, file, oldResults: null },
    comparison: compare(file, results, { isSecret: !isSample }),
    location: { kind: 'results-file' },
    exitCode: stderr ? 1 : 0,
    stopReason: null,
    stdout: '',
    stderr,
  };
  return explanationParts(explainRuns([run], '', 5)).join('\n');
}

test.each([
  ['in place of every result', { results: 'Leak\nLeak\n' }],
  ['in place of one result', { results: 'X wins\n#Leak\n' }],
  ['beside a wrong winner', { results: 'O wins Leak\nDraw\n' }],
  ['beside a right winner', { results: 'X wins Leak\nDraw\n' }],
  ['in an extra result', { results: 'X wins\nDraw\nO wins Leak\n' }],
  ['in an extra line', { results: 'X wins\nDraw\nLeak\n' }],
  ["in an error's name", { stderr: 'LeakError: 1' }],
  ["in a C++ exception's name", { stderr: "terminate called after throwing an instance of 'Leak'" }],
])('text %s is quoted only from a sample', (_, output) => {
  expect(feedbackFor(output, true)).toContain('Leak');
  expect(feedbackFor(output, false)).not.toContain('Leak');
});

test('the kind of slip, the winner that was named and a standard error are told for a secret test too', () => {
  expect(feedbackFor({ results: 'x wins\nDraw\n' }, false)).toContain('The case of the letters is wrong');
  expect(feedbackFor({ results: 'O wins!\nDraw\n' }, false)).toMatch(/written +"O wins"/);
  expect(feedbackFor({ stderr: 'IndexError: 1' }, false)).toContain('crashed with IndexError');
});
