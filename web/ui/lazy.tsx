import type { FunctionComponent, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import icon from '../icon.svg';
import { backoff, sleepOrWake } from '../lib/time.ts';

/** A browser never retries a failed `import()`. So before importing, this checks that a small file can be fetched. */
function isSiteReachable(): Promise<boolean> {
  return fetch(icon, { cache: 'no-store' }).then(
    ({ status }) => status < 500,
    () => false,
  );
}

/**
 * Makes a component whose code is fetched when it is first shown, which keeps it out of the first load. With
 * `prefetch`, the code is fetched as soon as the first page has been drawn.
 */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  { prefetch = false } = {},
): FunctionComponent<Props> {
  let Loaded: FunctionComponent<Props> | undefined;
  async function fetchCode(): Promise<void> {
    Loaded = await load();
  }
  // A failure is reported when the component is shown.
  if (prefetch) setTimeout(() => fetchCode().catch(() => {}));

  return (props: Props): JSX.Element | null => {
    const [state, setState] = useState<'fetching' | 'offline' | 'ready' | 'failed'>('fetching');
    const wasLoaded = Loaded !== undefined;
    useEffect(() => {
      let isShown = true;
      async function fetchWhenReachable(): Promise<void> {
        for (let failures = 0; !prefetch && !(await isSiteReachable()); failures++) {
          if (!isShown) return;
          setState('offline');
          await sleepOrWake(backoff(failures, 8000));
        }
        await fetchCode();
        setState('ready');
      }
      if (!wasLoaded) fetchWhenReachable().catch(() => setState('failed'));
      return () => {
        isShown = false;
      };
    }, []);

    if (Loaded) return <Loaded {...props} />;
    if (state === 'fetching') return null;
    return (
      <p class="note unfetched" role="alert">
        {state === 'offline' ? (
          'This part of the site is not on your device yet. It will open when the connection is back.'
        ) : (
          <>
            Part of the site could not be fetched. Your games are kept.{' '}
            <button type="button" class="small" onClick={() => location.reload()}>
              Reload
            </button>
          </>
        )}
      </p>
    );
  };
}
