import jsQR from 'jsqr';
import { expect, test } from 'vitest';
import { ROOM_HOST, startSite } from '../support/browser.ts';
import { visitorAt, WINS } from '../support/visitor.ts';

const { visit, server } = await startSite();
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** The selectors that match something which is not wholly on the screen, or nothing at all. */
function outOfView({ page }, ...selectors) {
  return page.evaluate(
    (all) =>
      all.filter((selector) => {
        const boxes = [...document.querySelectorAll(selector)].map((element) => element.getBoundingClientRect());
        const isInView = (box) => box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
        return scrollY > 0 || boxes.length === 0 || !boxes.every(isInView);
      }),
    selectors,
  );
}

/** What a camera would read. */
async function scan({ page }) {
  const picture = await page.getByRole('img', { name: 'QR code' }).screenshot();
  const { data, width, height } = await page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      return {
        data: [...context.getImageData(0, 0, image.width, image.height).data],
        width: image.width,
        height: image.height,
      };
    },
    [...picture],
  );
  return jsQR(Uint8ClampedArray.from(data), width, height)?.data;
}

test('a friend in the room scans an invitation on plain HTTP, and plays to the end with all in view', async () => {
  const ada = await visit(server.site.replace('127.0.0.1', ROOM_HOST), { colorScheme: 'dark', deviceScaleFactor: 2 });
  expect(await ada.page.evaluate(() => [isSecureContext, 'locks' in navigator])).toEqual([false, false]);
  await ada.start('numerical', 'Play a friend');
  await ada.page.getByLabel('Your name').fill('Ada');
  await ada.press('Copy link');
  await ada.sees('The link is selected');

  const bo = await visit(await scan(ada), PHONE);
  await bo.sees('Ada invites you to Numerical TicTacToe');
  expect(await outOfView(bo, '.online')).toEqual([]);
  await bo.press('Join as Even');
  await bo.sees('You play Even against Ada');
  await bo.follow('Play');
  await bo.sees('Their turn');
  await ada.play(WINS.numerical[0]);
  await ada.settle();
  await bo.page.reload();
  await bo.sees('Waiting for you');
  expect(await outOfView(bo, '.waiting-games')).toEqual([]);
  await bo.follow(/Your turn/);

  for (const [index, move] of WINS.numerical.slice(1).entries()) {
    await [bo, ada][index % 2].sees('Your turn');
    expect(await outOfView(bo, '.cell', '.tray button', '.headline')).toEqual([]);
    await [bo, ada][index % 2].play(move);
  }
  await Promise.all([bo.sees('You win!'), bo.button('Rematch').waitFor()]);
  expect(await outOfView(bo, '.cell', '.headline', '.online .primary')).toEqual([]);

  await bo.saveAs('game', 'won');
  await bo.settle();
  await bo.page.evaluate(() => localStorage.clear());
  await bo.page.goto(new URL('/', bo.page.url()).href);
  await bo.load('game', 'won');
  await bo.seesBoard('0781.....');
});

test.each([120, 250])('a second tap on Start, %i ms later, makes no move', async (pause) => {
  const ada = await visit('', PHONE);
  await ada.page.waitForLoadState('networkidle');
  const { x, y, width, height } = await ada.button('Start TicTacToe Game').boundingBox();
  const point = { x: x + width / 2, y: y + height / 2 };
  // These clicks carry their own times, so a slow machine cannot stretch the pause.
  const browser = await ada.page.context().newCDPSession(ada.page);
  const start = Date.now();
  async function tap(after) {
    for (const type of ['mousePressed', 'mouseReleased'])
      await browser.send('Input.dispatchMouseEvent', {
        type,
        ...point,
        button: 'left',
        clickCount: 1,
        timestamp: (start + after) / 1000,
      });
  }
  await tap(0);
  await ada.seesBoard('.........');
  await tap(pause);
  expect(await ada.board()).toBe('.........');
  await tap(1000);
  await expect.poll(ada.board).toContain('X');
});

test("a file's notice is announced, and is in view though Load game is far down the page", async () => {
  const ada = await visit('', PHONE);
  await ada.start('classic');
  await ada.openFile('game', 'odd.csv', 'E\nX,O,\n,,\n,,\n');
  await ada.page.getByRole('alert').getByText('Line 1 says that E moved last').waitFor();
  await expect.poll(() => outOfView(ada, '.opened', '.cell')).toEqual([]);
});

test('sideways, the board and the digits are side by side', async () => {
  const ada = await visit('', { ...PHONE, viewport: { width: 780, height: 360 } });
  await ada.start('numerical');
  await ada.play(WINS.numerical[0]);
  expect(await outOfView(ada, '.cell', '.sums li', '.tray button', '.headline')).toEqual([]);
  const [board, digits] = await Promise.all(['.cells', '.trays'].map((part) => ada.page.locator(part).boundingBox()));
  expect(digits.x).toBeGreaterThan(board.x + board.width);
});

const SIDEWAYS = { ...PHONE, viewport: { width: 640, height: 360 } };
const enlargeText = ({ page }) => page.evaluate(() => document.documentElement.style.setProperty('font-size', '200%'));

