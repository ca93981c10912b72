import type { JSX } from 'preact';
import { EMPTY_BOARD } from '../../core/rules/grid.ts';
import { otherKind, RULES } from '../../core/rules/position.ts';
import { matchLink } from '../lib/links.ts';
import { go, route } from '../lib/router.ts';
import { session } from '../state/browser.ts';
import { dialogRequest } from '../state/dialog.ts';
import type { MatchView } from '../state/types.ts';
import { ConfirmButton } from '../ui/confirm.tsx';
import { type MatchProps, reviewOf } from './play-area.tsx';

export function GameMenu({ match, left }: MatchProps & { left: MatchView[] }): JSX.Element {
  const { id, kind, game, online, computer } = match;
  const other = otherKind(kind);
  const isUnderWay = !online && !match.result && match.board !== EMPTY_BOARD;
  const item = (label: string, onClick: () => void): JSX.Element => (
    <button type="button" class="small" onClick={onClick}>
      {label}
    </button>
  );
  const openDialog = (mode: 'save' | 'load') => (): void => {
    dialogRequest.value = { list: 'saves', mode, matchId: id, isInMatch: true };
  };
  function switchGames(): void {
    const request = { kind: other, computer: computer ?? undefined };
    // A second click can come before the new match is drawn.
    if (route.value.id === id) go(matchLink(session.startFrom(match, request), [id, ...left.map((each) => each.id)]));
  }

  return (
    <section class="card" aria-labelledby="menu-title">
      <h2 id="menu-title">Game</h2>
      <p class="quiet summary">{RULES[kind].summary}</p>
      <div class="row">
        {item('Save game', openDialog('save'))}
        {item('Load game', openDialog('load'))}
        {isUnderWay && (
          <ConfirmButton
            label="Restart"
            text="Clear the board? This game will not count."
            yes="Yes, restart"
            onYes={() => session.act(id, { type: 'next' })}
          />
        )}
        {isUnderWay && (
          <a class="button small" href={reviewOf(match, game.moves.length)}>
            Analyse
          </a>
        )}
        {!online && item(`Switch to ${RULES[other].title}`, switchGames)}
        <a class="button small" href="#/">
          Leave
        </a>
      </div>
      <p class="keys">
        {kind === 'classic' ? 'Keys 1 to 9 play a cell.' : 'Arrow keys choose a cell; a digit key plays there.'} Every
        move is stored.
      </p>
    </section>
  );
}
