/** Starts the background sync, and syncs again when another tab writes, the network returns or the tab is shown. */
import { computed } from '@preact/signals';
import { onWake } from '../lib/time.ts';
import { session } from './browser.ts';
import { FORMAT_1_RECORDS, FORMAT_2_RECORDS } from './record-names.ts';
import { STORAGE_PREFIX } from './storage.ts';

/** A change is normally sent by the tab that made it. In case that tab has closed, other tabs try after this delay. */
const TAKE_OVER_MS = 3000;

export function startSession(): void {
  const { replica, sync } = session;
  addEventListener('storage', ({ key, oldValue }) => {
    // Another tab has changed the secret key, for example by signing out. Reload, to drop the previous visitor's data.
    if (key === `${STORAGE_PREFIX}key` && oldValue) location.reload();
    replica.storage.reload();
    setTimeout(() => sync.run(), TAKE_OVER_MS);
  });
  onWake(() => {
    replica.storage.reload();
    void sync.refresh();
    void sync.retryNow();
  });
  void sync.refresh();

  // Ask the browser not to evict the site's storage. Firefox shows a prompt for this, so wait until there is a match to
  // keep.
  computed(() => session.matches.value.length > 0).subscribe((hasMatches) => {
    if (hasMatches) void navigator.storage?.persist?.();
  });

  if (replica.storage.names.some((name) => FORMAT_1_RECORDS.test(name) || FORMAT_2_RECORDS.test(name))) {
    // If the upgrade fails, the old records remain, and the next visit tries again.
    import('./upgrade.ts').then(({ upgrade }) => upgrade(session)).catch(() => {});
  }
}
