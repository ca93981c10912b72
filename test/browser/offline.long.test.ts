import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startSystem } from '../../local/system.ts';
import { buildServiceWorker } from '../../web/vite.config.ts';
import { startSite } from '../support/browser.ts';
import { quietLog, scratch } from '../support/scratch.ts';
import { tally, WINS } from '../support/visitor.ts';

const { visit, anotherTab, anotherDevice, server } = await startSite({ ownServer: true });
const INSTALLING = { serviceWorkers: 'allow' };
const setOffline = ({ page }, isOffline) => page.context().setOffline(isOffline);

/** Takes the first empty cell, with the first digit that is left, until the game is over. */
async function playTheComputer(person, kind) {
  const first = (selector) => person.page.locator(`${selector}[aria-disabled="false"]`).first().click();
  for (;;) {
    await person.page
      .getByRole('status')
      .getByText(/Your turn|win|tie/)
      .waitFor();
    if (await person.button('Play again').isVisible()) return;
    if (kind === 'numerical') await first('.tray button');
    await first('.cell');
  }
}

test('after one visit the whole site works with no server, and every game reaches it once later', async () => {
  const ada = await visit('', INSTALLING);
  await ada.openFile('profile', 'Us.txt', 'A 0 0 0 0\nB 0 0 0 0');
  await Promise.all([ada.installed(), ada.sees('Loaded the profile')]);
  await ada.settle();
  await server.kill();
  try {
    await ada.page.reload();
    await ada.sees('You are offline');
    for (const kind of ['classic', 'numerical']) {
      await ada.start(kind);
      await ada.play(...WINS[kind]);
      await ada.follow('Review the game');
      await ada.sees('lost the game');
      await ada.follow('Play');
      await ada.start(kind, 'Play the computer');
      await playTheComputer(ada, kind);
      await ada.page.reload();
      await ada.follow('Leave');
    }
    await ada.sees('only on this device');
    await ada.follow(/Two players/);
    await ada.press('Save game');
    expect((await ada.download('Download file')).text).toBe('E\n0,7,8\n1,,\n,,\n');
    await ada.press('Close');
    await ada.follow('Judge');
    await ada.page.locator('input[type=file]').first().setInputFiles('examples/boards.txt');
    await ada.sees(/^\d boards/);
    await ada.page.close();
  } finally {
    await server.start();
  }

  const later = await anotherTab(ada, '#/data');
  const [{ profile }] = await later.stored('profiles');
  expect(profile.map(({ name, total }) => `${name} ${total}`)).toEqual(['A 4', 'B 2', 'Computer (medium) 2']);
  expect((await later.stored('matches')).map((match) => match.profile[0].total)).toEqual([1, 1, 1, 1]);
});

test('a first visit can play before its key has reached the server', async () => {
  const ada = await visit(null);
  await ada.page.route('**/api/**', (route) => route.abort());
  await ada.page.goto(server.site);
  await ada.start('classic');
  await ada.play(...WINS.classic);
  await ada.page.unrouteAll();
  expect((await ada.stored('matches')).map(tally)).toEqual([['1 0 0 1', '0 1 0 1']]);
  expect(await ada.page.context().cookies()).toMatchObject([
    { name: 'visitor', value: expect.stringContaining(await ada.key()) },
  ]);
});

test('a first visit makes one call', async () => {
  const [ada, calls] = [await visit(null), []];
  ada.page.on('request', (request) => request.url().includes('/api/') && calls.push(new URL(request.url()).pathname));
  await ada.page.goto(server.site, { waitUntil: 'networkidle' });
  expect(calls).toEqual(['/api/visitor/overview']);
});

test('a save is loaded offline, and one made offline does not replace another of its name', async () => {
  const ada = await visit();
  await ada.start('classic');
  await ada.play(5);
  await ada.saveAs('game', 'seen');
  const phone = await anotherDevice(ada);
  await setOffline(ada, true);
  await ada.play(1);
  await ada.saveAs('game', 'ours');
  await ada.load('game', 'seen');
  await ada.seesBoard('....X....');
  await phone.start('numerical');
  await phone.saveAs('game', 'ours');
  await phone.settle();

  await setOffline(ada, false);
  await ada.sees('yours is kept as “ours (2)”');
  const stored = (await ada.stored('saves')).map(({ name, board }) => `${name} ${board}`);
  expect(stored).toEqual(['ours .........', 'ours (2) O...X....', 'seen ....X....']);
});

test('with no service worker, Save game pressed offline opens once the connection is back', async () => {
  const ada = await visit();
  await ada.start('classic');
  await setOffline(ada, true);
  await ada.press('Save game');
  await ada.sees('It will open when the connection is back');
  await setOffline(ada, false);
  await ada.press('Save');
  await ada.press('Save profile');
  await ada.press('Save');
  expect([await ada.stored('saves'), await ada.stored('profiles')]).toMatchObject([[{}], [{}]]);
});