/** Whether anything that one selector matches lies over anything that the other does. */
function overlaps({ page }, ...selectors) {
  return page.evaluate((both) => {
    const [ones, others] = both.map((each) =>
      [...document.querySelectorAll(each)].map((part) => part.getBoundingClientRect()),
    );
    return ones.some((a) =>
      others.some((b) => a.top < b.bottom && b.top < a.bottom && a.left < b.right && b.left < a.right),
    );
  }, selectors);
}

test('a notice leaves the navigation free, and is in view from further down', async () => {
  const ada = await visit('', PHONE);
  await ada.openFile('profile', 'p.txt', Buffer.from('Zoë 1 0 0 1\nBo 0 1 0 1', 'latin1'));
  await ada.sees('not UTF-8');
  expect((await ada.page.locator('.notices').boundingBox()).y).toBeGreaterThanOrEqual(0);
  await ada.page.evaluate(() => scrollTo(0, 0));
  await ada.picture('notice');
  expect(await overlaps(ada, '.notices', '.top a')).toBe(false);
});

test.each([
  ['classic', 'X', '5-2-1-9-7-3-4'],
  ['numerical', 'odd', '27-38-41-10'],
])("%s: a review's explanation, board and steps are all in view", async (game, next, moves) => {
  for (const [name, phone] of Object.entries({ upright: PHONE, sideways: SIDEWAYS })) {
    const ada = await visit(`#/review?board=.........&game=${game}&next=${next}&moves=${moves}`, phone);
    await ada.sees('This is the move that lost');
    await ada.page.locator('.value, .values').first().waitFor();
    await ada.picture(`review-${game}-${name}`);
    expect
      .soft(await outOfView(ada, '.explanation', '.cell', '.play-area > .row:has(+ .explanation)'), name)
      .toEqual([]);
    expect.soft(await overlaps(ada, '.mistake', '.number'), name).toBe(false);
  }
});

test.each(['classic', 'numerical'])('%s, sideways: Resign and Rematch are in view beside the board', async (kind) => {
  const host = await visitorAt(() => server.site).start({ online: true, kind });
  const bo = await visit(`#/match/${host.id}`, SIDEWAYS);
  await bo.press(/^Join as/);
  await bo.sees('You play');
  await bo.picture(`resign-${kind}`);
  await expect.poll(() => outOfView(bo, '.cell', '.online button'), { timeout: 3000 }).toEqual([]);
  // A click would land where Join just was, and be taken for a double tap.
  await bo.button('Resign').press('Enter');
  await bo.press('Yes, resign');
  await bo.sees('Another game swaps');
  await bo.page.evaluate(() => scrollTo(0, 0));
  await bo.picture(`rematch-${kind}`);
  expect(await outOfView(bo, '.cell', '.online .primary')).toEqual([]);
});

test("at 200% text, no message covers a file's notice, and Numerical's move values fit their cells", async () => {
  const ada = await visit('', PHONE);
  await enlargeText(ada);
  await ada.openFile('game', 'odd.csv', 'E\nX,O,\n,,\n,,\n');
  await ada.sees('Line 1 says that E moved last');
  await ada.picture('large-notice');
  expect.soft(await overlaps(ada, '.toasts p', '.opened')).toBe(false);

  await ada.openFile('game', 'n.csv', 'O\n9,,\n,,\n,,\n');
  await ada.page.getByRole('switch').click();
  await ada.page.locator('.values').first().scrollIntoViewIfNeeded();
  await ada.picture('large-values');
  const sticksOut = await ada.page.locator('.values > span').evaluateAll((values) =>
    values.some((value) => {
      const [own, cell] = [value, value.closest('.cell')].map((part) => part.getBoundingClientRect());
      return own.left < cell.left || own.right > cell.right || own.top < cell.top || own.bottom > cell.bottom;
    }),
  );
  expect(sticksOut).toBe(false);
});

test("at 200% text, no message covers a profile's notice, and the review's badge covers no move value or cell number", async () => {
  const ada = await visit('', PHONE);
  await enlargeText(ada);
  await ada.openFile('profile', 'p.txt', Buffer.from('Zoë 1 0 0 1\nBo 0 1 0 1', 'latin1'));
  await ada.sees('not UTF-8');
  await ada.page.evaluate(() => scrollTo(0, 0));
  expect.soft(await overlaps(ada, '.toasts p', '.notices')).toBe(false);

  const bo = await visit('#/review?board=.........&game=numerical&next=odd&moves=13-54-27-98&at=1', PHONE);
  await enlargeText(bo);
  await bo.page.locator('.cell:has(.mistake) .values').scrollIntoViewIfNeeded();
  await bo.picture('large-review');
  expect(await overlaps(bo, '.mistake', '.values > span, .number')).toBe(false);
});

test.each([360, 460, 640])('at %i pixels wide, the navigation is one row', async (width) => {
  const ada = await visit('', { viewport: { width, height: 640 } });
  await ada.sees('Exercise');
  await ada.picture(`navigation-${width}`);
  expect((await ada.page.getByRole('banner').boundingBox()).height).toBeLessThan(70);
});
