import type { JSX } from 'preact';
import { undoPoint } from '../../core/match/match.ts';
import { newGame } from '../../core/rules/game.ts';
import { EMPTY_BOARD } from '../../core/rules/grid.ts';
import { RULES } from '../../core/rules/position.ts';
import { type Side, sideName } from '../../core/rules/types.ts';
import { LEVELS, type Level } from '../../core/solver/types.ts';
import { matchLink } from '../lib/links.ts';
import { go } from '../lib/router.ts';
import { session } from '../state/browser.ts';
import { Choice } from '../ui/controls.tsx';
import type { MatchProps } from './play-area.tsx';

/**
 * Chooses the sides, who starts and the level. A choice that would restart the game is locked if moves would be lost.
 */
export function SetupCard({ match }: MatchProps): JSX.Element {
  const { id, kind, game, computer, sides, profile, result } = match;
  const { starters, sides: options } = RULES[kind];
  const hasOwnMoves = undoPoint(match) !== null;
  const isLocked = !result && (hasOwnMoves || game.start.board !== EMPTY_BOARD);

  function chooseSide(side: Side): void {
    if (result) session.act(id, { type: 'next', side });
    else if (computer && game.moves.length > 0) session.act(id, { type: 'load', game: newGame(game.start), side });
    else session.act(id, { type: 'sides', side });
  }

  /**
   * A match's score is against one level, so once a game has been finished, choosing another level starts a new match.
   */
  function chooseLevel(level: Level): void {
    const first = game.start.board === EMPTY_BOARD ? game.start.next : undefined;
    if (profile[0].total === 0) session.act(id, { type: 'next', computer: level });
    else go(matchLink(session.startFrom(match, { kind, first, computer: level, side: sides[0] })));
  }

  return (
    <section class="card setup" aria-label="Set-up">
      {computer && (
        <Choice label="Level" options={LEVELS} value={computer} isLocked={isLocked} onChange={chooseLevel} />
      )}
      <Choice
        label={computer ? 'You play' : `${profile[0].name} plays`}
        options={options}
        nameOf={sideName}
        value={sides[0]}
        isLocked={computer !== null && hasOwnMoves}
        onChange={chooseSide}
      />
      {starters.length > 1 && (
        <Choice
          label="First move"
          options={starters}
          value={game.start.next}
          isLocked={isLocked}
          onChange={(first) => session.act(id, { type: 'next', first })}
        />
      )}
    </section>
  );
}
