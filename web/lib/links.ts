import type { Game } from '../../core/rules/game.ts';
import type { Side } from '../../core/rules/types.ts';
import type { Level } from '../../core/solver/types.ts';

/** `from` lists the ids of the matches that the players switched from, latest first, so that the page can link back. */
export function matchLink(id: string, from: string[] = []): string {
  return `#/match/${id}${from.length > 0 ? `?from=${from.join(',')}` : ''}`;
}

export interface ReviewOptions {
  /** How many moves are shown. */
  at?: number | undefined;
  /** The computer's level and the side of the person or of the first player, for playing on. */
  level?: Level | null | undefined;
  side?: Side | null | undefined;
  /** The match to go back to. */
  match?: string | null | undefined;
  /** The page to go back to, if there is no match. */
  from?: 'judge' | 'puzzle' | undefined;
}

/** The whole game is in the link, so it opens for anyone. */
export function reviewLink({ start, moves }: Game, options: ReviewOptions = {}): string {
  const played = moves.map(({ cell, digit }) => `${cell}${digit ?? ''}`).join('-');
  // The board is not last, as chat programs cut dots off the end of a link.
  const parts = { board: start.board, game: start.kind, next: start.next, moves: played || null, ...options };
  const given = Object.entries(parts).filter(([, value]) => value !== null && value !== undefined);
  return `#/review?${given.map(([name, value]) => `${name}=${value}`).join('&')}`;
}
