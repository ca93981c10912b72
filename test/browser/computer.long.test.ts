/** Whole games against the computer, and clicks that race it. */
import { expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';

const { visit, against } = await startSite();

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
  await ada.page.clock.pauseAt(Date.now() + 10_000);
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

test('a downloaded game offers the side that is to move, and lets you take the other', async () => {
  const ada = await against('classic', 'perfect', 'O');
  await ada.sees('Your turn (O)');
  await ada.press('Save game');
  const { text } = await ada.download('Download file');
  const bo = await visit();
  await bo.openFile('game', 'g.csv', text);
  await bo.press('Play O against the computer');
  await bo.sees('Your turn (O)');
  await bo.press('Swap sides');
  await bo.sees('Your turn (X)');
  expect(await bo.pieces()).toBe(2);
});

test("playing on from a position where it is the computer's turn keeps your own side", async () => {
  const ada = await against('classic', 'perfect', 'O');
  await ada.openFile('game', 'g.csv', 'X\nX,X,\n,O,\n,,\n');
  await ada.play(9);
  await ada.follow('See where you lost it');
  await ada.sees('This is the move that lost');
  // A click this soon, where the link just was, would be ignored as a double tap.
  await ada.button('Next').press('Enter');
  await ada.press('Play on against the computer');
  await ada.sees('The computer wins');
});
