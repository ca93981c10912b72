import { Refusal } from '../../core/errors.ts';
import { type Action, act } from '../../core/match/actions.ts';
import { isComputersTurn, type MatchState, matchResult, namesOf, seatOf, winningSeat } from '../../core/match/match.ts';
import { PLAYER_NAMES, type Winner } from '../../core/profile.ts';
import { positionOf } from '../../core/rules/game.ts';
import { RULES } from '../../core/rules/position.ts';
import { type Kind, type Move, type Side, sideName } from '../../core/rules/types.ts';
import { chooseMove, hintFor } from '../../core/solver/computer.ts';
import { describeHint, describeMove } from '../../core/solver/describe.ts';
import { quoted } from '../../core/words.ts';
import { drawAnalysis } from '../terminal/analysis.ts';
import { drawBoard, inColourOf } from '../terminal/board.ts';
import { type Dialogue, isQuit, Quit } from './dialogue.ts';
import { Saver } from './saver.ts';

const HOW_TO_MOVE: Record<Kind, string> = {
  classic: 'a cell from 1 to 9',
  numerical: 'a cell and then a digit, such as 5 7',
};

const MOVE_PROMPTS: Record<Kind, string> = { classic: 'Cell', numerical: 'Cell and digit' };

/** Refuses text that is not a move at all. The rules decide later whether the move is legal. */
function parseMove(kind: Kind, typed: string): Move {
  const [, cell, digit] = (kind === 'classic' ? /^(\d+)$/ : /^(\d+?)[\s,;=:]*(\d)$/).exec(typed) ?? [];
  if (cell) return digit ? { cell: Number(cell), digit: Number(digit) } : { cell: Number(cell) };
  throw new Refusal(
    'illegal',
    `${typed ? `${quoted(typed)} is not a move. ` : ''}Type ${HOW_TO_MOVE[kind]}, or ? for help.`,
  );
}

function helpFor(kind: Kind, rules: string): string[] {
  return [
    rules,
    `To move, type ${HOW_TO_MOVE[kind]}.`,
    '  s  save          h  hint',
    '  u  undo          v  show the value of every move',
    '  0  menu          ?  this help',
    '  q  quit',
  ];
}

/**
 * Plays until the game ends or the player leaves, and returns the match as it then stands. `onEnd` is called before the
 * result is shown, so closing the terminal cannot lose a game that was announced.
 */
export async function playGame(
  dialogue: Dialogue,
  start: MatchState,
  file: string | null,
  onEnd: (winner: Winner) => Promise<void>,
): Promise<MatchState> {
  let match = start;
  const { kind } = match.game.start;
  const saver = await Saver.open(dialogue, match, file);

  async function apply(action: Action): Promise<void> {
    match = act(match, action);
    const winner = winningSeat(match);
    if (winner !== null) await onEnd(winner);
    await saver.afterChange(match);
    dialogue.print('', drawGame(match));
  }

  function showRefusal(error: unknown): 'stay' {
    if (!(error instanceof Refusal)) throw error;
    dialogue.print(error.message);
    return 'stay';
  }

  /** Reads one command or move, and carries it out. A player whose save fails stays in the game. */
  async function takeTurn(): Promise<'stay' | 'leave'> {
    const position = positionOf(match.game);
    const typed = await dialogue.ask(`${MOVE_PROMPTS[kind]} (s save, u undo, h hint, ? help, 0 menu): `);
    switch (isQuit(typed) ? 'q' : typed.toLowerCase()) {
      case 'q':
        if ((await saver.offerToSave(match)) !== 'failed') throw new Quit();
        break;
      case '0':
        return (await saver.offerToSave(match)) === 'failed' ? 'stay' : 'leave';
      case 's':
        await saver.saveAs(match);
        break;
      case 'u':
        await apply({ type: 'undo' });
        break;
      case 'h':
        dialogue.print(describeHint(hintFor(position)));
        break;
      case 'v':
        dialogue.print('', drawAnalysis(position), '');
        break;
      case '?':
        dialogue.print(...helpFor(kind, RULES[kind].summary));
        break;
      default:
        await apply({ type: 'move', ...parseMove(kind, typed) });
    }
    return 'stay';
  }

  try {
    await saver.offerAutosave(match);
    dialogue.print('', drawGame(match));
    while (!matchResult(match)) {
      if (match.computer && isComputersTurn(match)) {
        const move = chooseMove(positionOf(match.game), match.computer);
        dialogue.print(`The computer plays ${describeMove(move)}.`);
        await apply({ type: 'move', ...move });
      } else if ((await takeTurn().catch(showRefusal)) === 'leave') break;
    }
  } finally {
    saver.close();
  }
  return match;
}

/** Names a side and its player, such as `X`, `X (you)`, `O (Ann)` or `O (Computer, hard)`. */
function playerOf(match: MatchState, side: Side): string {
  const seat = seatOf(match, side);
  const name = namesOf(match)[seat];
  const isUnnamed = name === PLAYER_NAMES[seat];
  const hasUsualSide = side === RULES[match.game.start.kind].sides[seat];
  let label = name;
  if (isUnnamed && match.computer) label = 'you';
  else if (isUnnamed && hasUsualSide) label = '';
  return inColourOf(side, sideName(side)) + (label ? ` (${label.replace(/ \((\w+)\)$/, ', $1')})` : '');
}

function drawGame(match: MatchState): string {
  const position = positionOf(match.game);
  const { kind, board, next } = position;
  const result = matchResult(match);
  const lines = [drawBoard(position), ''];
  if (result) return [...lines, result === 'tie' ? "It's a tie." : `${playerOf(match, result)} wins!`].join('\n');
  if (kind === 'numerical') {
    const hands = RULES[kind].sides.map(
      (side) => `${sideName(side)} has ${inColourOf(side, RULES[kind].hand(board, side).join(' '))}.`,
    );
    lines.push(hands.join('  '));
  }
  return [...lines, `Turn: ${playerOf(match, next)}`].join('\n');
}
