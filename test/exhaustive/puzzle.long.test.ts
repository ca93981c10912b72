import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { dailyPuzzle, positionOfPuzzle } from '../../core/puzzle/daily.ts';
import { legalMoves, play, resultOf } from '../../core/rules/position.ts';
import { reach } from '../../core/rules/reach.ts';
import { canonical } from '../../core/solver/analyse.ts';

const dateAfter = (days) => new Date(Date.UTC(2027, 0, 1 + days)).toISOString().slice(0, 10);
/** One of each group, so every other date has a puzzle too. */
const PUZZLES = Array.from({ length: 420 }, (_, day) => dailyPuzzle(dateAfter(day)));

test('420 days in a row have 420 positions that can arise in play, and none mirrors another', () => {
  expect(new Set(PUZZLES.map(({ board }) => canonical(board))).size).toBe(420);
  expect(PUZZLES.filter(({ board }) => !reach('numerical', board).possible)).toEqual([]);
});

test('by a search of every line of play, exactly the solution wins, and not at once', () => {
  const oddWins = (position) => {
    const result = resultOf(position);
    if (result) return result === 'odd';
    return legalMoves(position)[position.next === 'odd' ? 'some' : 'every']((move) => oddWins(play(position, move)));
  };
  for (const puzzle of PUZZLES.filter((_, day) => day % 10 === 0)) {
    const position = positionOfPuzzle(puzzle);
    expect(legalMoves(position).filter((move) => oddWins(play(position, move)))).toEqual([puzzle.solution]);
    expect(resultOf(play(position, puzzle.solution))).toBe(null);
  }
});

test("a date's puzzle never changes", () => {
  const boards = [...PUZZLES, dailyPuzzle('2026-12-25'), dailyPuzzle('2040-02-29')].map(({ board }) => board);
  expect([boards[30], createHash('sha256').update(boards.join()).digest('hex').slice(0, 16)]).toEqual([
    '6..4..93.',
    'c6c70aedd68264a3',
  ]);
});
