/** Online matches whose sockets are blocked, late or taken away, and pages that wait for a long time. */
import { expect, test } from 'vitest';
import { startSite } from '../support/browser.ts';
import { visitorAt } from '../support/visitor.ts';

const { visit, hostAndGuest, anotherTab, server } = await startSite();

test('where sockets are blocked, polling carries the game, to a resignation', async () => {
  const { host, guest } = await hostAndGuest('numerical', (page) =>
    page.routeWebSocket('**/live', (socket) => socket.close()),
  );
  await guest.sees('Checking for moves');
  await host.play([5, 5]);
  await guest.seesBoard('....5....');
  await guest.press('Resign');
  await guest.press('Yes, resign');
  await host.sees('Bo (Even) resigned. You win!');
  await host.seesScore('1 0 0 1', '0 1 0 1');
});

test('a late or repeated push changes nothing', async () => {
  const pushes = [];
  const { host, guest } = await hostAndGuest('classic', (page) =>
    page.routeWebSocket('**/live', (socket) =>
      socket.connectToServer().onMessage((push) => {
        pushes.unshift(push);
        for (const each of pushes) socket.send(each);
      }),
    ),
  );
  await host.play(1);
  await guest.play(2);
  await host.play(3);
  await guest.seesBoard('XOX......');
  await guest.sees('Your turn (O)');
  expect(pushes.length).toBeGreaterThan(3);
});

test('polling stops when the page has long been idle, and a tap starts it again', async () => {
  let polls = 0;
  const { host, guest } = await hostAndGuest('classic', async (page) => {
    await page.clock.install();
    await page.routeWebSocket('**/live', (socket) => socket.close());
    page.on('request', (request) => request.url().includes('/api/matches/') && polls++);
  });
  await guest.sees('Checking for moves');
  await guest.page.clock.fastForward('16:00');
  await guest.page.clock.runFor('01:00');
  await guest.sees('Paused');
  await host.play(1);
  await host.settle();
  const before = polls;
  await guest.page.clock.runFor('05:00');
  expect([polls, await guest.board()]).toEqual([before, '.........']);
  await guest.page.getByRole('heading', { level: 1 }).click();
  await guest.seesBoard('X........');
});

test('the list shows an offer of a rematch, and then that it was accepted, with no reload', async () => {
  const { host, guest } = await hostAndGuest('classic', (page) => page.clock.install());
  await guest.press('Resign');
  await guest.press('Yes, resign');
  await guest.press('Rematch');
  await guest.follow('Matches');
  await guest.sees('You offered a rematch');
  await host.press('Accept rematch');
  await host.settle();
  await guest.page.clock.runFor(10_000);
  await guest.sees('Your turn');
});

/** A host with no guest yet, whose clock the test moves. */
async function waitingHost() {
  const host = await visit(null);
  await host.page.clock.install();
  await host.page.goto(server.site);
  await host.start('classic', 'Play a friend');
  await host.sees(/^Connected/);
  return host;
}

test('a host who has waited an hour sees the friend join', async () => {
  const host = await waitingHost();
  await host.page.clock.fastForward('01:00:00');
  await host.page.clock.runFor(2000);
  await visitorAt(() => server.site).post(`/matches/${host.page.url().split('/').at(-1)}/join`, { name: 'Bo' });
  await host.sees('against Bo');
});

test("a player's fifth tab takes the socket of the first, which then polls and leaves the others alone", async () => {
  const host = await waitingHost();
  let sockets = 0;
  host.page.on('websocket', () => sockets++);
  for (let tabs = 1; tabs < 5; tabs++) await (await anotherTab(host)).sees(/^Connected/);
  await host.sees('Checking for moves');
  for (let minutes = 0; minutes < 3; minutes++) await host.page.clock.fastForward('01:00');
  await host.sees('Checking for moves');
  expect(sockets).toBe(0);
});

test('two friends switch games on one link, and a watcher is told who resigns and who leaves', async () => {
  const { host, guest, link } = await hostAndGuest('classic');
  const watcher = await visit(link);
  await guest.press('Resign');
  await guest.press('Yes, resign');
  await watcher.sees('Bo (O) resigned. X wins!');
  await host.press('Switch to Numerical TicTacToe');
  await guest.sees('Your friend wants to switch to Numerical TicTacToe');
  await guest.press('Accept the switch');
  await guest.sees('Pick a digit and a cell');
  await guest.play([5, 5]);
  await watcher.seesBoard('....5....');
  await guest.follow('Play');
  await guest.start('classic', 'Play a friend');
  expect(await guest.page.getByLabel('Your name').inputValue()).toBe('Bo');
  await guest.follow('Matches');
  await guest.press(/^Delete Numerical/);
  await guest.press('Yes, delete');
  await watcher.sees('Odd left the match. Even wins!');
  expect(host.page.url()).toBe(link);
});
