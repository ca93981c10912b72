import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { linkTo } from '../lib/router.ts';
import { isRefusal } from '../state/api.ts';
import { session } from '../state/browser.ts';
import { flush } from '../state/foreground.ts';
import { Loading, Page, ProblemPage } from '../ui/page.tsx';
import { ShareLink } from '../ui/share.tsx';
import { messageOf, useTask } from '../ui/task.ts';
import { describeDataOf, ownKey, switchTo } from './visitor.ts';

interface Comparison {
  ownKey: string;
  /** What each key holds, in words; empty for nothing. */
  here: string;
  there: string;
}

async function compare(key: string): Promise<Comparison> {
  await flush(session);
  const own = await ownKey();
  return { ownKey: own, here: await describeDataOf(own), there: await describeDataOf(key) };
}

export function RecoverPage({ visitorKey: key }: { visitorKey: string }): JSX.Element {
  const [found, setFound] = useState<Comparison | null>(null);
  const [problem, setProblem] = useState<string | null>(null);
  const [run] = useTask();
  useEffect(() => {
    compare(key).then(setFound, (error) =>
      setProblem(
        isRefusal(error, 'unauthorized') ? 'The link is damaged; part of it may have been cut off.' : messageOf(error),
      ),
    );
  }, [key]);

  if (problem) return <ProblemPage title="Recovery link">{problem}</ProblemPage>;
  if (!found) return <Loading />;
  if (found.ownKey === key)
    return <ProblemPage title="Recovery link">This browser already uses that link.</ProblemPage>;
  return (
    <Page title="Recovery link">
      <p>
        {found.there ? `This link holds ${found.there}.` : 'Nothing is stored under this link. Check that it is whole.'}
      </p>
      {found.here && (
        <div class="note bad">
          <p>
            This browser has {found.here} of its own, which will be left behind. To get back to them, keep its present
            link first:
          </p>
          <ShareLink label="This browser’s present recovery link" url={linkTo(`#/recover/${found.ownKey}`)} />
        </div>
      )}
      <div class="row">
        <button type="button" class="primary" onClick={() => run(() => switchTo(key))}>
          Use this link here
        </button>
        <a class="button" href="#/">
          Cancel
        </a>
      </div>
    </Page>
  );
}
