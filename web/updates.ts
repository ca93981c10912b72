/** Installs the service worker, and moves the page to a new release at a moment when that disturbs nothing. */
import { route } from './lib/router.ts';
import { onWake } from './lib/time.ts';

export async function keepSiteOnDevice(): Promise<void> {
  const { serviceWorker } = navigator;
  await serviceWorker.register('/service-worker.js');
  const registration = await serviceWorker.ready;
  onWake(() => void registration.update().catch(() => {}));

  let hasAsked = false;
  function askNewRelease(): void {
    if (!registration.waiting) return;
    hasAsked = true;
    registration.waiting.postMessage('take over');
  }
  // The new release deletes the old one's files, so this page must reload: it could no longer fetch its lazy parts.
  serviceWorker.addEventListener('controllerchange', () => hasAsked && location.reload());
  askNewRelease();
  route.subscribe(({ page }) => page === '' && askNewRelease());
}
