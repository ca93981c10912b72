import { expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';

const { withASave, server } = await startSite();

test('a save is replaced only on a yes, and can be renamed, downloaded and deleted', async () => {
  const ada = await withASave('a/b <i>');
  await ada.play(1);
  await ada.saveAs('game', 'a/b <i>');
  await ada.press('Cancel');
  expect(await ada.download('Download a/b <i>')).toEqual({ name: 'a_b _i_.csv', text: 'X\n,,\n,X,\n,,\n' });
  await ada.press('Save');
  await ada.press('Replace');
  await ada.dialog.waitFor({ state: 'hidden' });

  await ada.press('Load game');
  await ada.press('Rename a/b <i>');
  await ada.page.keyboard.type('second\n');
  expect((await ada.download('Download second')).text).toBe('O\nO,,\n,X,\n,,\n');
  await ada.press('Delete second');
  await ada.press('Yes, delete');
  await ada.sees('None yet');
});

test('a visitor can delete all their data', async () => {
  const ada = await withASave();
  const key = await ada.key();
  await ada.page.getByRole('link', { name: 'Your data' }).click();
  await ada.press('Delete all my data');
  await Promise.all([ada.page.waitForEvent('load'), ada.press('Yes, delete everything')]);
  await ada.page.goto(`${server.site}/#/recover/${key}`);
  await ada.sees('Nothing is stored under this link');
});
