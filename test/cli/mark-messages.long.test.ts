/** What a whole run of `mark` tells the teacher and the student. */
import { expect, test } from 'vitest';
import { mark, solution } from '../support/hand-ins.ts';

test('a class that reads as one student on Canvas gets a hint', () => {
  expect(mark({ 'class/lab_3_71_a.js': solution(), 'class/lab_3_72_b.js': '1' }).stderr).toContain('add --class');
});

test('a secret test that a program copies into its results is not in its feedback', () => {
  const output = "fs.writeFileSync('results.txt', boards[0][0] === 'O' ? boards.join() : text)";
  const feedback = mark({ 'a.js': solution({ output }) }, ['--feedback', 'out']).read('out/a.js.txt');
  expect(feedback).toContain('[hidden]');
  expect(feedback).not.toContain('OOX');
});
