import type { JSX } from 'preact';
import type { MatchRequest } from '../../core/match/create.ts';
import { streakOn } from '../../core/puzzle/calendar.ts';
import { RULES, winningLines } from '../../core/rules/position.ts';
import { KINDS, type Kind } from '../../core/rules/types.ts';
import { counted } from '../../core/words.ts';
import { MiniBoard } from '../board/mini-board.tsx';
import { useTitle } from '../lib/hooks.ts';
import { matchLink } from '../lib/links.ts';
import { go, route } from '../lib/router.ts';
import { MatchLink } from '../score/match-link.tsx';
import { listedMatches, useFreshMatches } from '../score/match-list.ts';
import { ProfileCard } from '../score/profile-card.tsx';
import { waitsForYou } from '../score/words.ts';
import { session } from '../state/browser.ts';
import { dialogRequest } from '../state/dialog.ts';
import { puzzleProgress, today } from '../state/puzzle.ts';
import type { MatchView } from '../state/types.ts';

const PICTURES: Record<Kind, string> = { classic: 'O.X.XOX..', numerical: '2..154.98' };
const MAX_RECENT = 3;

export function HomePage(): JSX.Element {
  useTitle('');
  useFreshMatches();
  const waiting = listedMatches().filter(waitsForYou);
  return (
    <div class="home">
      <header class="welcome">
        <h1>Welcome to Game Suite</h1>
        <p class="quiet">
          Two small games: at one screen, with a friend far away, or against the computer. No account.
        </p>
      </header>
      {waiting.length > 0 && (
        <section class="card waiting-games" aria-labelledby="waiting-title">
          <h2 id="waiting-title">Waiting for you</h2>
          <MatchList matches={waiting} />
        </section>
      )}
      {KINDS.map((kind) => (
        <GameCard key={kind} kind={kind} />
      ))}
      <PuzzleCard />
      <RecentMatches />
      <HomeProfile />
    </div>
  );
}

function GameCard({ kind }: { kind: Kind }): JSX.Element {
  const { title, summary } = RULES[kind];
  const board = PICTURES[kind];
  const start = (request?: MatchRequest) => (): void => {
    // A second click can come before the match is drawn.
    if (route.value.page === '') go(matchLink(session.start({ kind, ...request })));
  };
  return (
    <section class="card game" aria-labelledby={kind}>
      <MiniBoard board={board} lines={winningLines({ kind, board })} isDecoration />
      <div>
        <h2 id={kind}>{title}</h2>
        <p class="quiet">{summary}</p>
      </div>
      <div class="starts">
        <button type="button" class="primary" onClick={start()}>
          Start {title} Game
        </button>
        <button type="button" onClick={start({ computer: 'medium' })}>
          Play the computer
        </button>
        <button type="button" onClick={start({ online: true })}>
          Play a friend
        </button>
      </div>
    </section>
  );
}

function PuzzleCard(): JSX.Element {
  const progress = puzzleProgress();
  const isSolved = progress.days[today.value]?.isSolved;
  const streak = streakOn(progress, today.value);
  const outlook = isSolved ? 'Solved. There is a new one tomorrow.' : 'Exactly one move wins. Can you find it?';
  return (
    <section class="card puzzle-card" aria-labelledby="puzzle-title">
      <div>
        <h2 id="puzzle-title">Today’s puzzle</h2>
        <p class="quiet">
          {outlook} {streak > 0 && `Your streak: ${counted(streak, 'day')}.`}
        </p>
      </div>
      <a class={isSolved ? 'button' : 'button primary'} href="#/puzzle">
        {isSolved ? 'See the puzzle' : 'Solve the puzzle'}
      </a>
    </section>
  );
}

function MatchList({ matches }: { matches: MatchView[] }): JSX.Element {
  return (
    <ul class="list">
      {matches.map((match) => (
        <li key={match.id}>
          <MatchLink match={match} />
        </li>
      ))}
    </ul>
  );
}

function RecentMatches(): JSX.Element {
  const matches = session.matches.value.filter((match) => !waitsForYou(match));
  function load(): void {
    dialogRequest.value = { list: 'saves', mode: 'load' };
  }
  return (
    <section class="card" aria-labelledby="recent-title">
      <h2 id="recent-title">Carry on</h2>
      {matches.length === 0 && (
        <p class="quiet">Every move is stored, so your matches will be here when you come back.</p>
      )}
      <MatchList matches={matches.slice(0, MAX_RECENT)} />
      <div class="row">
        <button type="button" class="small" onClick={load}>
          Load game
        </button>
        {matches.length > MAX_RECENT && (
          <a class="button small" href="#/matches">
            All matches
          </a>
        )}
      </div>
    </section>
  );
}

/** With no profile loaded, this shows the score of the match last played, so that it can still be saved. */
function HomeProfile(): JSX.Element {
  if (session.loadedProfile.value) return <ProfileCard match={null} />;
  const latest = session.matches.value.find(({ online }) => !online);
  const unsaved = latest && !session.savedProfileFor(latest) ? latest : null;
  return (
    <ProfileCard match={unsaved}>
      <p class="quiet">
        {unsaved?.profile[0].total ? 'From the match that you left. Save it to keep it by name. ' : ''}A new game starts
        at zero, unless you load a profile.
      </p>
    </ProfileCard>
  );
}
