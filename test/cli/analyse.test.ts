import { expect, test } from 'vitest';
import { jsonLines } from '../support/command.ts';
import { inProcess } from '../support/in-process.ts';
import { folderWith } from '../support/scratch.ts';

test('each position gets a line of JSON, from nine cells or from a save', async () => {
  const { cwd } = folderWith({ 'game.csv': 'O\n9,,\n,,\n,,\n' });
  const [classic, saved, over] = jsonLines(
    (await inProcess(['analyse', '--json', 'xx.oo....', 'game.csv', 'XXXOO....'], { cwd })).stdout,
  );
  expect(classic).toMatchObject({ board: 'XX.OO....', turn: 'X', value: 'win', plies: 1 });
  expect(classic.moves.slice(0, 2)).toEqual([
    { cell: 3, digit: null, value: 'win', plies: 1 },
    { cell: 6, digit: null, value: 'tie', plies: 5 },
  ]);
  expect(saved).toMatchObject({ board: '9........', turn: 'even', value: 'win', plies: 5 });
  expect(over).toEqual({ board: 'XXXOO....', turn: null, value: 'loss', plies: 0, moves: [] });
});

test("a position's own turn can be given as --first", async () => {
  for (const [board, first] of [
    ['XO.......', 'O'],
    ['9........', 'even'],
    ['90.......', 'odd'],
  ])
    expect(jsonLines((await inProcess(['analyse', '--json', '--first', first, board])).stdout)).toMatchObject([
      { turn: first },
    ]);
});

test('a bare name is found where play saves it, unless the current folder has such a file', async () => {
  const [nine, seven] = ['O\n9,,\n,,\n,,\n', 'O\n7,,\n,,\n,,\n'];
  const { cwd } = folderWith({ 'assets/saved.csv': nine, 'assets/both.csv': nine, 'both.csv': seven });
  const { stdout, stderr } = await inProcess(['analyse', '--json', 'saved.csv', 'both.csv', 'none.csv'], { cwd });
  expect(jsonLines(stdout).map(({ board }) => board)).toEqual(['9........', '7........']);
  expect(stderr).toMatch(/^none.csv .* nor a file here or in assets/);
});

test('the grid shows each value in words', async () => {
  expect((await inProcess(['analyse', 'XX.OO....'])).stdout).toMatch(
    /X +\| +X +\| +wins now\*\n.*\n +O +\| +O +\| +ties\n.*\n +loses in 2/,
  );
  expect((await inProcess(['analyse', '--game', 'numerical', '.........'])).stdout).toMatch(/cell 5( +ties\*){5}\n/);
});

test('a bad position is named, and the rest are still analysed', async () => {
  const run = await inProcess(['analyse', '--json', '--game', 'classic', 'XXX......', 'XO', '1........', 'X........']);
  expect([run.status, jsonLines(run.stdout).length]).toEqual([1, 1]);
  expect(run.stderr).toMatch(/No game reaches.*\nXO is neither.*\n.*--game says classic/);
});
