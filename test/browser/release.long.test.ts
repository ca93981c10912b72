import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildServiceWorker } from '../../web/vite.config.ts';
import { startSite } from '../support/browser.ts';
import { scratch } from '../support/scratch.ts';
import { systemAt } from '../support/system.ts';

const { visit } = await startSite();

test('a new service worker that is given the old page does not install, and does once the new page is there', async () => {
  const siteFolder = scratch();
  cpSync('dist/web', siteFolder, { recursive: true });
  const ada = await visit((await systemAt(scratch(), { siteFolder })).site, { serviceWorkers: 'allow' });
  await ada.installed();
  const endOfUpdate = () =>
    ada.page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      return new Promise((resolve) => installing.addEventListener('statechange', () => resolve(installing.state)));
    });

  const page = join(siteFolder, 'index.html');
  const oldPage = readFileSync(page);
  appendFileSync(page, '<!-- the next release -->');
  const newPage = readFileSync(page);
  await buildServiceWorker(siteFolder);

  // As CloudFront may for a second after a deploy.
  writeFileSync(page, oldPage);
  expect(await endOfUpdate()).toBe('redundant');
  writeFileSync(page, newPage);
  expect(await endOfUpdate()).toBe('installed');
});
