/** The upload page by keyboard and by dropping, and with a server that fails or refuses. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_UPLOAD_BYTES } from '../../core/limits.ts';
import { recordKeyOf } from '../../functions/links/record.ts';
import { ROOM_HOST, startSite } from '../support/browser.ts';
import { O_WINS, X_WINS } from '../support/judge.ts';
import { DEVICES, fileOf, uploadPageOf } from '../support/upload-page.ts';

const site = await startSite();
const { student, uploadsIn } = uploadPageOf(site);

async function drop({ page }, ...texts) {
  const dataTransfer = await page.evaluateHandle((all) => {
    const transfer = new DataTransfer();
    for (const text of all) transfer.items.add(new File([text], 'dropped.txt'));
    return transfer;
  }, texts);
  await page.getByRole('banner').dispatchEvent('drop', { dataTransfer });
}

test.each(Object.keys(DEVICES))('on a %s, the keyboard alone is enough', async (device) => {
  const ada = await student(`keys-${device}/`, DEVICES[device]);
  const { keyboard } = ada.page;
  async function tabTo(control) {
    for (
      let presses = 0;
      presses < 15 && !(await control.evaluate((each) => each === document.activeElement));
      presses++
    )
      await keyboard.press('Tab');
  }
  const choosing = ada.page.waitForEvent('filechooser');
  await tabTo(ada.name);
  await keyboard.type('Ada');
  await keyboard.press('Tab');
  await keyboard.press('Space');
  await (await choosing).setFiles(fileOf(O_WINS));
  await expect.poll(ada.verdicts).toEqual(['O wins']);
  await tabTo(ada.button('Download results.txt'));
  const [download] = await Promise.all([ada.page.waitForEvent('download'), keyboard.press('Enter')]);
  expect(download.suggestedFilename()).toBe('results.txt');
});

test('a file that is dropped before the name is given waits for it; several files, or a large one, are refused', async () => {
  const ada = await student('dropped/');
  await drop(ada, X_WINS, O_WINS);
  await ada.sees('Send one file at a time.');
  await drop(ada, X_WINS);
  await ada.sees('Give your name, then send dropped.txt.');
  await ada.page.keyboard.type('Ada\n');
  await expect.poll(ada.verdicts).toEqual(['X wins']);

  await ada.send(fileOf('\n'.repeat(MAX_UPLOAD_BYTES + 1)));
  await ada.sees('at most 1 MiB');
  expect([await ada.verdicts(), uploadsIn('dropped').length]).toEqual([[], 1]);
});

test('an upload goes on by itself after no network, a throttle and a lost answer, and leaves one file', async () => {
  const ada = await student('flaky/');
  const faults = [
    (route) => route.abort(),
    (route) => route.fulfill({ status: 429, json: { message: 'Too Many Requests' } }),
    async (route) => {
      await route.fetch({ url: route.request().url().replace(ROOM_HOST, '127.0.0.1') });
      await ada.sees('Trying again');
      await route.abort();
    },
  ];
  await ada.page.route('**/api/uploads/*', (route) => (faults.length > 0 ? faults.shift()(route) : route.continue()));
  await ada.name.fill('Ada');
  await ada.send(fileOf(X_WINS));
  await expect.poll(ada.verdicts).toEqual(['X wins']);
  expect([faults, uploadsIn('flaky').length]).toEqual([[], 1]);
});

test.each(['goes away and comes Back', 'reloads'])(
  'a student who %s during an upload gets its results',
  async (what) => {
    const folder = what.slice(0, 4);
    const ada = await student(`${folder}/`);
    await ada.page.route('**/api/uploads/*', (route) => route.abort());
    await ada.name.fill('Ada');
    await ada.send(fileOf(X_WINS));
    await ada.sees('Trying again');
    if (what === 'reloads') {
      await ada.page.reload();
    } else {
      await ada.follow('Play');
      await ada.sees('Today’s puzzle');
      await ada.page.goBack();
    }
    await ada.page.unrouteAll();
    await expect.poll(ada.verdicts).toEqual(['X wins']);
    expect(uploadsIn(folder)).toHaveLength(1);
  },
);

test('when the spending cap has closed the server, the page says so, and Try again sends the same file', async () => {
  const ada = await student('closed/');
  await ada.page.clock.install();
  await ada.page.route('**/api/uploads/*', (route) => route.fulfill({ status: 429, json: {} }));
  await ada.name.fill('Ada');
  await ada.send(fileOf(X_WINS));
  await ada.sees('Trying again');
  // This is past the page's 30 seconds of retries, but does not time out a request that is under way.
  await ada.page.clock.fastForward('00:40');
  await ada.sees('closed for now to keep within its budget');
  await ada.page.unrouteAll();
  await ada.press('Try again');
  await expect.poll(ada.verdicts).toEqual(['X wins']);
});

test('a link that is revoked says so, while the page is open and when it is opened', async () => {
  const ada = await student('revoked/');
  rmSync(join(site.server.data, 'bucket', recordKeyOf(ada.token)));
  await ada.name.fill('Ada');
  await ada.send(fileOf(X_WINS));
  await ada.sees('This link has been revoked');
  await ada.page.reload();
  await ada.sees('This link does not work');
  expect(uploadsIn('revoked')).toEqual([]);
});
