import { expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';
import { visitorAt } from '../support/visitor.ts';

const { visit, hostAndGuest, server } = await startSite();

test('two browsers play a game and a rematch, through a reload and a lost connection, while a third watches', async () => {
  const line = { sockets: [], isDown: false };
  const { host, guest, link } = await hostAndGuest('classic', async (page) => {
    await page.route('**/api/**', (route) => (line.isDown ? route.abort() : route.continue()));
    await page.routeWebSocket('**/live', (socket) =>
      line.isDown ? socket.close() : line.sockets.push(socket, socket.connectToServer()),
    );
  });
  const watcher = await visit(link);
  await watcher.sees('you are watching');
  expect(
    await host.page
      .getByRole('button', { name: /Undo|Hint/ })
      .or(host.page.getByRole('switch'))
      .count(),
  ).toBe(0);

  await host.play(1);
  await expect.poll(() => guest.page.title()).toMatch(/^Your turn/);
  await guest.page.reload();
  await guest.play(4);
  await host.play(2);
  await guest.seesBoard('XX.O.....');

  line.isDown = true;
  for (const socket of line.sockets) await socket.close();
  await guest.play(5);
  await guest.sees('Not connected');
  line.isDown = false;
  await host.play(3);
  await Promise.all([
    host.sees('You win!'),
    guest.sees('X wins'),
    watcher.seesBoard('XXXOO....'),
    guest.sees(/^Connected/),
  ]);

  await guest.press('Rematch');
  await host.press('Accept rematch');
  await guest.sees('Your turn (X)');
  for (const [index, cell] of [7, 1, 8, 2, 9].entries()) await [guest, host][index % 2].play(cell);
  for (const person of [host, guest, watcher]) await person.seesScore('1 1 0 2', '1 1 0 2');
});

test('a list says where each match stands, with your turn first', async () => {
  const ada = await visit();
  await expect.poll(ada.key).not.toBeNull();
  const [own, friend] = [await ada.key(), undefined].map((key) => visitorAt(() => server.site, key));
  const joined = async (side) =>
    (await friend.post(`/matches/${(await own.start({ online: true, side })).id}/join`)).body;
  await joined('X');
  await joined('O');
  await own.act(await joined('X'), 'resign');
  await own.start({ online: true });
  await ada.follow('Matches');
  await expect
    .poll(() => ada.page.locator('.entry .state').allTextContents())
    .toEqual(['Your turn', 'Waiting for a friend', 'You lost · You resigned', 'Their turn']);
});

test('an invitation that is withdrawn stops offering Join', async () => {
  const host = await visit();
  await host.start('classic', 'Play a friend');
  const guest = await visit(await host.page.getByLabel('Link to this match').inputValue());
  await Promise.all([guest.button(/^Join as/).waitFor(), guest.sees(/^Connected/)]);
  await host.press(/yourself, with a new link/);
  await guest.sees('deleted or withdrawn');
});

test('a match with no names says which player is you', async () => {
  const host = await visitorAt(() => server.site).start({ online: true });
  const guest = await visit(`#/match/${host.id}`);
  await guest.press(/^Join as/);
  expect(await guest.page.getByLabel('Name of player 2').inputValue()).toBe('You');
  await guest.follow('Matches');
  await guest.sees('Friend 0 – 0 You');
});
