/**
 * Reads and writes the saved game of the original Java program. Line 1 has the letter of the side that moved last, and
 * three rows follow. In Numerical TicTacToe the letters are O for odd and E for even, and the pieces are digits.
 *
 *     O
 *     X,,O
 *     ,X,
 *     ,,O
 */
import { Refusal } from '../errors.ts';
import { type Board, EMPTY, rowsOf } from '../rules/grid.ts';
import { resultOf } from '../rules/position.ts';
import { reach } from '../rules/reach.ts';
import { type Kind, opponent, type Position, type Side, sideName } from '../rules/types.ts';
import { readSaveText } from './save-text.ts';

const LETTERS: Record<Side, string> = { X: 'X', O: 'O', odd: 'O', even: 'E' };

export interface LoadedGame {
  position: Position;
  /** A warning for the player about a file that did load, or null. */
  notice: string | null;
  /** Whether the board allows either side to move next, so that only the letter on line 1 has decided the turn. */
  turnIsOpen: boolean;
}

export function makeSave({ board, next }: Position): string {
  const rows = rowsOf(board).map((row) => [...row].map((piece) => (piece === EMPTY ? '' : piece)).join(','));
  return `${[LETTERS[opponent(next)], ...rows].join('\n')}\n`;
}

/** Throws a `Refusal` with the code `unreadable` for bad text, or `impossible` for a position that no game reaches. */
export function parseSave(text: string): LoadedGame {
  const { board, letter, notice } = readSaveText(text);
  const loaded = loadBoard(board, letter);
  return { ...loaded, notice: [loaded.notice, notice].filter(Boolean).join(' ') || null };
}

/**
 * Works out which game a board belongs to and whose turn it is. `letter` says who moved last, if that is known. An
 * empty board could belong to either game, and `kindIfEmpty` says which to choose.
 */
export function loadBoard(board: Board, letter: string | null = null, kindIfEmpty?: Kind): LoadedGame {
  const kind = kindOf(board) ?? kindIfEmpty ?? (letter === 'E' ? 'numerical' : 'classic');
  const reached = reach(kind, board);
  if (!reached.possible) throw new Refusal('impossible', `No game reaches this position: ${reached.reason}.`);

  const nextByLetter = reached.next.find((side) => LETTERS[opponent(side)] === letter);
  const position: Position = { kind, board, next: nextByLetter ?? reached.next[0] };
  const notice =
    letter === null || nextByLetter
      ? null
      : `Line 1 says that ${letter} moved last, which does not fit the board. Going by the board, ${sideName(opponent(position.next))} did.`;
  return { position, notice, turnIsOpen: reached.next.length > 1 && !resultOf(position) };
}

/** Returns null for an empty board. */
function kindOf(board: Board): Kind | null {
  const hasLetters = /[XO]/.test(board);
  if (!/\d/.test(board)) return hasLetters ? 'classic' : null;
  if (!hasLetters) return 'numerical';
  // Either a zero stands among Xs, or an O stands among the digits 1 to 9.
  const mayMixZeroAndO = board.includes('X') !== /[1-9]/.test(board);
  const hint = mayMixZeroAndO ? ' Is the digit zero mixed up with the letter O?' : '';
  throw new Refusal('unreadable', `The board has both letters and digits.${hint}`);
}