test('the main page lists a match that was left offline, and drops its note on reconnecting', async () => {
  const ada = await visit();
  await ada.page.waitForLoadState('networkidle');
  await setOffline(ada, true);
  await ada.start('classic');
  await ada.follow('Leave');
  await Promise.all([ada.sees('You are offline'), ada.sees('Under way')]);
  await setOffline(ada, false);
  await ada.page.getByText('You are offline').waitFor({ state: 'hidden' });
  expect([await ada.page.locator('a.entry').count(), (await ada.stored('matches')).length]).toEqual([1, 1]);
});

test.each([
  [429, 'The server is busy, or closed for now to keep within its budget'],
  [500, 'The server has a fault'],
])('when every call gets a %i, the site says so and play goes on', async (status, text) => {
  const ada = await visit(null);
  await ada.page.route('**/api/**', (route) => route.fulfill({ status, json: { message: 'From the gateway' } }));
  await ada.page.goto(server.site);
  await ada.start('classic');
  await ada.play(...WINS.classic);
  await Promise.all([ada.sees('X wins!'), ada.sees(text)]);
  await ada.page.unrouteAll();
  await ada.page.reload();
  expect((await ada.stored('matches')).map(tally)).toEqual([['1 0 0 1', '0 1 0 1']]);
});

test('where the browser refuses storage, play works and says what will not be kept', async () => {
  const ada = await visit(null);
  await ada.page.addInitScript(() =>
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('Denied', 'SecurityError');
      },
    }),
  );
  await ada.page.goto(server.site);
  await ada.sees('Moves that have not reached the server go when the page closes');
  await ada.start('classic');
  await Promise.all([
    ada.page.waitForResponse((answer) => answer.request().postData()?.includes('"cell":5')),
    ada.play(5),
  ]);
  await ada.page.reload();
  await ada.seesBoard('....X....');
});

describe('the installed site', () => {
  test('can be installed, caches nothing unhashed for long, and leaves the API alone', async () => {
    const ada = await visit('', INSTALLING);
    await ada.installed();
    const browser = await ada.page.context().newCDPSession(ada.page);
    const { errors, data } = await browser.send('Page.getAppManifest');
    const { installabilityErrors } = await browser.send('Page.getInstallabilityErrors');
    // Every test has a private window, where no site can be installed.
    expect([errors, installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')]).toEqual([[], []]);
    for (const path of ['/', '/service-worker.js', '/manifest.json', ...JSON.parse(data).icons.map(({ src }) => src)]) {
      const { status, headers } = await fetch(server.site + path);
      expect([path, status, headers.get('cache-control')]).toEqual([path, 200, 'no-cache']);
    }
    const page = await ada.page.reload();
    expect([page.fromServiceWorker(), page.headers()]).toMatchObject([
      true,
      { 'content-security-policy': /default-src/ },
    ]);
    for (const path of ['/api/openapi.json', '/live'])
      expect((await ada.page.goto(server.site + path).catch(() => null))?.fromServiceWorker()).not.toBe(true);
  });

  /** Gives every script another name. The old ones are gone, as after a local build. */
  async function release(folder) {
    const files = readdirSync(folder, { recursive: true }).filter((name) => /\.(js|html)$/.test(name));
    const scripts = files.filter((name) => name.startsWith('assets')).map((name) => basename(name));
    const renamed = (text) => scripts.reduce((done, name) => done.replaceAll(name, `next-${name}`), text);
    for (const name of files) {
      const text = renamed(readFileSync(join(folder, name), 'utf8'));
      rmSync(join(folder, name));
      writeFileSync(join(folder, renamed(name)), text);
    }
    await buildServiceWorker(folder);
  }

  test('takes a new release without breaking an open game', async () => {
    const siteFolder = scratch();
    cpSync('dist/web', siteFolder, { recursive: true });
    const system = await startSystem({ data: scratch(), port: 0, siteFolder, log: quietLog });
    onTestFinished(() => system.close());
    const ada = await visit(system.addresses.site, INSTALLING);
    const isNew = () => ada.page.evaluate(() => document.scripts[0].src.includes('next-')).catch(() => false);
    await ada.installed();
    await ada.start('classic');
    await ada.play(5);

    await release(siteFolder);
    await ada.page.evaluate(() => dispatchEvent(new Event('online')));
    await expect
      .poll(() => ada.page.evaluate(async () => (await navigator.serviceWorker.ready).waiting?.state))
      .toBe('installed');
    const tab = await anotherTab(ada, system.addresses.site);
    await tab.sees('Under way');
    await ada.saveAs('game', 'across');
    await ada.press('Hint');
    await ada.sees(/^Try cell/);
    expect(await isNew()).toBe(false);

    await tab.page.close();
    const devTools = await ada.page.context().newCDPSession(ada.page);
    await devTools.send('ServiceWorker.enable');
    await ada.follow('Leave');
    // If a request has just woken the old worker, the new one waits until Chromium stops the old one for being idle.
    // Chromium never does that while Playwright is attached, so the test does it.
    const idleTimer = setTimeout(() => devTools.send('ServiceWorker.stopAllWorkers'), 5000);
    await expect.poll(isNew).toBe(true);
    clearTimeout(idleTimer);
    await ada.load('game', 'across');
    await ada.seesBoard('....X....');
  });
});
