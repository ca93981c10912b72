import { CELLS, EMPTY, emptyCells, pieceAt } from '../../core/rules/grid.ts';
import { RULES, resultOf } from '../../core/rules/position.ts';
import { type Position, sideName } from '../../core/rules/types.ts';
import { analyse, bestMoves } from '../../core/solver/analyse.ts';
import { describeOutcome } from '../../core/solver/describe.ts';
import type { ValuedMove } from '../../core/solver/types.ts';
import { drawBoard, drawGrid } from './board.ts';
import { paint } from './text.ts';

const WIDTH = 13;
const COLOURS = { win: 'green', tie: 'reset', loss: 'red' } as const;

function centred(text: string): string {
  return text.padStart((WIDTH + text.length) / 2).padEnd(WIDTH);
}

/** Draws the value of every move: on the board for TicTacToe, and as a table of cells and digits for Numerical. */
export function drawAnalysis(position: Position): string {
  const result = resultOf(position);
  if (result)
    return `${result === 'tie' ? 'The game is tied' : `${sideName(result)} has won`}.\n\n${drawBoard(position)}`;

  const { kind, board, next } = position;
  const analysis = analyse(position);
  const best = bestMoves(analysis);
  const label = (move: ValuedMove | undefined): string =>
    move ? paint(COLOURS[move.value], centred(describeOutcome(move) + (best.includes(move) ? '*' : ''))) : '';
  const moveAt = (cell: number, digit?: number) =>
    analysis.moves.find((move) => move.cell === cell && move.digit === digit);

  let lines: string[];
  if (kind === 'classic') {
    const cells = CELLS.map((cell) =>
      pieceAt(board, cell) === EMPTY ? label(moveAt(cell)) : centred(pieceAt(board, cell)),
    );
    lines = drawGrid(cells, WIDTH).map((line) => `  ${line}`);
  } else {
    const hand = RULES[kind].hand(board, next);
    const rows = emptyCells(board).map(
      (cell) => `  cell ${cell} ${hand.map((digit) => label(moveAt(cell, Number(digit)))).join('')}`,
    );
    lines = [drawBoard(position), '', `         ${hand.map((digit) => centred(`digit ${digit}`)).join('')}`, ...rows];
  }
  return [
    `With best play, ${sideName(next)} (to move) ${describeOutcome(analysis)}.`,
    '',
    ...lines.map((line) => line.trimEnd()),
    '',
    "* a best move. Counts are of both sides' moves.",
  ].join('\n');
}
