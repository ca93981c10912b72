import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ENCODINGS } from '../support/boards.ts';
import { gameSuite } from '../support/command.ts';
import { firstRow, openConsole, openTerminal, play, US, X_WINS } from '../support/console.ts';
import { folderWith } from '../support/scratch.ts';

const EVEN_WINS = '4/n/27/38/41/10';

/** The first player's row in each score that was shown. */
const scoresIn = (out) => [...out.matchAll(/games\n(.*)/g)].map(([, row]) => row.trim().replace(/ +/g, ' '));

test('a profile counts each game played, but no finished game that is loaded', async () => {
  const files = {
    'scores.txt': 'PlayerOne 2 0 0 2\nPlayerTwo 0 2 0 2\nCy 1 1 1 3\n',
    'assets/won': 'X\nX,X,X\nO,O,\n,,\n',
  };
  const { read } = await play('1/n/1/4/2/5/3/2/won/n/4/n/27/38/41/10/3', { files, args: ['--profile', 'scores.txt'] });
  expect(read('scores.txt')).toBe('PlayerOne 3 1 0 4\nPlayerTwo 1 3 0 4\nCy 1 1 1 3\n');
});

test("a profile that the console creates has the Java program's shape", async () => {
  const inJavaShape = 'PlayerName   W   L   T   TG\nPlayerOne    1   0   0   1\nPlayerTwo    0   1   0   1\n';
  expect((await play(X_WINS, { args: ['--profile', 'new'] })).read('assets/new')).toBe(inJavaShape);
  expect((await play(`${X_WINS}/w/new`)).read('assets/new')).toBe(inJavaShape);
});

test.each(Object.keys(ENCODINGS))('a sheet in %s has only its numbers changed', async (encoding) => {
  const sheet = (wins) =>
    Buffer.from(
      ENCODINGS[encoding](
        `Name,W,L,T,TG,Email\r\nZoë,${wins},0,0,${wins},z1@example.org\r\nBo,0,${wins},0,${wins},\r\n`,
      ),
    );
  const { cwd } = await play(X_WINS, { files: { 'club.csv': sheet(9) }, args: ['--profile', 'club.csv'] });
  expect(readFileSync(join(cwd, 'club.csv'))).toEqual(sheet(10));
});

test('a bad profile stops the game before it can be overwritten', () => {
  const { cwd, read } = folderWith({ p: 'my notes' });
  expect(gameSuite(['play', '--profile', 'p'], { cwd, input: '1\nn\n1\n4\n2\n5\n3\n' }).status).toBe(1);
  expect(read('p')).toBe('my notes');
});

describe('a profile that is not Unicode', () => {
  const bytesOf = ({ cwd }, path) => readFileSync(join(cwd, path), 'latin1');
  const files = { 'assets/p': Buffer.from('Ren\xe9e 2 0 0 2\nBob 0 2 0 2\nZo\xeb \x85\xa0 1 1 1 3\n', 'latin1') };

  test('gets its games and a notice, and a name in it keeps its bytes, also in a copy', async () => {
    const played = await play(`${X_WINS}/w/copy/${X_WINS}`, { files, args: ['--profile', 'p'] });
    expect(played.out).toContain('UTF-8');
    expect(bytesOf(played, 'assets/p')).toMatch(/^Ren\xe9e +3 .*\nZo\xeb \x85\xa0 +1 +1 +1 +3\n$/s);
    expect(bytesOf(played, 'assets/copy')).toMatch(/^Ren\xe9e +4 .*\nZo\xeb \x85\xa0 +1 +1 +1 +3\n$/s);
  });

  test('is not replaced by the names on the screen, once it is damaged', async () => {
    const folder = folderWith({ ...files, 'assets/old': files['assets/p'] });
    const game = openConsole(folder, '--profile', 'p');
    await game.shows('Choose');
    writeFileSync(join(folder.cwd, 'assets/p'), 'damaged');
    game.type(`${X_WINS}/w/old/y/w/new/q`);
    expect((await game.ended).out).toMatch(/Cannot write assets\/p.*Cannot replace assets\/old/s);
    expect([bytesOf(folder, 'assets/old'), firstRow(folder.read('assets/new'))]).toEqual([
      files['assets/p'].toString('latin1'),
      '3 0 0 3',
    ]);
  });
});

