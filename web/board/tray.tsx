import type { JSX } from 'preact';
import { EMPTY_BOARD } from '../../core/rules/grid.ts';
import { numerical } from '../../core/rules/numerical.ts';
import { type Move, type Position, sideName } from '../../core/rules/types.ts';
import { PieceMark, toneOf } from './mark.tsx';

interface Props {
  position: Position;
  legal: Move[];
  picked: number | undefined;
  onPick(digit: number): void;
}

/** Each side's digits. A played one leaves its place empty, so the others do not move under a finger. */
export function Tray({ position: { board }, legal, picked, onPick }: Props): JSX.Element {
  return (
    <div class="trays">
      {numerical.sides.map((side) => (
        <fieldset key={side} class={`tray ${toneOf(side)}`} aria-label={`${sideName(side)}’s digits`}>
          <span aria-hidden="true">{sideName(side)}</span>
          {numerical.hand(EMPTY_BOARD, side).map((piece) => {
            const isPlayable = legal.some(({ digit }) => digit === Number(piece));
            return (
              <button
                key={piece}
                type="button"
                class={board.includes(piece) ? 'played' : undefined}
                aria-label={`Digit ${piece}${board.includes(piece) ? ', played' : ''}`}
                aria-pressed={picked === Number(piece)}
                aria-disabled={!isPlayable}
                tabIndex={isPlayable ? 0 : -1}
                onClick={() => onPick(Number(piece))}
              >
                <PieceMark piece={piece} />
              </button>
            );
          })}
        </fieldset>
      ))}
    </div>
  );
}
