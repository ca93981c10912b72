import type { JSX } from 'preact';
import { EMPTY_BOARD } from '../../core/rules/grid.ts';
import { opponent, sideName } from '../../core/rules/types.ts';
import { matchLink } from '../lib/links.ts';
import { go } from '../lib/router.ts';
import { session } from '../state/browser.ts';
import type { MatchView } from '../state/types.ts';

/**
 * Shown until the first move of a loaded game. It lets the players settle what a file cannot say, such as who plays X.
 */
export function OpenedNote({ match }: { match: MatchView }): JSX.Element | null {
  const { id, game, notice, turnIsOpen, sides, computer, online, result } = match;
  const canChoose = game.start.board !== EMPTY_BOARD && game.moves.length === 0 && !online && !result;
  if (!notice && !canChoose) return null;
  const option = (label: string, onClick: () => void): JSX.Element => (
    <button type="button" class="small" onClick={onClick}>
      {label}
    </button>
  );
  const { next } = game.start;
  function playTheComputer(): void {
    go(matchLink(session.startFrom(match, { opening: { game }, computer: 'medium', side: next })));
  }

  return (
    <div class="note">
      <p>
        {notice}
        {turnIsOpen && ' The board does not show whose turn it is.'}
        {canChoose && ` ${computer ? 'You play' : `${match.profile[0].name} plays`} ${sideName(sides[0])}.`}
      </p>
      {canChoose && (
        <div class="row">
          {turnIsOpen &&
            option(`Let ${opponent(next)} move`, () => session.act(id, { type: 'turn', side: opponent(next) }))}
          {option('Swap sides', () => session.act(id, { type: 'sides', side: sides[1] }))}
          {!computer && option(`Play ${sideName(next)} against the computer`, playTheComputer)}
        </div>
      )}
    </div>
  );
}
