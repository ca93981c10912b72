/** Decides which items belong in a backup, and counts them for the messages. */
import { unmarshall } from '@aws-sdk/util-dynamodb';
import { counted } from '../../core/words.ts';
import { kindOfItem } from '../../functions/store/backup.ts';
import type { StoredItem } from './file.ts';

/** Expiry is checked here because DynamoDB keeps serving an item for days after it has expired. */
export function isWorthKeeping(item: StoredItem): boolean {
  const hasExpired = Number(item.expires?.N) <= Date.now() / 1000;
  return !hasExpired && kindOfItem(unmarshall(item)) !== 'transient';
}

export class ItemCount {
  readonly #counts = { match: 0, save: 0, profile: 0, bookkeeping: 0, transient: 0 };

  add(item: StoredItem): void {
    this.#counts[kindOfItem(unmarshall(item))]++;
  }

  get isEmpty(): boolean {
    return this.#counts.match + this.#counts.save + this.#counts.profile === 0;
  }

  /** Such as `2 matches, 1 save and 0 profiles`. */
  toString(): string {
    const { match, save, profile } = this.#counts;
    return `${counted(match, 'match', 'matches')}, ${counted(save, 'save')} and ${counted(profile, 'profile')}`;
  }
}
