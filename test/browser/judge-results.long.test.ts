import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';
import { dropOn } from '../support/drop.ts';
import { folderWith } from '../support/scratch.ts';

const { visit } = await startSite();

const BOARDS = '# Week 3\nxxx\noxo\noox\n\noox\noxx\nxxo\n\noox\nxxo\noxo\n';
const RIGHT = 'X wins\nX wins\nDraw\n';

const give = (page, text) =>
  page
    .getByLabel('Choose results…')
    .setInputFiles({ name: 'results.txt', mimeType: 'text/plain', buffer: Buffer.from(text) });

test('a student sees their first wrong board on a small phone, and then that the mended results are right', async () => {
  const ada = await visit('#/judge', { viewport: { width: 360, height: 640 } });
  await expect.poll(ada.key).not.toBeNull();
  await ada.page.getByText("Check a program's results").click();
  const sent = [];
  ada.page.on('request', (request) => request.method() !== 'GET' && sent.push(request.url()));
  await give(ada.page, 'X wins\nDraw\nDraw\n');
  await ada.sees('1 results file will be checked once there are boards');
  await ada.page.getByRole('textbox').fill(BOARDS);
  await ada.sees('wrong on 1 of 3 boards');
  const checks = ada.page.getByRole('region', { name: 'Checked results' });
  expect(await checks.innerText()).toMatch(/Board 2: won on the minor diagonal.*Expected "X wins".*Written "Draw"/s);
  expect(await checks.getByRole('img').getAttribute('aria-label')).toBe('O O X, O X X, X X O');

  await ada.page.evaluate(axe.source);
  expect((await ada.page.evaluate(() => window.axe.run({ preload: false }))).violations).toEqual([]);
  await give(ada.page, `<b>${'long'.repeat(99)}`);
  await ada.sees('the first is "<b>long');
  expect(await ada.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await give(ada.page, RIGHT);
  await ada.sees('right on all 3 boards');
  expect(sent).toEqual([]);
});

test("a teacher checks a class's folder, and downloads the table and the tidied boards", async () => {
  const { cwd } = folderWith({
    '=a/results.txt': RIGHT,
    '=a/input.txt': BOARDS,
    'b/results.txt': RIGHT.toLowerCase(),
    'c/results.txt': '',
  });
  const ada = await visit('#/judge');
  await ada.page.getByRole('textbox').fill(BOARDS);
  await ada.page.getByLabel('Choose a folder…').setInputFiles(cwd);
  await ada.sees('Right: 1 of 3');
  expect((await ada.download('Download the table')).text).toMatch(
    /^Name,Verdict.*\n'=a,right,0,,\nb,format,0,1,.*\nc,no-results,3,,.*\n$/,
  );
  expect((await ada.download('Download the boards tidied')).text).toBe(
    'XXX\nOXO\nOOX\n\nOOX\nOXX\nXXO\n\nOOX\nXXO\nOXO\nq\n',
  );

  await ada.page.getByRole('textbox').fill('XXXOO....');
  await ada.sees('Right: 0 of 3');
  await ada.press('Clear');
  await ada.page.getByRole('region', { name: 'Checked results' }).waitFor({ state: 'detached' });
});

const NO_MINOR = 'X wins\nDraw\nDraw\n';
const card = (ada) => ada.page.getByText("Check a program's results");
const rows = (ada) => ada.page.locator('.checks li > p:first-child').allInnerTexts();

async function withBoards() {
  const ada = await visit('#/judge');
  await ada.page.getByRole('textbox').fill(BOARDS);
  await ada.sees('3 boards');
  return ada;
}

test("students' folders that are dropped on the card are each checked, an empty one too", async () => {
  const { cwd } = folderWith({ 'a/results.txt': RIGHT, 'b/out/Results.txt': NO_MINOR, 'c/results.txt': NO_MINOR });
  mkdirSync(join(cwd, 'd'));
  const ada = await withBoards();
  await dropOn(card(ada), ...[...'abcd'].map((name) => join(cwd, name)));
  await ada.sees('Right: 1 of 4');
  expect(await rows(ada)).toEqual([
    'a: right on all 3 boards',
    'b: wrong on 1 of 3 boards',
    'c: wrong on 1 of 3 boards',
    'd: no results',
  ]);
  expect((await ada.download('Download the table')).text).toMatch(/\na,right,/);
});

test.each([
  [
    '13 students, some with Results.txt or none',
    'Right: 10 of 13',
    (n) => `s${n}/${n < 3 ? 'main.py' : n < 6 ? 'Results.txt' : 'results.txt'}`,
    13,
  ],
  [
    'nine NAME_results.txt and one results.txt',
    'Right: 10 of 10',
    (n) => (n === 0 ? 'results.txt' : `s${n}_results.txt`),
    10,
  ],
])('a folder of %s has a row for each', async (_, heading, pathOf, length) => {
  const { cwd } = folderWith(Object.fromEntries(Array.from({ length }, (_, n) => [pathOf(n), RIGHT])));
  const ada = await withBoards();
  await ada.page.getByLabel('Choose a folder…').setInputFiles(cwd);
  await ada.sees(heading);
  expect(await rows(ada)).toHaveLength(length);
});

test('what is dropped beside the card is told apart by what it holds', async () => {
  const files = {
    'mine.txt': RIGHT,
    'bo.txt': NO_MINOR,
    'empty.txt': '',
    'won.txt': 'OOOXX.X.. O wins\n',
    'slip.txt': 'XXX\nO0.\n...\n',
  };
  const { cwd } = folderWith(files);
  const ada = await withBoards();
  const drop = (...names) =>
    dropOn(ada.page.getByRole('heading', { level: 1 }), ...names.map((name) => join(cwd, name)));
  await drop('mine.txt');
  await ada.sees('mine.txt: right on all 3 boards');
  await drop('mine.txt', 'bo.txt', 'empty.txt');
  await ada.sees('Right: 1 of 3');
  expect(await ada.page.getByRole('textbox').inputValue()).toBe(BOARDS);

  await drop('won.txt', 'bo.txt');
  await ada.sees('1 board: 0 X wins, 1 O wins');
  await ada.sees('bo.txt: wrong');
  await drop('slip.txt');
  await ada.sees('the digit zero');
});
