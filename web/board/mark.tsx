import type { JSX } from 'preact';
import type { Line } from '../../core/rules/grid.ts';
import type { Side } from '../../core/rules/types.ts';

/** Each piece as SVG paths in a 100 by 100 square, so that CSS can animate it being drawn. */
const STROKES: Record<string, string[]> = {
  X: ['M27 27 73 73', 'M73 27 27 73'],
  O: ['M50 24a26 26 0 0 0 0 52 26 26 0 0 0 0-52'],
  0: ['M50 22c-12 0-19 11-19 28s7 28 19 28 19-11 19-28-7-28-19-28'],
  1: ['M38 34 54 22v56'],
  2: ['M33 37c1-9 7-15 17-15s17 6 17 15c0 14-20 24-34 41h36'],
  3: ['M34 31c3-6 9-9 16-9 9 0 15 5 15 13s-7 13-17 13c12 0 20 5 20 15s-8 15-18 15c-8 0-15-4-18-10'],
  4: ['M60 78V22L29 62h43'],
  5: ['M65 22H39l-3 25c4-3 9-4 14-4 11 0 18 7 18 17s-8 18-19 18c-7 0-13-3-16-9'],
  6: ['M63 25c-3-2-6-3-10-3-13 0-21 13-21 34 0 14 8 22 19 22 10 0 18-7 18-17s-8-17-18-17c-9 0-16 5-19 13'],
  7: ['M32 22h37L45 78'],
  8: ['M50 48c-9-3-15-6-15-14s7-12 15-12 15 4 15 12-6 11-15 14c-11 3-18 7-18 16s8 14 18 14 18-5 18-14-7-13-18-16'],
  9: ['M37 75c3 2 6 3 10 3 13 0 21-13 21-34 0-14-8-22-19-22-10 0-18 7-18 17s8 17 18 17c9 0 16-5 19-13'],
};

/** The class that gives a side its colour. */
export function toneOf(side: Side): string {
  return side === 'X' || side === 'odd' ? 'warm' : 'cool';
}

export function toneOfPiece(piece: string): string {
  return /[X13579]/.test(piece) ? 'warm' : 'cool';
}

export function PieceMark({ piece, variant = '' }: { piece: string; variant?: string }): JSX.Element {
  return (
    <svg class={`mark ${toneOfPiece(piece)} ${variant}`} viewBox="0 0 100 100" aria-hidden="true">
      {STROKES[piece]?.map((stroke) => (
        <path key={stroke} d={stroke} pathLength={1} />
      ))}
    </svg>
  );
}

function strokeThrough([from, , to]: Line): string {
  const centre = (cell: number): [number, number] => [
    50 + ((cell - 1) % 3) * 100,
    50 + Math.floor((cell - 1) / 3) * 100,
  ];
  const [[x1, y1], [x2, y2]] = [centre(from), centre(to)];
  const [overX, overY] = [(x2 - x1) * 0.17, (y2 - y1) * 0.17];
  return `M${x1 - overX} ${y1 - overY} ${x2 + overX} ${y2 + overY}`;
}

export function Strikes({ lines, tone }: { lines: Line[]; tone: string }): JSX.Element {
  return (
    <svg class={`strikes ${tone}`} viewBox="0 0 300 300" aria-hidden="true">
      {lines.map((line) => (
        <path key={line.join()} d={strokeThrough(line)} pathLength={1} />
      ))}
    </svg>
  );
}
