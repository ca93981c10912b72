import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { RULES } from '../../core/rules/position.ts';
import { counted } from '../../core/words.ts';
import { useTitle } from '../lib/hooks.ts';
import { matchLink } from '../lib/links.ts';
import { go } from '../lib/router.ts';
import { onWake } from '../lib/time.ts';
import { ProfileCard } from '../score/profile-card.tsx';
import { describeOwnScore, headlineOf, modeOf, withNamesOf } from '../score/words.ts';
import { session } from '../state/browser.ts';
import { dialogRequest } from '../state/dialog.ts';
import type { MatchView } from '../state/types.ts';
import { ConnectionNote } from '../ui/connection.tsx';
import { lazy } from '../ui/lazy.tsx';
import { Loading, ProblemPage } from '../ui/page.tsx';
import { GameMenu } from './game-menu.tsx';
import { PlayArea } from './play-area.tsx';
import { Player } from './player.tsx';
import { SetupCard } from './setup.tsx';
import { useComputer } from './use-computer.ts';

const OnlinePanel = lazy(async () => (await import('./online-panel.tsx')).OnlinePanel);

export function MatchPage({ id, from }: { id: string; from: string | null }): JSX.Element {
  const match = session.match(id);
  const isMissing = session.remote.missing.value.has(id) || id === '';
  useLayoutEffect(() => {
    if (isMissing) return undefined;
    const refresh = (): void => void session.sync.refresh(id);
    session.remote.shownMatchId = id;
    if (match?.version !== 0) refresh();
    const stop = onWake(refresh);
    return () => {
      session.remote.shownMatchId = null;
      stop();
    };
  }, [id, match === null]);

  if (match)
    return <Match match={withNamesOf(match, session.savedProfileFor(match)?.content)} left={scoresLeftIn(from)} />;
  if (isMissing)
    return (
      <ProblemPage title="No match here">
        It may have been deleted or withdrawn, have expired, or be someone else’s.
      </ProblemPage>
    );
  const { outage, stuck } = session.sync;
  if (!outage.value && !stuck.value.some(({ resourceId }) => resourceId === id)) return <Loading />;
  return (
    <>
      <ConnectionNote />
      <ProblemPage title="Waiting for the server">
        This match is not on your device. It will open as soon as it can.
      </ProblemPage>
    </>
  );
}

/** Of the matches that the players have switched from, those whose games are in no profile. */
function scoresLeftIn(from: string | null): MatchView[] {
  const matches = (from?.split(',') ?? []).flatMap((id) => session.match(id) ?? []);
  return matches.filter((match) => match.profile[0].total > 0 && !session.savedProfileFor(match));
}

function Match({ match, left }: { match: MatchView; left: MatchView[] }): JSX.Element {
  const { kind, online, seats } = match;
  const rules = RULES[kind];
  useTitle(online ? headlineOf(match) : rules.title);
  useComputer(match);

  function dismiss(one: MatchView): void {
    const others = left.filter((each) => each !== one).map(({ id }) => id);
    go(matchLink(match.id, others), { replace: true });
  }

  const isInviting = seats.includes('free');
  const parts = [
    <PlayArea key="play" match={match} />,
    online && (
      <div key="online" class={isInviting ? 'stage-lead inviting' : 'stage-lead'}>
        <OnlinePanel match={match} />
      </div>
    ),
  ];
  return (
    <div class="stage">
      <header class="stage-head">
        <p class="eyebrow">{modeOf(match)}</p>
        <h1>{rules.title}</h1>
        <p class="quiet summary">{rules.summary}</p>
      </header>
      {isInviting ? parts.reverse() : parts}
      <div class="stage-side">
        <ConnectionNote />
        {!online && <SetupCard match={match} />}
        <ProfileCard match={match} player={(seat, name) => <Player match={match} seat={seat} name={name} />}>
          {session.savedProfileFor(match) && match.profile[0].total > 0 && (
            <p class="quiet">In this match: {describeOwnScore(match)}</p>
          )}
        </ProfileCard>
        {left.map((each) => (
          <ScoreLeftBehind key={each.id} left={each} onClose={() => dismiss(each)} />
        ))}
        <GameMenu match={match} left={left} />
      </div>
    </div>
  );
}

/** Shown after switching games with no profile loaded. It offers to save the score of the previous match. */
function ScoreLeftBehind({ left, onClose }: { left: MatchView; onClose(): void }): JSX.Element {
  const games = counted(left.profile[0].total, 'game');
  function save(): void {
    dialogRequest.value = { list: 'profiles', mode: 'save', matchId: left.id };
  }
  return (
    <section class="note" aria-label="The match that you left">
      <p>
        The {RULES[left.kind].title} match that you left has {games} in its score. This one has its own.
      </p>
      <div class="row">
        <button type="button" class="small" onClick={save}>
          Save that one
        </button>
        <a class="button small" href={matchLink(left.id)}>
          Go back to it
        </a>
        <button type="button" class="small" onClick={onClose}>
          Dismiss
        </button>
      </div>
    </section>
  );
}
