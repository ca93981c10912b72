/**
 * The mutations that can wait in the outbox. Each is stored on the device, and later becomes one request to the API.
 * Play in a match at one screen does not go through the outbox: the device sends its whole copy of that match instead.
 */
import type { Action, Precondition } from '../../core/match/actions.ts';
import type { MatchRequest } from '../../core/match/create.ts';
import type { Watermark } from '../../core/match/tally.ts';
import type { Seat } from '../../core/profile.ts';
import type { GameReport } from '../../functions/api/schemas.ts';
import type { ItemContents, ListName, NewItem } from './types.ts';

/** `match` is the id of the match. */
type MatchMutation = { match: string } & (
  | { type: 'create'; request: Omit<MatchRequest, 'opening'> }
  /** An action in an online match. `moment` is its precondition: the server refuses it if the game has moved on. */
  | { type: 'act'; action: Action; moment: Precondition }
  /** Deletes a match at one screen, or leaves an online match. */
  | { type: 'leave' }
);

/**
 * `uid` identifies the saved game or profile. `seen` is the item's content when the player chose to replace or delete
 * it, not counting games that were still pending. A `put` with `seen` replaces the item, and one without creates it.
 *
 * If another device has changed the item since, the server refuses a `delete`, and keeps both versions after a `put`.
 */
type ItemMutation = { uid: string } & (
  | ({ type: 'put'; seen?: ItemContents[ListName] | undefined; counted?: Watermark[] | undefined } & NewItem)
  | { type: 'rename'; list: ListName; name: string }
  | { type: 'delete'; list: ListName; seen: ItemContents[ListName] }
  /** Renames one of a profile's two players. */
  | { type: 'name'; list: 'profiles'; seat: Seat; name: string }
  /** Adds a finished game to a profile. Only the migration in `upgrade-2.ts` makes this mutation. */
  | { type: 'game'; list: 'profiles'; game: GameReport }
);

export type Mutation = MatchMutation | ItemMutation;

export type OutboxEntry<Type extends Mutation['type'] = Mutation['type']> = Mutation & {
  type: Type;
  /** Identifies the entry. An `act` or a `put` sends it as `requestId`, so that the server recognises a retry. */
  id: string;
  /** When the entry was made, in milliseconds since 1970. The outbox is sorted by this. */
  at: number;
};

/** The id of the match, or the uid of the item, that a mutation changes. */
export function resourceIdOf(mutation: Mutation): string {
  return 'match' in mutation ? mutation.match : mutation.uid;
}

/** Sorts entries oldest first. Two tabs can make entries in the same millisecond, and the id then decides. */
export function byAge(a: { at: number; id: string }, b: { at: number; id: string }): number {
  return a.at - b.at || (a.id < b.id ? -1 : 1);
}
