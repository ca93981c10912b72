import { render } from 'preact';
import { App } from './app.tsx';
import { startSession } from './state/start.ts';
import { keepSiteOnDevice } from './updates.ts';

const root = document.getElementById('app');
if (root) {
  startSession();
  render(<App />, root);
  // These matter only once a board is shown, so they are left out of the first load.
  import('./lib/gestures.ts')
    .then(({ keepFocusIn, ignoreSecondTaps }) => {
      keepFocusIn(root);
      ignoreSecondTaps(root);
    })
    .catch(() => {});
  // Plain HTTP and some private windows have no service workers. The site then needs the network to load.
  if (import.meta.env.PROD) keepSiteOnDevice().catch(() => {});
}
