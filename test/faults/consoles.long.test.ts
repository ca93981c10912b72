/** Consoles that share a file, and are suspended or killed as they write it. */
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { firstRow, openConsole, openWithScript, play, US, X_WINS } from '../support/console.ts';
import { folderWith } from '../support/scratch.ts';

/** Suspends a console at the last moment: when it has the lock, has checked the file `p`, and is about to replace it. */
const STOP_BEFORE_REPLACING = `
  import fs from 'node:fs/promises';
  import { syncBuiltinESMExports } from 'node:module';
  const { rename } = fs;
  let stops = 1;
  fs.rename = (from, to) => {
    if (to.endsWith('/p') && stops-- > 0) {
      console.log('Stopping');
      process.kill(process.pid, 'SIGSTOP');
    }
    return rename(from, to);
  };
  syncBuiltinESMExports();`;

describe.skipIf(process.platform === 'win32')('consoles that share a profile', () => {
  test('keep all 200 games, though one reaches the file by a link, and leave nothing beside it', async () => {
    const folder = folderWith({ 'assets/p': US });
    symlinkSync('p', join(folder.cwd, 'assets/link'));
    const consoles = ['p', 'link'].map((name) => openConsole(folder, '--profile', name));
    for (const each of consoles) await each.shows('Choose');
    for (const each of consoles) each.type(`${`${X_WINS}/`.repeat(100)}q`);
    await Promise.all(consoles.map(({ ended }) => ended));
    expect(firstRow(folder.read('assets/p'))).toBe('202 0 0 202');
    expect(readdirSync(join(folder.cwd, 'assets'))).toEqual(['link', 'p']);
  });

  test("keep each other's games, though one is suspended while it has the lock", async () => {
    const folder = folderWith({ p: US });
    const suspended = openWithScript(folder, STOP_BEFORE_REPLACING, '--profile', './p');
    suspended.type(`${X_WINS}/q`);
    await suspended.shows('Stopping');
    await play(X_WINS, { folder, args: ['--profile', './p'] });
    suspended.kill('SIGCONT');
    await suspended.ended;
    expect([firstRow(folder.read('p')), readdirSync(folder.cwd)]).toEqual(['4 0 0 4', ['p']]);
  });

  test("do not replace each other's moves in one autosave", async () => {
    const folder = folderWith({ 'assets/g': 'O\nX,O,\n,,\n,,\n' });
    const [first, second] = [openConsole(folder), openConsole(folder)];
    for (const each of [first, second]) {
      each.type('2/g/y/');
      await each.shows('Turn: X');
    }
    first.type('5/q');
    await first.ended;
    second.type('9');
    await second.shows('another console or program has changed it');
    second.type('s/mine/8/q');
    expect([(await second.ended).exitCode, folder.read('assets/g'), folder.read('assets/mine')]).toEqual([
      0,
      'X\nX,O,\n,X,\n,,\n',
      'O\nX,O,\n,,\n,O,X\n',
    ]);
  });

  test('are not blocked by one that was killed while it held the lock', async () => {
    const folder = folderWith({});
    const killed = openWithScript(folder, STOP_BEFORE_REPLACING, '--profile', './p');
    killed.type(X_WINS);
    await killed.shows('Stopping');
    killed.kill('SIGKILL');
    await killed.ended;

    await play(X_WINS, { folder, args: ['--profile', './p'] });
    expect([firstRow(folder.read('p')), readdirSync(folder.cwd)]).toEqual(['1 0 0 1', ['p']]);
  });
});

test.skipIf(process.platform === 'win32')(
  'a console that is closed cannot lose an announced game, which is written first',
  async () => {
    const game = openWithScript(folderWith({ p: US }), STOP_BEFORE_REPLACING, '--profile', './p');
    game.type(X_WINS);
    await game.shows('Stopping');
    // The console says so just before it stops, so a single signal could come too early.
    const waking = setInterval(() => game.kill('SIGCONT'), 50);
    await game.shows('wins!').finally(() => clearInterval(waking));
    game.kill('SIGHUP');
    expect((await game.ended).out).toMatch(/Stopping.*X \(Ann\) wins!/s);
  },
);
