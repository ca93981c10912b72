/** What a teacher has written is not lost when `mark` writes its outputs. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fillGradebook, openGradebook } from '../../cli/mark/gradebook/gradebook.ts';
import { writeFeedback } from '../../cli/mark/output/feedback.ts';
import { writeReport } from '../../cli/mark/output/report.ts';
import { folderWith } from '../support/scratch.ts';

const handIn = { name: 'late.py', label: 'late.py', platform: null, student: null };
const classWith = (score) => [
  { handIn, mark: { verdict: 'no-build', score, maxScore: 12, penalty: 0, tests: [], mistakes: [] } },
];
const report = (path, all) => writeReport(path, { title: '', all, strays: [], missing: null, gradebookNotes: [] });

test.each([
  ['late.py.txt', (cwd, all) => writeFeedback(cwd, all)],
  ['feedback.zip', (cwd, all) => writeFeedback(join(cwd, 'feedback.zip'), all)],
  ['class.html', (cwd, all) => report(join(cwd, 'class.html'), all)],
  ['report', (cwd, all) => report(join(cwd, 'report'), all)],
  [
    'g.marked.csv',
    async (cwd, all) => fillGradebook(await openGradebook(join(cwd, 'g.csv'), undefined, [handIn]), all, false),
  ],
])("the teacher's own or edited %s is kept, and an untouched one is replaced without a word", async (name, write) => {
  const said = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => said.mockRestore());
  const { cwd, read } = folderWith({ 'g.csv': 'Name,Mark\nlate,\n', [name]: 'my own' });
  const copies = () => readdirSync(cwd).filter((each) => each.includes('.kept-'));

  for (const score of [1, 2, 2, 3]) await write(cwd, classWith(score));
  expect(copies().map(read)).toEqual(['my own']);
  expect(said.mock.calls).toEqual([[expect.stringContaining(copies()[0])]]);

  const written = readFileSync(join(cwd, name));
  writeFileSync(join(cwd, name), Buffer.concat([written, Buffer.from('Well done')]));
  await write(cwd, classWith(3));
  expect(copies().filter((copy) => read(copy).endsWith('Well done'))).toHaveLength(1);
});

test.each([
  [12, 12, '12'],
  [15, 30, '15–19'],
  [29, 29, '25–29'],
  [30, 30, '30'],
])("the report's histogram puts %i of %i points in the bar %s", async (score, maxScore, label) => {
  const { cwd, read } = folderWith({});
  const [{ mark }] = classWith(score);
  await report(join(cwd, 'class.html'), [{ handIn, mark: { ...mark, maxScore } }]);
  expect(read('class.html')).toContain(`aria-label="1 student scored ${label}"`);
});
