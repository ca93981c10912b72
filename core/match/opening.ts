import { Refusal } from '../errors.ts';
import { parseSave } from '../files/save.ts';
import { type Game, newGame, withMove } from '../rules/game.ts';
import { EMPTY } from '../rules/grid.ts';
import { RULES } from '../rules/position.ts';
import { reach } from '../rules/reach.ts';
import { sideName } from '../rules/types.ts';
import type { Opening } from './match.ts';

/** Parses the text of a saved game, or checks an untrusted `Game` against the rules. Throws a `Refusal`. */
export function openingOf(source: string | Game): Opening {
  if (typeof source !== 'string') return { game: checked(source) };
  const { position, notice, turnIsOpen } = parseSave(source);
  return { game: newGame(position), notice, turnIsOpen };
}

function checked({ start: { kind, board, next }, moves }: Game): Game {
  const impossible = (reason: string): Refusal =>
    new Refusal('impossible', `No game reaches this position: ${reason}.`);
  const pieces = kind === 'classic' ? /^[XO.]{9}$/ : /^[\d.]{9}$/;
  if (!pieces.test(board))
    throw new Refusal(
      'unreadable',
      `A board of ${RULES[kind].title} is nine of its pieces, or ${EMPTY} for an empty cell.`,
    );
  const reached = reach(kind, board);
  if (!reached.possible) throw impossible(reached.reason);
  if (!reached.next.includes(next)) throw impossible(`${sideName(next)} cannot be next`);
  return moves.reduce(withMove, newGame({ kind, board, next }));
}
