/** The board. It is handed the legal moves, and only ever offers those. */
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { CELLS, EMPTY, pieceAt } from '../../core/rules/grid.ts';
import { winningLines } from '../../core/rules/position.ts';
import { type Move, opponent, type Position } from '../../core/rules/types.ts';
import type { ValuedMove } from '../../core/solver/types.ts';
import { useKeys } from '../lib/hooks.ts';
import { PieceMark, Strikes, toneOf } from './mark.tsx';
import { Sums } from './sums.tsx';
import { Tray } from './tray.tsx';
import { CellValues, spokenValues } from './values.tsx';

interface Props {
  position: Position;
  legal: Move[];
  onMove(move: Move): void;
  last?: Move | undefined;
  values?: ValuedMove[] | undefined;
  suggested?: Move[] | undefined;
  /** In a review, the mistake that was made next. */
  mistake?: Move | undefined;
}

/** The first of a Numerical move's two taps. It is forgotten when the board changes. */
interface Picked {
  board: string;
  cell?: number;
  digit?: number;
}

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
};

function cellTowards(cell: number, [down, right]: [number, number]): number {
  const within = (index: number): number => Math.min(Math.max(index, 0), 2);
  return within(Math.floor((cell - 1) / 3) + down) * 3 + within(((cell - 1) % 3) + right) + 1;
}

export function GameBoard({ position, legal, onMove, last, values, suggested = [], mistake }: Props): JSX.Element {
  const { kind, board, next } = position;
  const hasDigits = kind === 'numerical';
  const grid = useRef<HTMLFieldSetElement>(null);
  const [cursor, setCursor] = useState(5);
  const [firstTap, setFirstTap] = useState<Picked>({ board });
  const picked = firstTap.board === board ? firstTap : { board };
  const lines = winningLines(position);
  const isOpen = (cell: number): boolean => legal.some((move) => move.cell === cell);

  function tapCell(cell: number): void {
    if (!isOpen(cell)) return;
    if (!hasDigits) onMove({ cell });
    else if (picked.digit !== undefined) finish({ cell, digit: picked.digit });
    else setFirstTap(picked.cell === cell ? { board } : { board, cell });
  }

  function tapDigit(digit: number, cell = picked.cell): void {
    if (!legal.some((move) => move.digit === digit)) return;
    if (cell !== undefined) finish({ cell, digit });
    else setFirstTap(picked.digit === digit ? { board } : { board, digit });
  }

  function finish(move: Move): void {
    setFirstTap({ board: '' });
    onMove(move);
  }

  useKeys((event) => {
    const isOnBoard = grid.current?.contains(document.activeElement);
    const arrow = ARROWS[event.key];
    if (arrow && (isOnBoard || (legal.length > 0 && event.target === document.querySelector('main')))) {
      event.preventDefault();
      grid.current?.querySelectorAll('button')[(isOnBoard ? cellTowards(cursor, arrow) : cursor) - 1]?.focus();
    } else if (event.key === 'Escape') setFirstTap({ board });
    else if (!/^\d$/.test(event.key) || event.repeat) return;
    else if (hasDigits) tapDigit(Number(event.key), isOnBoard && isOpen(cursor) ? cursor : picked.cell);
    else tapCell(Number(event.key));
  });

  function drawCell(cell: number): JSX.Element {
    const piece = pieceAt(board, cell);
    const advice = suggested.find((move) => move.cell === cell);
    const valued = values?.filter((move) => move.cell === cell && move.digit === (picked.digit ?? move.digit)) ?? [];
    const ghost = advice?.digit ?? (hasDigits ? picked.digit : next);
    const label = [`Cell ${cell}`, piece === EMPTY ? 'empty' : piece, advice && 'suggested', spokenValues(valued)];
    const classes = [
      'cell',
      last?.cell === cell && 'last',
      advice && 'advised',
      lines.flat().includes(cell) && 'winning',
    ];
    return (
      <button
        key={cell}
        type="button"
        class={classes.filter(Boolean).join(' ')}
        aria-disabled={!isOpen(cell)}
        aria-pressed={hasDigits && isOpen(cell) ? picked.cell === cell : undefined}
        tabIndex={cell === cursor ? 0 : -1}
        onFocus={() => setCursor(cell)}
        onClick={() => tapCell(cell)}
      >
        <span class="unseen">{label.filter(Boolean).join(', ')}</span>
        <span class="number" data-cell={cell} aria-hidden="true" />
        {piece !== EMPTY && <PieceMark key={piece} piece={piece} />}
        {(isOpen(cell) || advice) && ghost !== undefined && valued.length === 0 && (
          <PieceMark piece={String(ghost)} variant="ghost" />
        )}
        {mistake?.cell === cell && (
          <span class="mistake" aria-hidden="true">
            played {mistake.digit}
          </span>
        )}
        <CellValues moves={valued} />
      </button>
    );
  }

  return (
    <div class={`play ${kind} ${toneOf(lines.length > 0 ? opponent(next) : next)}`}>
      <div class={lines.length > 0 ? 'board won' : 'board'}>
        <fieldset class="cells" aria-label="Board" ref={grid}>
          {CELLS.map(drawCell)}
        </fieldset>
        <Strikes lines={lines} tone="" />
        {hasDigits && <Sums board={board} winning={lines} />}
      </div>
      {hasDigits && <Tray position={position} legal={legal} picked={picked.digit} onPick={tapDigit} />}
    </div>
  );
}
