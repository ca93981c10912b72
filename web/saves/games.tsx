import { dequal } from 'dequal/lite';
import { makeSave } from '../../core/files/save.ts';
import type { Opening } from '../../core/match/match.ts';
import { openingOf } from '../../core/match/opening.ts';
import { positionOf } from '../../core/rules/game.ts';
import { EMPTY_BOARD } from '../../core/rules/grid.ts';
import { RULES, resultOf, winningLines } from '../../core/rules/position.ts';
import { type Position, type Side, sideName } from '../../core/rules/types.ts';
import type { Level } from '../../core/solver/types.ts';
import { MiniBoard } from '../board/mini-board.tsx';
import { matchLink } from '../lib/links.ts';
import { go } from '../lib/router.ts';
import { session } from '../state/browser.ts';
import type { DialogRequest } from '../state/dialog.ts';
import type { ItemContents, MatchView } from '../state/types.ts';
import { toast } from '../ui/toasts.tsx';
import type { ItemList } from './list.ts';

function describePosition(position: Position): string {
  const result = resultOf(position);
  const state = result === 'tie' ? 'tied' : result ? `${sideName(result)} won` : `${sideName(position.next)} to move`;
  return `${RULES[position.kind].title}, ${state}`;
}

function contentOf({ game, computer, sides: [side] }: MatchView): ItemContents['saves'] {
  return { game, computer: computer && { level: computer, side }, side };
}

function isUnsaved(match: MatchView): boolean {
  const isSaved = session.items.saves.value.some(({ content }) => dequal(content, contentOf(match)));
  return !match.online && !match.result && match.board !== EMPTY_BOARD && !isSaved;
}

export function gameList({ matchId }: DialogRequest): ItemList<'saves'> {
  const match = session.match(matchId);

  /**
   * Continues a loaded game in the match on screen if the kind and the opponent are the same, and otherwise in a new
   * match.
   */
  function play(name: string, opening: Opening, computer?: Level, side?: Side): void {
    const position = positionOf(opening.game);
    if (match && !match.online && match.kind === position.kind && match.computer === (computer ?? null)) {
      session.act(match.id, { type: 'load', ...opening, side });
      scrollTo(0, 0);
    } else go(matchLink(session.startFrom(match, { opening, computer, side })));
    // If the file has a notice, skip the toast: on a small screen it would cover the notice.
    if (!opening.notice) toast(`Loaded “${name}”: ${describePosition(position)}.`);
  }

  return {
    name: 'saves',
    noun: 'game',
    extension: '.csv',
    current: match && { name: RULES[match.kind].title, content: contentOf(match) },
    unsavedWork: match && isUnsaved(match) ? 'the game under way' : null,
    textOf: ({ game }) => makeSave(positionOf(game)),
    picture: ({ game }) => <MiniBoard board={positionOf(game).board} lines={winningLines(positionOf(game))} />,
    describe: ({ game, computer }) =>
      describePosition(positionOf(game)) + (computer ? `, against the computer (${computer.level})` : ''),
    save(name, content, replaced) {
      session.store({ list: 'saves', name, content }, replaced);
      toast(`Saved “${name}”.`);
    },
    load: ({ name, content: { game, computer, side } }) =>
      play(name, { game }, computer?.level, computer?.side ?? side ?? undefined),
    open(text, name) {
      const opening = openingOf(text);
      // A file names no opponent, so the current one stays. The person gets the side to move, as people save on their
      // own turn.
      const computer = match?.computer ?? undefined;
      play(name, opening, computer, computer && opening.game.start.next);
    },
  };
}
