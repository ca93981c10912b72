/** The site as a visitor meets it: its weight, the time from Start to a board, and a class that arrives at once. */
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { type Browser, chromium } from 'playwright-core';
import { findBrowser, QUIET_FLAGS } from '../scripts/find-browser.ts';
import { seeded } from '../scripts/random.ts';
import { Session } from '../web/state/session.ts';
import { assertValid, inScratch, milliseconds, percentile, table, times } from './measure.ts';
import { Player } from './player.ts';
import { withServer } from './server.ts';

const CLASS = 60;
const ARRIVAL_MS = 2000;
/** The default throttle, and the Lambda quota of a new account. */
const [RATE, BURST, LAMBDA_RUNS] = [25, 200, 10];
/** These two are assumed, not measured. */
const [COLD_START_MS, RUN_MS] = [1000, 60];

/** A model of API Gateway's token bucket and of Lambda's quota, in front of the local server. */
function throttled(site: string): typeof fetch & { calls: number } {
  let [tokens, filledAt, running, warm] = [BURST, performance.now(), 0, 0];
  const transport: typeof fetch = async (path, init) => {
    gateway.calls++;
    tokens = Math.min(BURST, tokens + ((performance.now() - filledAt) * RATE) / 1000);
    filledAt = performance.now();
    if (tokens < 1) return Response.json({ message: 'Too Many Requests' }, { status: 429 });
    tokens--;
    if (running === LAMBDA_RUNS) return Response.json({ message: 'Service Unavailable' }, { status: 503 });
    const isCold = ++running > warm;
    warm = Math.max(warm, running);
    const [answer] = await Promise.all([fetch(`${site}${path}`, init), sleep(isCold ? COLD_START_MS : RUN_MS)]);
    running--;
    return answer;
  };
  const gateway = Object.assign(transport, { calls: 0 });
  return gateway;
}

/** Each visitor is the site's own `Session`, doing what the page does on loading. */
async function arrive(site: string, matchId?: string): Promise<(string | number)[]> {
  const transport = throttled(site);
  const errors = new Set<Session>();
  async function visit(): Promise<void> {
    const storage = {
      setItem: (key: string, text: string) => Object.assign(storage, { [key]: text }),
    } as unknown as Storage;
    const session = new Session({
      transport,
      storage: () => storage,
      now: Date.now,
      sleep,
      withLock: (_name, work) => work(),
    });
    session.sync.outage.subscribe((trouble) => trouble && errors.add(session));
    await Promise.all([session.sync.refresh(), matchId && session.sync.refresh(matchId)]);
    // A throttled read is parked, and made again after a pause.
    while (session.remote.stale.size > 0) await sleep(10).then(() => session.sync.run());
    assertValid(
      session.replica.key.value !== null && (!matchId || session.match(matchId) !== null),
      'a visit did not arrive',
    );
  }
  const waits = await Promise.all(
    Array.from({ length: CLASS }, (_, index) => sleep((index * ARRIVAL_MS) / CLASS).then(() => milliseconds(visit))),
  );
  return [errors.size, transport.calls, `${(Math.max(...waits) / 1000).toFixed(1)} s`];
}

/** A first visit with no service worker, in which Start is pressed once the page has loaded. */
async function timeStart(browser: Browser, site: string, latency: number): Promise<number> {
  const page = await browser.newPage({ serviceWorkers: 'block' });
  const network = await page.context().newCDPSession(page);
  await network.send('Network.enable');
  await network.send('Network.emulateNetworkConditions', {
    offline: false,
    latency,
    downloadThroughput: -1,
    uploadThroughput: -1,
  });
  await page.goto(site, { waitUntil: 'networkidle' });
  const time = await page.getByRole('button', { name: 'Start TicTacToe Game' }).evaluate(
    (button: HTMLElement) =>
      new Promise<number>((resolve) => {
        const start = performance.now();
        new MutationObserver(() => {
          // Asking for its height makes the browser lay the page out.
          if (document.querySelector('.cell[aria-disabled="false"]')?.clientHeight) resolve(performance.now() - start);
        }).observe(document.body, { childList: true, subtree: true });
        button.click();
      }),
  );
  await page.close();
  return time;
}

async function reportPage(site: string): Promise<void> {
  const browser = await chromium.launch({ executablePath: findBrowser(), args: QUIET_FLAGS });
  const [near, far]: [number[], number[]] = [[], []];
  for (let round = 0; round < 15; round++) {
    near.push(await timeStart(browser, site, 0));
    far.push(await timeStart(browser, site, 300));
  }
  const page = await browser.newPage({ serviceWorkers: 'block' });
  const fetched: string[] = [];
  page.on('request', (request) => request.resourceType() === 'script' && fetched.push(new URL(request.url()).pathname));
  await page.goto(site, { waitUntil: 'networkidle' });
  await browser.close();

  const html = readFileSync('dist/web/index.html', 'utf8');
  const weigh = (paths: string[]): string =>
    `${(paths.reduce((sum, path) => sum + gzipSync(readFileSync(`dist/web${path}`)).length, 0) / 1000).toFixed(1)} KB`;
  const weight = table('JavaScript', 'Gzipped');
  weight('to show the main page', weigh(fetched.filter((path) => html.includes(path))));
  weight('the match page, fetched once that is shown', weigh(fetched.filter((path) => !html.includes(path))));
  console.log();
  const start = table('From Start to a playable board', 'Median of 15', 'Against no latency');
  for (const [name, samples] of [
    ['no latency', near],
    ['300 ms latency', far],
  ] as const)
    start(name, `${percentile(samples, 0.5).toFixed(0)} ms`, times(percentile(samples, 0.5) / percentile(near, 0.5)));
}

export function run(): Promise<void> {
  return inScratch((data) =>
    withServer(data, async ({ site }) => {
      await reportPage(site);
      console.log();
      const { id } = await new Player(site, seeded(0)).post('/matches', { online: true });
      const row = table(
        `${CLASS} first visits in two seconds`,
        'Shown an error',
        'Calls',
        'Longest wait for the server',
      );
      row('to the main page', ...(await arrive(site)));
      row('to watch one match', ...(await arrive(site, id)));
    }),
  );
}
