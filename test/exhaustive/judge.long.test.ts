import { expect, test } from 'vitest';
import { explain } from '../../core/judge/explain.ts';
import { judge } from '../../core/judge/judge.ts';
import { legalMoves, play, resultOf, startPosition } from '../../core/rules/position.ts';
import { ALL_BOARDS, LAYOUTS, plainVerdict, write } from '../support/boards.ts';

/** Every board, out of order as in a real file. */
const SHUFFLED = ALL_BOARDS.map((_, at) => ALL_BOARDS[(at * 7919) % ALL_BOARDS.length]);
const ALL_STYLES = Object.entries(LAYOUTS).flatMap(([layout, { empties }]) =>
  [...empties].map((empty) => ({ layout, empty })),
);

test.each(ALL_STYLES)(
  'all 19,683 boards get the verdict of a plain judge: $layout, $empty for empty',
  async (style) => {
    let text = '';
    const { tally } = await judge([write(SHUFFLED, style)], (piece) => {
      text += Buffer.from(piece);
    });
    const wanted = SHUFFLED.map(plainVerdict);
    expect(text === `${wanted.join('\n')}\n`).toBe(true);
    for (const [verdict, count] of Object.entries(tally))
      expect(count).toBe(wanted.filter((each) => each === verdict).length);
  },
);

test.each([[undefined], ['X'], ['O']])(
  'a board is called impossible exactly when no game started by %s reaches it',
  (first) => {
    const states = new Map();
    const seen = new Set();
    function walk(position) {
      if (seen.has(position.board + position.next)) return;
      seen.add(position.board + position.next);
      states.set(position.board, resultOf(position) ? 'finished' : 'unfinished');
      for (const move of legalMoves(position)) walk(play(position, move));
    }
    for (const side of first ? [first] : ['X', 'O']) walk(startPosition('classic', side));
    const wrong = ALL_BOARDS.filter((board) => {
      const { state, result } = explain(board, first);
      return state !== (states.get(board) ?? 'impossible') || result !== plainVerdict(board);
    });
    expect(wrong).toEqual([]);
  },
);