describe('the menu', () => {
  test('shows the running score, which starts at zero on switching games', async () => {
    const { out } = await play(`${X_WINS}/${X_WINS}/${EVEN_WINS}`);
    expect(scoresIn(out)).toEqual(['PlayerOne 1 0 0 1', 'PlayerOne 2 0 0 2', 'PlayerOne 0 1 0 1']);
    expect(out).toContain('the score starts at zero');
  });

  test('loads a profile, which carries across games until it is unloaded', async () => {
    const { out, read } = await play(`l/typo/us/${X_WINS}/${EVEN_WINS}/z/${X_WINS}`, { files: { 'assets/us': US } });
    expect(out).toContain('Cannot load assets/typo: there is no such file.');
    expect(scoresIn(out)).toEqual([
      'Ann 2 0 0 2',
      'Ann 3 0 0 3',
      'Ann 3 1 0 4',
      'PlayerOne 0 0 0 0',
      'PlayerOne 1 0 0 1',
    ]);
    expect(firstRow(read('assets/us'))).toBe('3 1 0 4');
  });

  test('offers to add the games just played to a profile that is loaded after them', async () => {
    const files = { 'assets/us': US };
    expect(firstRow((await play(`${X_WINS}/${X_WINS}/l/us/y`, { files })).read('assets/us'))).toBe('4 0 0 4');
    expect((await play(`${X_WINS}/l/us/n`, { files })).read('assets/us')).toBe(US);
  });

  test('saves the score as a profile, to which later games are added once', async () => {
    expect(firstRow((await play(`${X_WINS}/w/us/w//${EVEN_WINS}`)).read('assets/us'))).toBe('1 1 0 2');
  });

  test('saves a copy of a loaded profile, and replaces another file only on a yes', async () => {
    const files = { 'assets/us': US, 'assets/notes': 'mine' };
    const { read } = await play(`l/us/w/notes/n/copy/${X_WINS}`, { files });
    expect([read('assets/us'), read('assets/notes'), firstRow(read('assets/copy'))]).toEqual([US, 'mine', '3 0 0 3']);
  });
});

describe('sides', () => {
  test.each([
    ['c/2/', []],
    ['', ['--side', 'O']],
  ])('when the first player chooses O and Even, the wins of those are theirs', async (choice, args) => {
    const { out } = await play(`${choice}${X_WINS}/${EVEN_WINS}`, { args });
    expect(out).toMatch(/X \(PlayerTwo\) wins!.*Even \(PlayerOne\) wins!/s);
    expect(scoresIn(out)).toEqual(['PlayerOne 0 1 0 1', 'PlayerOne 1 0 0 1']);
  });

  test('a game that is saved with the sides swapped keeps them in another console', async () => {
    const folder = await play('c/o/1/y/g/1/4/2/5/9');
    expect(scoresIn((await play('2/g/n/6', { folder })).out)).toEqual(['PlayerOne 1 0 0 1']);
  });

  test("the computer's games go on a row for its level, and not on the second person's", async () => {
    const files = { 'assets/us': US, 'assets/g': 'O\nX,X,\nO,O,\n,,\n' };
    const { out, read } = await play('2/g/n/3/2/g/n/3', { files, args: ['--profile', 'us', '--computer', 'perfect'] });
    expect(out).toMatch(/Ann +4 +0 +0 +4\n +Computer \(perfect\) +0 +2/);
    expect(read('assets/us')).toBe('Ann 4 0 0 4\nBob 0 2 0 2\nComputer (perfect) 0   2   0   2\n');
  });
});

describe('quitting', () => {
  test('on a terminal offers to save games that are in no profile', async () => {
    const folder = folderWith({});
    const game = openTerminal(folder);
    game.type(`${X_WINS}/q`);
    await game.shows('Save the profile before you leave?');
    game.type('y/us');
    expect([(await game.ended).exitCode, firstRow(folder.read('assets/us'))]).toEqual([0, '1 0 0 1']);
  });

  test('asks nothing of a script, or when every game is saved', async () => {
    const game = openTerminal(folderWith({}), '--profile', 'us');
    game.type(`${X_WINS}/q`);
    for (const { out } of [await game.ended, await play(`${X_WINS}/q`)]) expect(out).not.toContain('before you leave');
  });
});

describe('a profile that cannot be written', () => {
  test('gets the game on leaving, if it has been mended by then', async () => {
    const folder = folderWith({ p: US });
    const game = openConsole(folder, '--profile', 'p');
    await game.shows('Choose');
    writeFileSync(join(folder.cwd, 'p'), 'damaged');
    game.type(X_WINS);
    await game.shows('The score is kept');
    writeFileSync(join(folder.cwd, 'p'), US);
    game.type('q');
    await game.ended;
    expect(firstRow(folder.read('p'))).toBe('3 0 0 3');
  });

  test('is said to lack its games, and fails the command, unless they are saved somewhere else', async () => {
    const args = ['--profile', 'nowhere/p'];
    expect((await play(`${X_WINS}/${X_WINS}`, { args, exitCode: 1 })).out).toContain(
      'The profile is without the last 2 games.',
    );
    const { out, read } = await play(`${X_WINS}/w/here`, { args });
    expect([out.includes('is without'), firstRow(read('assets/here'))]).toEqual([false, '1 0 0 1']);
  });
});
