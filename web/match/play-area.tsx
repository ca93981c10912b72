/** The middle of a match page: whose turn it is, the board, and what can be done next. */
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { positionKey, seatOf, undoPoint } from '../../core/match/match.ts';
import { positionOf } from '../../core/rules/game.ts';
import { isSameMove, legalMoves } from '../../core/rules/position.ts';
import { type Move, opponent, sideName } from '../../core/rules/types.ts';
import { describeHint, describeMove } from '../../core/solver/describe.ts';
import { GameBoard } from '../board/board.tsx';
import { toneOf } from '../board/mark.tsx';
import { ValuesLegend } from '../board/values.tsx';
import { reviewLink } from '../lib/links.ts';
import { departureOf, headlineOf, ownSeat } from '../score/words.ts';
import { useSolved } from '../solver/client.ts';
import { session } from '../state/browser.ts';
import type { MatchView } from '../state/types.ts';
import { Switch } from '../ui/controls.tsx';
import { OpenedNote } from './opened-note.tsx';

export interface MatchProps {
  match: MatchView;
}

export function reviewOf(match: MatchView, at?: number): string {
  const seat = match.online ? match.you : 0;
  return reviewLink(match.game, {
    at,
    level: match.computer,
    side: seat === null ? null : match.sides[seat],
    match: match.id,
  });
}

function canMove(match: MatchView): boolean {
  const { turn } = match;
  return turn !== null && match.you !== null && (ownSeat(match) ?? seatOf(match, turn)) === seatOf(match, turn);
}

export function PlayArea({ match }: MatchProps): JSX.Element {
  const position = positionOf(match.game);
  const { id, result } = match;
  const key = positionKey(match);
  const [showsValues, setShowsValues] = useState(false);
  const [hintKey, setHintKey] = useState<string | null>(null);
  const mayMove = canMove(match);
  const canAsk = mayMove && !match.online;
  const analysis = useSolved('analyse', canAsk && showsValues ? [position] : null);
  const hint = useSolved('hintFor', canAsk && hintKey === key ? [position] : null);
  const last = match.game.moves.at(-1);
  const needsHelp = match.kind === 'numerical' && match.game.moves.length < 2 && mayMove;
  const headline = [departureOf(match), headlineOf(match)].filter(Boolean).join('. ');
  const side = result ?? position.next;

  /** Reads the match from the session, since a second click can arrive before the page is drawn again. */
  function move(chosen: Move): void {
    const now = session.match(id);
    const isLegal = now && canMove(now) && legalMoves(positionOf(now.game)).some((each) => isSameMove(each, chosen));
    if (isLegal) session.act(id, { type: 'move', ...chosen });
  }

  return (
    <section class="play-area" aria-label="Play">
      <p class={`headline ${side === 'tie' ? '' : toneOf(side)}`} role="status">
        {last && <span class="unseen">{`${sideName(opponent(position.next))} played ${describeMove(last)}. `}</span>}
        <span key={result} class={`${result ? 'over' : ''} ${headline.length > 26 ? 'long' : ''}`}>
          {headline}
        </span>
      </p>
      <div class="opened" role="alert">
        <OpenedNote match={match} />
      </div>
      <GameBoard
        key={match.round}
        position={position}
        legal={mayMove ? legalMoves(position) : []}
        onMove={move}
        last={last}
        values={analysis?.moves}
        suggested={hint ? [hint] : undefined}
      />
      <div class="row centred">
        {result && !match.online && (
          <button type="button" class="primary" onClick={() => session.act(id, { type: 'next' })}>
            Play again
          </button>
        )}
        {result && match.game.moves.length > 0 && (
          <a class="button" href={reviewOf(match)}>
            {isLostBy(match) ? 'See where you lost it' : 'Review the game'}
          </a>
        )}
        {!result && !match.online && (
          <>
            <button type="button" aria-disabled={undoPoint(match) === null} onClick={() => undo(id)}>
              Undo
            </button>
            <button type="button" aria-disabled={!canAsk} onClick={() => setHintKey(key)}>
              Hint
            </button>
            <Switch label="Move values" isOn={showsValues} onChange={setShowsValues} />
          </>
        )}
      </div>
      <p class="aside" aria-live="polite">
        {hint ? describeHint(hint) : needsHelp && 'Pick a digit and a cell, in either order.'}
      </p>
      {showsValues && !result && <ValuesLegend kind={match.kind} />}
    </section>
  );
}

function undo(id: string): void {
  const match = session.match(id);
  if (match && undoPoint(match) !== null) session.act(id, { type: 'undo' });
}

function isLostBy(match: MatchView): boolean {
  const seat = ownSeat(match);
  return seat !== null && match.result === opponent(match.sides[seat]) && match.online?.resigned !== seat;
}
