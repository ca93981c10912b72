import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, expect, inject } from 'vitest';
import { Replica } from '../../web/state/replica.ts';
import { DeviceStorage } from '../../web/state/storage.ts';
import { freePortPair, serve } from './command.ts';
import { scratch } from './scratch.ts';
import { ROOM_HOST, SERVE_ARGS } from './shared-browser.ts';
import { toMove, visitorAt } from './visitor.ts';

export { ROOM_HOST };

/**
 * The shared browser and server. Tests that stop the server need `ownServer`. A test fails if its pages throw, break the
 * security policy or leave the site.
 */
export async function startSite({ ownServer = false } = {}) {
  const server = ownServer
    ? await serve(scratch(), { port: await freePortPair(), args: SERVE_ARGS })
    : inject('server');
  const browser = await chromium.connect(inject('browserAddress'));
  const faults = [];
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await browser.close();
    if (ownServer) await server.kill();
  });

  const isOurs = (url) => ['127.0.0.1', ROOM_HOST].includes(new URL(url.replace(/^blob:/, '')).hostname);

  async function newTab(context, address = '') {
    const page = await context.newPage();
    page.setDefaultTimeout(20_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => isOurs(request.url()) || faults.push(`A request to ${request.url()}`));
    if (address !== null) await page.goto(new URL(address, server.site).href);
    return person(page, server);
  }

  /** Someone new, at an address; null opens none yet. */
  const visit = async (address, options) =>
    newTab(await browser.newContext({ reducedMotion: 'reduce', serviceWorkers: 'block', ...options }), address);

  return {
    server,
    visit,
    /** Someone new, who has started a match. `mode` is as for `start`. */
    async playing(kind, mode) {
      const someone = await visit();
      await someone.start(kind, mode);
      return someone;
    },
    /** Someone new, who plays `side` against the computer. */
    async against(kind, level, side) {
      const someone = await visit();
      await someone.start(kind, 'Play the computer');
      await someone.choose('Level', level);
      await someone.choose('You play', side);
      return someone;
    },
    /** Someone new, who has played one move and saved the game on the server. */
    async withASave(name = 'mine') {
      const someone = await visit();
      await someone.start('classic');
      await someone.play(5);
      await someone.saveAs('game', name);
      await someone.sees(`Saved “${name}”`);
      await someone.settle();
      return someone;
    },
    /** Two people in an online match. `prepare` gets the guest's page before it opens the link. */
    async hostAndGuest(kind, prepare) {
      const host = await visit();
      await host.start(kind, 'Play a friend');
      const link = await host.page.getByLabel('Link to this match').inputValue();
      const guest = await visit(null);
      await prepare?.(guest.page);
      await guest.page.goto(link);
      await guest.page.getByLabel('Your name').fill('Bo');
      await guest.press(/^Join as/);
      await host.sees('against Bo');
      return { host, guest, link };
    },
    anotherTab: ({ page }, address = page.url()) => newTab(page.context(), address),
    /** The same person, as after using their recovery link. */
    async anotherDevice(owner, address) {
      await owner.settle();
      const localStorage = [{ name: 'game-suite.key', value: JSON.stringify(await owner.key()) }];
      return visit(address, { storageState: { cookies: [], origins: [{ origin: server.site, localStorage }] } });
    },
  };
}

/** Whether a page whose `localStorage` is `stored` has a change that the server lacks. */
export const hasUnsent = (stored) => new Replica(new DeviceStorage(() => stored), Date.now).hasPending();

/** What a person does and sees, by the names that a screen reader gives. */
function person(page, server) {
  const button = (name, within = page) => within.getByRole('button', { name, exact: typeof name === 'string' });
  const self = {
    page,
    button,
    // A tab in the background draws once a second, and a click waits for it to draw.
    press: (name) => page.bringToFront().then(() => button(name).click()),
    choose: (group, name) => page.getByRole('group', { name: group }).getByRole('radio', { name }).check(),
    cell: (cell) => button(new RegExp(`^Cell ${cell},`)),
    dialog: page.getByRole('dialog'),
    board: () =>
      page
        .locator('.cell')
        .evaluateAll((cells) =>
          cells.map((cell) => cell.firstChild.textContent.split(', ')[1].replace('empty', '.')).join(''),
        ),
    pieces: async () => (await self.board()).replaceAll('.', '').length,
    score: () =>
      page
        .locator('.profile tbody tr')
        .evaluateAll((rows) =>
          rows.map((row) => [...row.querySelectorAll('td')].map((cell) => cell.textContent).join(' ')),
        ),
    /** Leaves a picture of the screen, if SCREENSHOTS names a folder. */
    picture: (name) =>
      process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) }),
    sees: (text) => page.getByText(text).first().waitFor(),
    seesBoard: (board) => expect.poll(self.board).toBe(board),
    seesScore: (...rows) => expect.poll(self.score).toEqual(rows),
    /** Until the server has confirmed everything. */
    settle: () => expect.poll(async () => hasUnsent(await page.evaluate(() => ({ ...localStorage })))).toBe(false),
    key: () => page.evaluate(() => JSON.parse(localStorage['game-suite.key'] ?? 'null')),
    /** One of this person's lists, as the server has it once it has everything. */
    async stored(list) {
      await self.settle();
      return visitorAt(() => server.site, await self.key()).all(`/${list}`);
    },
    follow: (name) =>
      page
        .getByRole('link', { name, exact: typeof name === 'string' })
        .first()
        .click(),
    /** Until the site is on the device. It needs the option `serviceWorkers: 'allow'`. */
    installed: () =>
      expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated'),
    /** From the main page. `mode` is the name of one of the game's other buttons. */
    async start(kind, mode) {
      const title = kind === 'classic' ? 'TicTacToe' : 'Numerical TicTacToe';
      await button(mode ?? `Start ${title} Game`, page.getByRole('region', { name: title, exact: true })).click();
      await self.cell(1).waitFor();
    },
    async play(...moves) {
      await page.bringToFront();
      for (const { cell, digit } of moves.map(toMove)) {
        if (digit !== undefined) await self.press(`Digit ${digit}`);
        await self.cell(cell).click();
      }
    },
    async saveAs(what, name) {
      await self.press(`Save ${what}`);
      await self.dialog.getByLabel('Name', { exact: true }).fill(name);
      await self.press('Save');
    },
    async load(what, name) {
      await self.press(`Load ${what}`);
      await self.press(`Load ${name}`);
      await self.dialog.waitFor({ state: 'hidden' });
    },
    async openFile(what, name, content) {
      await self.press(`Load ${what}`);
      await page
        .getByLabel('Open a file…')
        .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
    },
    async download(name, { asBytes = false } = {}) {
      const [file] = await Promise.all([page.waitForEvent('download'), self.press(name)]);
      const bytes = await buffer(await file.createReadStream());
      return { name: file.suggestedFilename(), ...(asBytes ? { bytes } : { text: String(bytes) }) };
    },
  };
  return self;
}
