import { join } from 'node:path';
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';
import { O_WINS, X_WINS } from '../support/judge.ts';
import { DEVICES, fileOf, uploadPageOf } from '../support/upload-page.ts';

const { student, uploadsIn } = uploadPageOf(await startSite());

async function expectUsable({ page }, picture) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `upload-${picture}.png`), fullPage: true });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  expect(violations.map(({ id }) => id)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

test.each(Object.keys(DEVICES))(
  'on a %s, a refused file is mended, judged, and still there after a reload',
  async (device) => {
    const ada = await student(`${device}/`, DEVICES[device]);
    await ada.name.fill('Ada <b>');
    await ada.send(fileOf('XXX\nOOXX\n...\n'));
    await ada.sees(/week 3\.txt: line 2: /);
    await expectUsable(ada, `refused-${device}`);

    await ada.send(fileOf(`Week 3\n${X_WINS}${O_WINS}q\n${X_WINS}`));
    await expect.poll(ada.verdicts).toEqual(['X wins', 'O wins']);
    await ada.sees(/2 boards: .*skipped line 1.*not judged/);
    await ada.sees(`Your teacher finds it as ${device}/Ada _b_-`);
    await expectUsable(ada, `judged-${device}`);

    await ada.page.reload();
    expect(await ada.download('Download results.txt')).toEqual({ name: 'results.txt', text: 'X wins\nO wins\n' });
    expect(uploadsIn(device)).toHaveLength(2);
  },
);
