/** The types of the data that pages read from the `Session`: matches, saved games and saved profiles. */
import type { Watermark } from '../../core/match/tally.ts';
import type { Profile } from '../../core/profile.ts';
import type { Match, Save } from '../../functions/api/schemas.ts';

/** A match as pages show it. Until the server has stored the match, `version` is 0 and `expiresAt` is null. */
export type MatchView = Omit<Match, 'expiresAt'> & { expiresAt: string | null };

/** A visitor has two lists of named items: saved games and saved profiles. This is what an item of each list holds. */
export interface ItemContents {
  saves: Pick<Save, 'game' | 'computer' | 'side'>;
  profiles: Profile;
}
export type ListName = keyof ItemContents;

/** A saved game or a saved profile. The API calls them a `Save` and a `StoredProfile`. */
export interface SavedItem<List extends ListName = ListName> {
  /** Stays the same when the item is renamed or its content is replaced. */
  uid: string;
  name: string;
  content: ItemContents[List];
  updatedAt: string;
  /** Like an ETag, this changes whenever the content does. It is missing until the server has the content. */
  revision?: string;
  /** For a profile: which games of each match it has already counted. See `core/match/tally.ts`. */
  counted?: Watermark[] | undefined;
}

export type NewItem = { [List in ListName]: { list: List; name: string; content: ItemContents[List] } }[ListName];
