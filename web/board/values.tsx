/** Draws the move values on the board. Words and shapes carry the meaning, so it does not depend on colour. */
import type { JSX } from 'preact';
import type { Kind } from '../../core/rules/types.ts';
import { describeOutcome } from '../../core/solver/describe.ts';
import type { ValuedMove } from '../../core/solver/types.ts';

const SIGNS = { win: '▲', tie: '=', loss: '▼' } as const;

export function spokenValues(moves: ValuedMove[]): string {
  return moves.map((move) => `${move.digit ?? ''} ${describeOutcome(move)}`.trim()).join(', ');
}

export function CellValues({ moves }: { moves: ValuedMove[] }): JSX.Element | null {
  const [only, second] = moves;
  if (!only) return null;
  if (!second) {
    return (
      <span class={`value ${only.value}`} aria-hidden="true">
        <b>{SIGNS[only.value]}</b> {describeOutcome(only)}
      </span>
    );
  }
  return (
    <span class="values" aria-hidden="true">
      {moves.map(({ digit, value, plies }) => (
        <span key={digit} class={value}>
          <b>{digit}</b>
          {SIGNS[value]}
          {value !== 'tie' && plies}
        </span>
      ))}
    </span>
  );
}

export function ValuesLegend({ kind }: { kind: Kind }): JSX.Element {
  return (
    <p class="aside">
      {kind === 'numerical' && 'Each digit in each cell: ▲3 wins in 3, = ties, ▼2 loses in 2. '}
      Values assume best play, and count both sides’ moves.
    </p>
  );
}
