import { describe, expect, test } from 'vitest';
import { openConsole, play } from '../support/console.ts';
import { folderWith } from '../support/scratch.ts';

test("the Java program's answers play a game, autosave its last move and return to the menu", async () => {
  const { out, read } = await play('1/y/game.csv/1/4/2/5/3/3');
  expect(out).toMatch(/^Welcome.* 1 \| 2 \| 3\n.*Turn: X.*\[X\]\|\[X\]\|\[X\].*X wins!.*Choose: \nGoodbye!\n$/s);
  expect(read('assets/game.csv')).toBe('X\nX,X,X\nO,O,\n,,\n');
});

test('a taken cell, 10 or a word does not cost the turn', async () => {
  const { out, read } = await play('1/y/g/5/5/10/five//1');
  expect(out).toMatch(/Cell 5 is taken.*no cell 10.*"five" is not a move/s);
  expect(read('assets/g')).toBe('O\nO,,\n,X,\n,,\n');
});

test('Numerical takes a cell and a digit, and shows the digits left', async () => {
  for (const [menu, args] of [
    ['4', []],
    ['1', ['--game', 'numerical']],
  ]) {
    const { out, read } = await play(`${menu}/y/g/2 7/3 7/38/4,1/1=0`, { args });
    expect(out).toMatch(/Odd has 1 3 5 9\. {2}Even has 0 2 4 6 8\..*7 is already on the board.*Even wins!/s);
    expect(read('assets/g')).toBe('E\n0,7,8\n1,,\n,,\n');
  }
});

test('--first chooses who starts, u undoes and ? helps', async () => {
  const { out, read } = await play('1/y/g/u/5/1/u/?', { args: ['--first', 'O'] });
  expect(out).toMatch(/no move to undo.*To move, type a cell/s);
  expect(read('assets/g')).toBe('O\n,,\n,O,\n,,\n');
});

describe('saving', () => {
  test('leaving offers a save only when there are unsaved moves', async () => {
    expect((await play('1/n/0/3')).out).not.toContain('before you leave');
    expect((await play('1/n/5/s/g/0/3')).out).not.toContain('before you leave');
    expect((await play('1/n/5/0/maybe/y/.\\here.csv/3')).read('here.csv')).toBe('X\n,,\n,X,\n,,\n');
  });

  test('another file is replaced only on a yes, and keeps no tail; the loaded one is replaced without asking', async () => {
    const files = { 'assets/long': 'a long file\n'.repeat(9), 'assets/mine': 'X\nX,,\n,,\n,,\n' };
    expect((await play('1/n/5/s/long/n//0/n/3', { files })).read('assets/long')).toBe(files['assets/long']);
    expect((await play('1/n/5/s/long/y', { files })).read('assets/long')).toBe('X\n,,\n,X,\n,,\n');
    expect((await play('2/mine/n/5/s/mine', { files })).read('assets/mine')).toBe('O\nX,,\n,O,\n,,\n');
  });

  test('a save that fails says so, and the game goes on', async () => {
    const { out, read } = await play('1/n/5/0/y/nowhere\\g/1/s/g');
    expect(out).toContain('Cannot write nowhere/g: there is no such file or folder.');
    expect(read('assets/g')).toBe('O\nO,,\n,X,\n,,\n');
  });

  test('a save by hand, even at the second try, leaves autosave with its own file', async () => {
    const { read } = await play('1/y/auto/5/s/nowhere\\g/s/copy/1');
    expect([read('assets/auto'), read('assets/copy')]).toEqual(['O\nO,,\n,X,\n,,\n', 'X\n,,\n,X,\n,,\n']);
  });

  test('autosave that has failed moves to the file of the next save by hand', async () => {
    const { read } = await play('1/y/nowhere\\g/5/s/copy/1');
    expect(read('assets/copy')).toBe('O\nO,,\n,X,\n,,\n');
  });

  test.runIf(process.platform === 'linux')('a full disk is named as the cause, and fails the command', async () => {
    expect((await play('1/y/\\dev\\full/1/4/2/5/3', { exitCode: 1 })).out).toMatch(/the disk is full.*X wins!/s);
  });

  test.skipIf(process.platform === 'win32')('Ctrl-C exits cleanly, with the autosave whole', async () => {
    const folder = folderWith({});
    const game = openConsole(folder);
    game.type('1/y/g/5');
    await expect.poll(() => folder.read('assets/g')).toBe('X\n,,\n,X,\n,,\n');
    game.kill('SIGINT');
    expect((await game.ended).exitCode).toBe(0);
  });
});

test('a missing or bad file names its cause, and an empty answer goes back', async () => {
  const { out } = await play('2/none/bad//3', { files: { 'assets/bad': 'X\nX,X,\n,,X\n,,\n' } });
  expect(out).toMatch(/no such file.*X has 3 pieces.*Choose: \nGoodbye/s);
});

test('a loaded file picks its own kind and gives its notice', async () => {
  expect((await play('2/g/n', { files: { 'assets/g': 'E\n7,,\n,,\n,,\n' } })).out).toMatch(
    /Numerical TicTacToe\. Line 1 says.*Turn: Even/s,
  );
});

describe('against the computer', () => {
  test('it opens when the player takes the second side, in either game', async () => {
    expect((await play('5/1/perfect/O/n')).out).toMatch(/The computer plays cell \d\..*Turn: O \(you\)/s);
    expect((await play('5/2/1/even/n')).out).toMatch(/The computer plays \d in cell \d\..*Turn: Even \(you\)/s);
  });

  test('a save keeps the Java shape, and remembers the level, the side and the moves', async () => {
    const folder = await play('1/y/g/5', { args: ['--computer', 'hard'] });
    expect(folder.read('assets/g')).toMatch(/^O\n([XO]?,[XO]?,[XO]?\n){3}$/);
    const { out, read } = await play('2/g/y//u', { folder });
    expect(out).toContain('Turn: X (you)');
    expect([read('assets/g'), JSON.parse(read('assets/.g.json')).computer]).toEqual(['O\n,,\n,,\n,,\n', 'hard']);
  });

  test('a lost game names the move that lost it, and the review plays on from there', async () => {
    const files = { 'assets/g': 'X\nX,X,\n,O,\n,,\n' };
    const { out } = await play('2/g/n/9/6/p/n/h', { files, args: ['--computer', 'perfect', '--side', 'O'] });
    expect(out).toContain(
      'Move 1 lost the game: O turned a tie into a loss with cell 9. Better was cell 3, which ties.',
    );
    expect(out).toMatch(/<- mistake.*Before move 1.*Turn: O \(you\).*Try cell 3/s);
  });
});

describe('leaving', () => {
  test.each(['q', 'QUIT', '1/n/exit', '4/n/q', '1/q', '5/1/quit', '1/n/1/4/2/5/3/6/q', '1/n/5/q/n'])(
    '%s ends the console',
    async (answers) => {
      const game = openConsole(folderWith({}));
      game.type(answers);
      expect(await game.ended).toEqual({ exitCode: 0, out: expect.stringMatching(/Goodbye!\n$/) });
    },
  );

  test('quitting offers to save unsaved moves, and stays in the game if that fails', async () => {
    const { out, read } = await play('1/n/5/q/y/nowhere\\g/1/q/y/q');
    expect(out).toContain('Cannot write nowhere/g');
    expect(read('assets/q')).toBe('O\nO,,\n,X,\n,,\n');
  });
});
