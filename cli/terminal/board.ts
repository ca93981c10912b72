/** Draws boards as text, in colour on a terminal. */
import { CELLS, pieceAt } from '../../core/rules/grid.ts';
import { RULES, winningLines } from '../../core/rules/position.ts';
import type { Position, Side } from '../../core/rules/types.ts';
import { paint } from './text.ts';

const BLANK = '   ';

export function inColourOf(side: Side, text: string): string {
  return paint(['bold', side === 'X' || side === 'odd' ? 'red' : 'cyan'], text);
}

/** Nine cells, each `width` columns wide, in a grid. */
export function drawGrid(cells: string[], width: number): string[] {
  const rule = paint('dim', Array(3).fill('-'.repeat(width)).join('+'));
  const [top = '', middle = '', bottom = ''] = [0, 3, 6].map((at) => cells.slice(at, at + 3).join(paint('dim', '|')));
  return [top, rule, middle, rule, bottom];
}

/**
 * In TicTacToe each empty cell shows its number. Numerical's pieces are digits themselves, so its cell numbers go on a
 * second grid beside the board.
 */
export function drawBoard(position: Position): string {
  const { kind, board } = position;
  const winning = winningLines(position).flat();
  const ownerAt = (cell: number) => RULES[kind].owner(pieceAt(board, cell));
  const numberAt = (cell: number): string => (ownerAt(cell) ? BLANK : paint('dim', ` ${cell} `));
  const pieces = CELLS.map((cell) => {
    const owner = ownerAt(cell);
    if (!owner) return kind === 'classic' ? numberAt(cell) : BLANK;
    const piece = pieceAt(board, cell);
    return winning.includes(cell) ? paint('inverse', inColourOf(owner, `[${piece}]`)) : inColourOf(owner, ` ${piece} `);
  });

  let lines = drawGrid(pieces, 3);
  if (kind === 'numerical' && winning.length === 0 && board.includes('.')) {
    const guide = drawGrid(CELLS.map(numberAt), 3);
    lines = [
      paint('dim', '   board          free cells'),
      ...lines.map((line, index) => `${line}       ${guide[index]}`),
    ];
  }
  return lines.map((line) => `  ${line}`.trimEnd()).join('\n');
}
