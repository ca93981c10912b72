import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Setup } from '../../core/match/actions.ts';
import { type Game, positionOf, upTo, withMove } from '../../core/rules/game.ts';
import { legalMoves, RULES, resultOf } from '../../core/rules/position.ts';
import { type Position, sideName } from '../../core/rules/types.ts';
import { describeMistake, describeMove, describeOutcome } from '../../core/solver/describe.ts';
import { losingMove, type ReviewedMove } from '../../core/solver/review.ts';
import { type Analysis, LEVELS } from '../../core/solver/types.ts';
import { GameBoard } from '../board/board.tsx';
import { toneOf } from '../board/mark.tsx';
import { ValuesLegend } from '../board/values.tsx';
import { useKeys, useTitle } from '../lib/hooks.ts';
import { matchLink, type ReviewOptions, reviewLink } from '../lib/links.ts';
import { go, linkTo } from '../lib/router.ts';
import { ownSeat } from '../score/words.ts';
import { useSolved } from '../solver/client.ts';
import { session } from '../state/browser.ts';
import { Switch } from '../ui/controls.tsx';
import { ProblemPage } from '../ui/page.tsx';
import { ShareLink } from '../ui/share.tsx';
import { messageOf } from '../ui/task.ts';
import { MoveList } from './move-list.tsx';
import { gameIn } from './read-link.ts';

export function ReviewPage({ query }: { query: URLSearchParams }): JSX.Element {
  let game: Game;
  try {
    game = gameIn(query);
  } catch (error) {
    return <ProblemPage title="No position here">{messageOf(error)}</ProblemPage>;
  }
  const at = /^\d$/.test(query.get('at') ?? '') ? Math.min(Number(query.get('at')), game.moves.length) : null;
  const options = {
    level: LEVELS.find((level) => level === query.get('level')),
    side: RULES[game.start.kind].sides.find((side) => side === query.get('side')),
    match: session.match(query.get('match'))?.id,
    from: (['judge', 'puzzle'] as const).find((page) => page === query.get('from')),
  };
  return <Review game={game} askedAt={at} options={options} />;
}

function outlookOf(position: Position, analysis: Analysis | null): string {
  const result = resultOf(position);
  if (result) return result === 'tie' ? 'It’s a tie' : `${sideName(result)} wins`;
  return `${sideName(position.next)} to move${analysis ? `: ${describeOutcome(analysis)}` : ''}`;
}

function commentOn(move: ReviewedMove, isLosing: boolean): string {
  const mistake = describeMistake(move);
  if (mistake) return `${isLosing ? 'This is the move that lost the game. ' : ''}${mistake}`;
  const verdict = move.worth === 'loss' ? 'Nothing could save the game by now.' : `That keeps the ${move.worth}.`;
  return `${sideName(move.before.next)} played ${describeMove(move.played)}. ${verdict}`;
}

/** An installed site is shown without the browser's Back button, so the page has its own. */
function BackLink({ match, from }: ReviewOptions): JSX.Element {
  const elsewhere = from ? [`#/${from}`, `Back to the ${from}`] : ['#/', 'Back to the games'];
  const [href, label] = match ? [matchLink(match), 'Back to the game'] : elsewhere;
  return (
    <a class="button small back" href={href}>
      {label}
    </a>
  );
}

function Review({
  game,
  askedAt,
  options,
}: {
  game: Game;
  askedAt: number | null;
  options: ReviewOptions;
}): JSX.Element {
  useTitle('Review');
  const [showsValues, setShowsValues] = useState(true);
  const moves = useSolved('review', [game]);
  const losing = moves ? losingMove(moves) : -1;
  // Unless the link names a move, open at the move that lost the game.
  const at = askedAt ?? (losing >= 0 ? losing : game.moves.length);
  const shown = upTo(game, at);
  const position = positionOf(shown);
  const result = resultOf(position);
  const analysis = useSolved('analyse', [position]);
  const coming = moves?.[at];

  const step = (to: number): void =>
    go(reviewLink(game, { ...options, at: Math.min(Math.max(to, 0), game.moves.length) }), { replace: true });
  useKeys(({ key, target }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && !(target as Element).closest('.cells')) step(at + by);
  });
  const from = session.match(options.match);
  // After a game between two people at one screen, neither side is the visitor's own, so they get the side to move.
  const ownSide = from && ownSeat(from) === null ? null : options.side;
  const playOn = (setup: Setup): void => go(matchLink(session.startFrom(from, { opening: { game: shown }, ...setup })));
  const stepper = (label: string, to: number): JSX.Element => (
    <button type="button" aria-disabled={to < 0 || to > game.moves.length} onClick={() => step(to)}>
      {label}
    </button>
  );

  return (
    <div class="stage review">
      <header class="stage-head">
        <p class="eyebrow">{RULES[position.kind].title}</p>
        <h1>Review</h1>
        <p class="quiet summary">Step through the game, or play on the board to try another move.</p>
        <BackLink {...options} />
      </header>
      <section class="play-area" aria-label="Position">
        <p class={`headline ${result === 'tie' ? '' : toneOf(result ?? position.next)}`} role="status">
          {outlookOf(position, analysis)}
        </p>
        <GameBoard
          position={position}
          legal={legalMoves(position)}
          onMove={(move) => go(reviewLink(withMove(shown, move), { ...options, at: at + 1 }))}
          last={shown.moves.at(-1)}
          values={showsValues ? analysis?.moves : undefined}
          suggested={coming?.better}
          mistake={coming?.better.length ? coming.played : undefined}
        />
        <div class="row centred">
          {stepper('Previous', at - 1)}
          {stepper('Next', at + 1)}
        </div>
        <p class={coming?.better.length ? 'explanation note bad' : 'explanation aside'} aria-live="polite">
          {coming && `Move ${at + 1}: ${commentOn(coming, at === losing)}`}
        </p>
        <div class="row centred">
          <Switch label="Move values" isOn={showsValues} onChange={setShowsValues} />
        </div>
        {showsValues && !result && <ValuesLegend kind={position.kind} />}
      </section>
      <div class="stage-side">
        {moves && moves.length > 0 && <MoveList moves={moves} at={at} losing={losing} onPick={step} />}
        <section class="card" aria-labelledby="here-title">
          <h2 id="here-title">From this position</h2>
          {!result && (
            <div class="row">
              <button
                type="button"
                class="small primary"
                onClick={() => playOn({ computer: options.level ?? 'perfect', side: ownSide ?? position.next })}
              >
                Play on against the computer
              </button>
              <button type="button" class="small" onClick={() => playOn({ side: options.side ?? undefined })}>
                Play on with two players
              </button>
            </div>
          )}
          <ShareLink label="Link to this position" url={linkTo(reviewLink(game, { at }))} />
        </section>
      </div>
    </div>
  );
}
