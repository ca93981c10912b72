import type { JSX } from 'preact';
import { type Board, CELLS, EMPTY, type Line, pieceAt, rowsOf } from '../../core/rules/grid.ts';
import { PieceMark, Strikes, toneOfPiece } from './mark.tsx';

interface Props {
  board: Board;
  lines?: Line[];
  /** It is animated, and hidden from screen readers. */
  isDecoration?: boolean;
}

/** A picture of a board. */
export function MiniBoard({ board, lines = [], isDecoration = false }: Props): JSX.Element {
  const spoken = rowsOf(board).map((row) => [...row].map((piece) => (piece === EMPTY ? 'empty' : piece)).join(' '));
  return (
    <span
      class={isDecoration ? 'mini showy' : 'mini'}
      role="img"
      aria-label={spoken.join(', ')}
      aria-hidden={isDecoration}
    >
      {CELLS.map((cell) => (
        <span key={cell}>{pieceAt(board, cell) !== EMPTY && <PieceMark piece={pieceAt(board, cell)} />}</span>
      ))}
      {lines[0] && <Strikes lines={lines} tone={toneOfPiece(pieceAt(board, lines[0][0]))} />}
    </span>
  );
}
