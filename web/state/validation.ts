/**
 * Checks the records that are read back from `localStorage`, so that a damaged record is ignored and cannot break a
 * page. A record is rejected if its check returns a falsy value or throws. So some checks simply pass the record to
 * code that would throw on damaged data, such as `createMatch`.
 */
import { createMatch } from '../../core/match/create.ts';
import { gameStatusOf } from '../../core/match/match.ts';
import { isAhead } from '../../core/match/merge.ts';
import type { Profile } from '../../core/profile.ts';
import { positionOf } from '../../core/rules/game.ts';
import { type OutboxEntry, resourceIdOf } from './outbox.ts';
import type { ItemContents, ListName, MatchView, SavedItem } from './types.ts';

export const areStrings = (...values: unknown[]): boolean => values.every((value) => typeof value === 'string');

export function isProfile(rows: Profile): boolean {
  return (
    rows.length >= 2 &&
    rows.every((row) => areStrings(row.name) && [row.wins, row.losses, row.ties, row.total].every(Number.isInteger))
  );
}

export function isMatch(match: MatchView): unknown {
  const { id, updatedAt, seats, profile } = match;
  // `gameStatusOf` throws if the game is malformed, and `isAhead` throws if the tallies or the time stamps are.
  return areStrings(id, updatedAt, seats[1]) && isProfile(profile) && gameStatusOf(match) && !isAhead(match, match);
}

function isItemContent(content: ItemContents[ListName]): unknown {
  return Array.isArray(content) ? isProfile(content) : positionOf(content.game).board;
}

export function areItems(items: SavedItem[]): boolean {
  return items.every(({ uid, name, content }) => areStrings(uid, name) && isItemContent(content));
}

export function isOutboxEntry(entry: OutboxEntry): unknown {
  // `toISOString` throws if `at` is not a valid time.
  if (!areStrings(entry.id, resourceIdOf(entry)) || !new Date(entry.at).toISOString()) return false;
  if (entry.type === 'create') return createMatch(entry.request);
  if (entry.type === 'act') return areStrings(entry.action.type) && entry.moment;
  if (entry.type === 'put') return areStrings(entry.name) && isItemContent(entry.content);
  return ['leave', 'rename', 'delete', 'name', 'game'].includes(entry.type);
}
