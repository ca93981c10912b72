import fc from 'fast-check';
import { expect, test } from 'vitest';
import { positionOf } from '../../core/rules/game.ts';
import { legalMoves, play, resultOf, startPosition } from '../../core/rules/position.ts';
import { analyse } from '../../core/solver/analyse.ts';
import { perfectMoves } from '../../core/solver/computer.ts';
import { minimaxScore } from '../../core/solver/minimax.ts';
import { scoreOf } from '../../core/solver/types.ts';
import { gameOf } from '../support/games.ts';

test('the Numerical search gives every move the score that plain minimax does', () => {
  const known = new Map();
  fc.assert(
    fc.property(fc.array(fc.nat(), { minLength: 4, maxLength: 8 }), (picks) => {
      const position = positionOf(gameOf(startPosition('numerical'), picks));
      expect(analyse(position).moves.map(scoreOf)).toEqual(
        legalMoves(position).map((move) => minimaxScore(position, move, known)),
      );
    }),
  );
});

test.each([
  ['classic', 'X', 'X'],
  ['classic', 'X', 'O'],
  ['classic', 'O', 'X'],
  ['classic', 'O', 'O'],
  ['numerical', 'odd', 'odd'],
  ['numerical', 'odd', 'even'],
])(
  'the top level never loses %s, started by %s, as %s: every reply to every move that it may choose',
  (kind, first, side) => {
    const seen = new Set();
    const results = new Set();
    function walk(position) {
      if (seen.has(position.board)) return;
      seen.add(position.board);
      const result = resultOf(position);
      if (result) return void results.add(result);
      for (const { cell, digit } of position.next === side ? perfectMoves(position) : legalMoves(position))
        walk(play(position, { cell, digit }));
    }
    walk(startPosition(kind, first));
    expect(results).toEqual(new Set([side, 'tie']));
  },
);
