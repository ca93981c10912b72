/** Whole games against the computer, and clicks that race it. */
import { expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';

const { against } = await startSite();

test.each([
  ['classic', 'X'],
  ['classic', 'O'],
  ['numerical', 'Odd'],
  ['numerical', 'Even'],
])('%s as %s: following the hints ties with perfect play', async (kind, side) => {
  const ada = await against(kind, 'perfect', side);
  for (;;) {
    await ada.sees(/Your turn|It’s a tie/);
    if ((await ada.pieces()) === 9) break;
    await ada.press('Hint');
    const [, digit, cell] = /^Try (?:(\d) in )?cell (\d)/.exec(await ada.page.getByText(/^Try /).textContent());
    await ada.play(digit ? [Number(cell), Number(digit)] : Number(cell));
  }
  await ada.seesScore('0 0 1 1', '0 0 1 1');
});

test('clicking, reloading, undoing or restarting while it thinks gives it one move and no more', async () => {
  const ada = await against('classic', 'hard', 'X');
  // The page's clock only moves when it is told to, so the computer is still thinking during each run of clicks.
  await ada.page.clock.install();
  await ada.page.clock.pauseAt(Date.now() + 1000);
  const settled = async (count) => {
    const headline = async () => ada.page.clock.runFor(1000).then(() => ada.page.getByRole('status').textContent());
    await expect.poll(headline).toContain('Your turn');
    // The worker answers in order, so once this hint is shown, every earlier question has had its answer.
    await ada.button('Hint').dispatchEvent('click');
    await expect.poll(() => headline().then(() => ada.page.getByText(/^Try cell/).count())).toBe(1);
    expect(await ada.pieces()).toBe(count);
  };
  const clickAtOnce = (...names) =>
    ada.page.evaluate(async (labels) => {
      for (const label of labels) {
        [...document.querySelectorAll('button')]
          .find((button) => (button.ariaLabel ?? button.textContent).startsWith(label))
          .click();
        await Promise.resolve();
      }
    }, names);

  await clickAtOnce('Cell 1', 'Cell 2', 'Cell 3');
  await settled(2);
  await clickAtOnce('Undo');
  await settled(0);
  await clickAtOnce('Cell 1', 'Undo', 'Cell 1', 'Restart', 'Yes, restart');
  await settled(0);
  await clickAtOnce('Cell 5');
  await ada.page.reload();
  await settled(2);
});
