import { type Game, positionOf, upTo } from '../../core/rules/game.ts';
import { sideName } from '../../core/rules/types.ts';
import { describeMistake, describeMove, describeOutcome } from '../../core/solver/describe.ts';
import { losingMove, review } from '../../core/solver/review.ts';
import { drawBoard } from '../terminal/board.ts';
import { type Dialogue, isQuit, Quit } from './dialogue.ts';

/** Names the move that lost a game, if one did. */
export function describeLoss(game: Game): string | null {
  const moves = review(game);
  const index = losingMove(moves);
  const move = moves[index];
  return move ? `Move ${index + 1} lost the game: ${describeMistake(move)}` : null;
}

/** Steps through a game. If the player chooses to play on, returns how many moves to keep, and otherwise null. */
export async function reviewGame(dialogue: Dialogue, game: Game): Promise<number | null> {
  const moves = review(game);
  const lines = moves.map((move, index) => {
    const { before, played, better } = move;
    return `  ${index + 1}. ${sideName(before.next)}: ${describeMove(played)} (${describeOutcome(played)})${better.length > 0 ? '  <- mistake' : ''}`;
  });
  dialogue.print('', ...lines);

  let index = Math.max(losingMove(moves), 0);
  for (let move = moves[index]; move; move = moves[index]) {
    const verdict =
      describeMistake(move) ??
      `${sideName(move.before.next)} played ${describeMove(move.played)}, which kept the ${move.worth}.`;
    dialogue.print('', `Before move ${index + 1}:`, '', drawBoard(positionOf(upTo(game, index))), '', verdict);
    const typed = (
      await dialogue.ask('Enter next, b back, a move number, p play on from here, 0 menu: ')
    ).toLowerCase();
    if (isQuit(typed)) throw new Quit();
    if (typed === 'p') return index;
    if (typed === '0') break;
    if (typed === '' || typed === 'n') index++;
    else if (typed === 'b') index = Math.max(index - 1, 0);
    else if (moves[Number(typed) - 1]) index = Number(typed) - 1;
    else dialogue.print(`The moves are 1 to ${moves.length}.`);
  }
  return null;
}
