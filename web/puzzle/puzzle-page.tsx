import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { streakOn } from '../../core/puzzle/calendar.ts';
import { shareLine, withTry } from '../../core/puzzle/tries.ts';
import { type Game, newGame, positionOf, withMove } from '../../core/rules/game.ts';
import { legalMoves, resultOf } from '../../core/rules/position.ts';
import type { Move } from '../../core/rules/types.ts';
import { describeMove } from '../../core/solver/describe.ts';
import { type Outcome, scoreOf } from '../../core/solver/types.ts';
import { DAY_MS } from '../../core/time.ts';
import { counted } from '../../core/words.ts';
import { GameBoard } from '../board/board.tsx';
import { toneOf } from '../board/mark.tsx';
import { useTitle } from '../lib/hooks.ts';
import { reviewLink } from '../lib/links.ts';
import { go, linkTo, route } from '../lib/router.ts';
import { sleep } from '../lib/time.ts';
import { MIN_THINKING_MS, solve, useSolved } from '../solver/client.ts';
import { changeProgress, puzzleProgress, today } from '../state/puzzle.ts';
import { Loading } from '../ui/page.tsx';
import { ShareText } from '../ui/share.tsx';

/**
 * Returns the date of the puzzle to show. A puzzle that is unsolved at midnight stays for one more day, and still
 * counts for its own date. The page puts the date in its address, so that a reload or Back finds that puzzle again.
 */
function useShownDate(): string {
  const asked = route.value.query.get('date');
  const yesterday = new Date(Date.parse(today.value) - DAY_MS).toISOString().slice(0, 10);
  // This is not worked out again when the puzzle is solved, so that the player sees that it has counted.
  const shown = useMemo(
    () => (asked === yesterday && !puzzleProgress().days[yesterday]?.isSolved ? yesterday : today.value),
    [asked, today.value],
  );
  useLayoutEffect(() => go(`#/puzzle?date=${shown}`, { replace: true }), [asked, shown]);
  return shown;
}

function recordTry(date: string, isSolved: boolean): void {
  changeProgress((progress) => withTry(progress, date, isSolved));
}

export function PuzzlePage(): JSX.Element {
  useTitle('Today’s puzzle');
  const date = useShownDate();
  const puzzle = useSolved('dailyPuzzle', [date]);
  if (!puzzle) return <Loading />;
  const start = newGame({ kind: 'numerical', board: puzzle.board, next: puzzle.turn });
  return <Puzzle key={date} date={date} start={start} />;
}

/**
 * One attempt at the puzzle. After a move that throws the win away, `miss` explains why, and no more moves are allowed.
 */
interface Try {
  game: Game;
  miss?: string;
}

function describeMiss(move: Move, reply: Move | undefined, { value, plies }: Outcome): string {
  if (!reply) return `${describeMove(move)} fills the board, and the game is tied.`;
  const end = value === 'tie' ? 'holds the tie' : plies === 1 ? 'wins' : 'goes on to win';
  return `After ${describeMove(move)}, Even plays ${describeMove(reply)} and ${end}.`;
}

function Puzzle({ date, start }: { date: string; start: Game }): JSX.Element {
  const [{ game, miss }, setTry] = useState<Try>({ game: start });
  const position = positionOf(game);
  const isWon = resultOf(position) === 'odd';
  const isOurTurn = position.next === 'odd' && !miss;
  const progress = puzzleProgress();
  const isSolved = progress.days[date]?.isSolved ?? false;
  const isLate = date !== today.value;
  const again = useRef<HTMLButtonElement>(null);

  function play(move: Move): void {
    const played = withMove(game, move);
    // This is not left to an effect, which would never run if the player left the page at once.
    if (resultOf(positionOf(played)) === 'odd') recordTry(date, true);
    setTry({ game: played });
  }

  // Even answers each move with its best reply. The player's move was right if Even still loses.
  useEffect(() => {
    const move = game.moves.at(-1);
    if (!move || isWon || isOurTurn || miss) return undefined;
    const wanted = new AbortController();
    void Promise.all([solve('analyse', [position], wanted.signal), sleep(MIN_THINKING_MS)]).then(([analysis]) => {
      if (wanted.signal.aborted) return;
      const reply = analysis.moves.find((each) => scoreOf(each) === scoreOf(analysis));
      const answered = reply ? withMove(game, reply) : game;
      if (analysis.value !== 'loss') recordTry(date, false);
      setTry(
        analysis.value === 'loss' ? { game: answered } : { game: answered, miss: describeMiss(move, reply, analysis) },
      );
    });
    return () => wanted.abort();
  }, [game]);
  useEffect(() => again.current?.focus({ preventScroll: true }), [miss]);

  const opening = isSolved ? 'Solved. Play it again?' : 'Find the one winning move';
  const task = game.moves.length === 0 ? opening : 'That is it. Now finish the game';
  const headline = isWon ? 'Solved!' : miss ? 'Not that one' : isOurTurn ? task : 'Even is thinking…';
  return (
    <div class="stage">
      <header class="stage-head">
        <p class="eyebrow">{new Date(`${date}T12:00`).toLocaleDateString(undefined, { dateStyle: 'long' })}</p>
        <h1>{isLate ? 'Yesterday’s puzzle' : 'Today’s puzzle'}</h1>
      </header>
      <section class="play-area" aria-label="Puzzle">
        <p class={`headline ${toneOf(isWon || isOurTurn ? 'odd' : 'even')}`} role="status">
          {headline}
        </p>
        <div class="opened" role="alert">
          {isLate && (
            <p class="note">
              It is past midnight. {isSolved ? 'That counted for yesterday.' : 'Solve this one, and it still counts.'}{' '}
              <button type="button" class="link" onClick={() => go('#/puzzle')}>
                Go to today’s puzzle
              </button>
            </p>
          )}
        </div>
        <GameBoard
          position={position}
          legal={isOurTurn ? legalMoves(position) : []}
          onMove={play}
          last={game.moves.at(-1)}
        />
        <p class="aside" aria-live="polite">
          {miss ?? (!isWon && 'You play Odd. Whoever completes a line of three that adds up to 15 wins.')}
        </p>
        <div class="row centred">
          {miss && (
            <button type="button" class="primary" ref={again} onClick={() => setTry({ game: start })}>
              Try again
            </button>
          )}
          {isSolved && (
            <a class="button" href={reviewLink(isWon ? game : start, { at: 0, from: 'puzzle' })}>
              See every move’s value
            </a>
          )}
        </div>
      </section>
      <div class="stage-side">
        <section class="card" aria-labelledby="streak-title">
          <h2 id="streak-title">Your streak: {counted(streakOn(progress, date), 'day')}</h2>
          <p class="quiet">
            {isSolved && !isLate
              ? 'You have solved today’s. There is a new one tomorrow.'
              : 'Solve a puzzle each day to keep it going.'}
            {progress.longest > 1 && ` Your longest is ${progress.longest} days.`}
          </p>
          {isSolved && <ShareText label="Your result" text={`${shareLine(progress, date)} ${linkTo('#/puzzle')}`} />}
        </section>
      </div>
    </div>
  );
}
