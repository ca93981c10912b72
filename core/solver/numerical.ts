/**
 * The search for Numerical TicTacToe: alpha-beta that never tries a move which lets the opponent win at once. Most moves
 * in this game do, so that leaves a small tree. In each position it asks two questions. Take this one:
 *
 *     9 . 6     Odd is to move, and holds 1, 5 and 7.
 *     . . 3     Even holds 0, 2 and 4.
 *     . 8 .
 *
 * 1. Where could the opponent complete a line now? Even could play 0 at the top middle, as 9 + 0 + 6 = 15. So Odd must
 *    play in that cell. With two such cells, Odd would have lost.
 * 2. Which digits there would give the opponent a new line to complete? The middle column has an 8. After a 5, Even wins
 *    with 2 in the centre, and after a 7 with 0. After a 1 it needs the 6, which is gone.
 *
 * So of Odd's 15 moves only one is searched: 1 at the top middle. As no move that allows a win is ever made, the side to
 * move never has one, and a side with no safe move loses in two plies.
 *
 * For speed, cells are numbered from 0 here, and a set of digits or of cells is a number with a bit for each. The tests
 * compare the results with those of `minimax.ts`.
 */
import { type Board, EMPTY, LINES } from '../rules/grid.ts';
import { TARGET } from '../rules/numerical.ts';
import { WON } from './types.ts';

/** For each cell, the other two cells of each line through it, as one flat list of pairs. */
const PARTNERS: Uint8Array[] = Array.from({ length: 9 }, (_, cell) =>
  Uint8Array.from(
    LINES.filter((line) => line.includes(cell + 1)).flatMap((line) =>
      line.filter((c) => c !== cell + 1).map((c) => c - 1),
    ),
  ),
);
/** The centre, the corners, then the edges. A cell on more lines is more often best, which lets alpha-beta stop sooner. */
const CELL_ORDER = Uint8Array.of(4, 0, 2, 6, 8, 1, 3, 5, 7);
/** An empty cell. It is negative so that a sign test tells it from a digit. */
const FREE = -1;

/**
 * For each hand of digits, the sums of two cells that one of its digits would bring up to 15. For the hand {0, 4},
 * those are {15, 11}. Each entry is built from that of the same hand without its highest digit.
 */
const SUMS_COMPLETED_BY = new Uint16Array(1024);
for (let hand = 1; hand < 1024; hand++) {
  const digit = 31 - Math.clz32(hand);
  SUMS_COMPLETED_BY[hand] = SUMS_COMPLETED_BY[hand ^ (1 << digit)]! | (1 << (TARGET - digit));
}

/** The board that is being searched. Moves are made and taken back in place. */
const cells = new Int8Array(9);

/** The digits that would complete a line at a free cell. */
function winningDigits(cell: number): number {
  const partners = PARTNERS[cell]!;
  let digits = 0;
  for (let i = 0; i < partners.length; i += 2) {
    const a = cells[partners[i]!]!;
    const b = cells[partners[i + 1]!]!;
    // FREE is negative, so `a | b` is at least 0 only if both other cells are filled. The digit is then 15 - (a + b).
    if ((a | b) >= 0) digits |= (1 << TARGET) >> (a + b);
  }
  return digits;
}

/** The digits that, at a free cell, would leave a line which one of `theirs` completes. */
function unsafeDigits(cell: number, theirs: number): number {
  const partners = PARTNERS[cell]!;
  let digits = 0;
  for (let i = 0; i < partners.length; i += 2) {
    const a = cells[partners[i]!]!;
    const b = cells[partners[i + 1]!]!;
    // `a ^ b` is negative only if exactly one of the other cells is filled, and its digit is then a + b - FREE. The
    // shift subtracts that digit from every sum in the set. With an 8 there, the sums {15, 11} become {7, 3}: after a 7
    // the opponent wins with 0, and after a 3 with 4.
    if ((a ^ b) < 0) digits |= SUMS_COMPLETED_BY[theirs]! >> (a + b - FREE);
  }
  return digits;
}

/** The free cells at which one of `hand` completes a line. */
function winningCells(hand: number): number {
  let found = 0;
  for (let cell = 0; cell < 9; cell++) {
    if (cells[cell] === FREE && (winningDigits(cell) & hand) !== 0) found |= 1 << cell;
  }
  return found;
}

/**
 * The score for the side to move, which holds `mine` and cannot win with this move. `free` counts the empty cells, and
 * `played` the plies since the position that is being analysed. The score is exact only between `alpha` and `beta`.
 * `0 - x` is written for `-x`, which would turn a tie into -0 and so slow the search with floating point.
 */
function search(mine: number, theirs: number, free: number, played: number, alpha: number, beta: number): number {
  if (free <= 1) return 0;
  // Until a safe move is found, the opponent wins with the move after this one.
  let best = played + 2 - WON;
  const mustBlock = winningCells(theirs);
  const hasTwoToBlock = (mustBlock & (mustBlock - 1)) !== 0;
  if (hasTwoToBlock) return best;
  // The quickest win is with this side's next move, three plies on. With fewer cells left, the best is a tie.
  const cutoff = Math.min(beta, free < 3 ? 0 : WON - played - 3);
  if (cutoff <= alpha) return cutoff;

  for (let i = 0; i < 9; i++) {
    const cell = CELL_ORDER[i]!;
    if (cells[cell] !== FREE || (mustBlock !== 0 && mustBlock !== 1 << cell)) continue;
    for (let safe = mine & ~unsafeDigits(cell, theirs); safe !== 0 && best < cutoff; ) {
      const digit = 31 - Math.clz32(safe);
      safe ^= 1 << digit;
      cells[cell] = digit;
      const score =
        0 - search(theirs, mine ^ (1 << digit), free - 1, played + 1, 0 - cutoff, 0 - Math.max(alpha, best));
      if (score > best) best = score;
    }
    cells[cell] = FREE;
    if (best >= cutoff) break;
  }
  return best;
}

function toMask(digits: readonly string[]): number {
  return digits.reduce((mask, digit) => mask | (1 << Number(digit)), 0);
}

/**
 * The score of the move that led to `board`, which must have no complete line, for the side that made it. `nextHand` has
 * the digits of the side that moves next, and `otherHand` those of the side that has just moved.
 */
export function numericalScore(board: Board, nextHand: readonly string[], otherHand: readonly string[]): number {
  let free = 0;
  for (let cell = 0; cell < 9; cell++) {
    cells[cell] = board[cell] === EMPTY ? FREE : Number(board[cell]);
    if (board[cell] === EMPTY) free++;
  }
  if (winningCells(toMask(nextHand)) !== 0) return 2 - WON;
  return 0 - search(toMask(nextHand), toMask(otherHand), free, 1, -WON, WON);
}
