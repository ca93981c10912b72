import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { HomePage } from './home/home-page.tsx';
import icon from './icon.svg';
import { type Route, route } from './lib/router.ts';
import { dialogRequest } from './state/dialog.ts';
import { ConnectionNote, Notices } from './ui/connection.tsx';
import { lazy } from './ui/lazy.tsx';
import { ProblemPage } from './ui/page.tsx';
import { Toasts } from './ui/toasts.tsx';

const MatchPage = lazy(async () => (await import('./match/match-page.tsx')).MatchPage, { prefetch: true });
const JudgePage = lazy(async () => (await import('./judge/judge-page.tsx')).JudgePage);
const ExercisePage = lazy(async () => (await import('./exercise/exercise-page.tsx')).ExercisePage);
const ReviewPage = lazy(async () => (await import('./review/review-page.tsx')).ReviewPage);
const PuzzlePage = lazy(async () => (await import('./puzzle/puzzle-page.tsx')).PuzzlePage);
const MatchesPage = lazy(async () => (await import('./data/matches-page.tsx')).MatchesPage);
const DataPage = lazy(async () => (await import('./data/data-page.tsx')).DataPage);
const RecoverPage = lazy(async () => (await import('./data/recover-page.tsx')).RecoverPage);
const UploadPage = lazy(async () => (await import('./upload/upload-page.tsx')).UploadPage);
const SavesDialog = lazy(async () => (await import('./saves/dialog.tsx')).SavesDialog);

const LINKS = { '': 'Play', matches: 'Matches', exercise: 'Exercise', judge: 'Judge', data: 'Your data' };
/** These pages start with the note about the connection. A match's page has the note too, but below its board. */
const PAGES_WITH_LISTS = ['', 'matches'];

function pageFor({ page, id, query }: Route): JSX.Element {
  switch (page) {
    case '':
      return <HomePage />;
    case 'match':
      return <MatchPage key={id} id={id} from={query.get('from')} />;
    case 'review':
      return <ReviewPage query={query} />;
    case 'puzzle':
      return <PuzzlePage />;
    case 'exercise':
      return <ExercisePage />;
    case 'judge':
      return <JudgePage />;
    case 'upload':
      return <UploadPage key={id} token={id} />;
    case 'matches':
      return <MatchesPage />;
    case 'data':
      return <DataPage />;
    case 'recover':
      return <RecoverPage key={id} visitorKey={id} />;
    default:
      return <ProblemPage title="No such page">This link leads nowhere.</ProblemPage>;
  }
}

export function App(): JSX.Element {
  const current = route.value;
  const dialog = dialogRequest.value;
  const main = useRef<HTMLElement>(null);
  const place = `${current.page}/${current.id}`;
  const shown = useRef(place);

  // On a change of page, do as a page load would: scroll to the top, and put the keyboard's focus there.
  useLayoutEffect(() => {
    dialogRequest.value = null;
    scrollTo(0, 0);
  }, [place]);
  useEffect(() => {
    if (shown.current === place) return;
    shown.current = place;
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [place]);

  return (
    <>
      <header class="top">
        <a class="brand" href="#/">
          <img src={icon} alt="" width="30" height="30" />
          <span>Game Suite</span>
        </a>
        <nav aria-label="Site">
          {Object.entries(LINKS).map(([page, label]) => (
            <a key={page} href={`#/${page}`} aria-current={page === current.page ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
      </header>
      <Notices />
      <main ref={main} tabIndex={-1}>
        {PAGES_WITH_LISTS.includes(current.page) && <ConnectionNote />}
        {pageFor(current)}
      </main>
      {dialog && <SavesDialog request={dialog} />}
      <Toasts />
    </>
  );
}
