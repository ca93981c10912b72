import { namesOf } from '../../core/match/match.ts';
import { emptyProfile, type Profile, type ProfileRow, playingRows, withName } from '../../core/profile.ts';
import { session } from '../state/browser.ts';
import type { MatchView, SavedItem } from '../state/types.ts';

export interface ShownScore {
  /** The saved profile that games are added to; null when the match has only its own score. */
  saved: SavedItem<'profiles'> | null;
  /** The rows to show. On a match's page these are only the two that are playing. */
  rows: ProfileRow[];
  /** All the rows, for saving or downloading. */
  content: Profile;
}

/** The score to show for a match. With no match, it is that of the loaded profile. */
export function shownScore(match: MatchView | null): ShownScore {
  const saved = match ? session.savedProfileFor(match) : session.loadedProfile.value;
  const content = saved?.content ?? (match ? ownScore(match) : emptyProfile());
  return { saved, content, rows: match ? playingRows(content, match.computer) : content };
}

/**
 * A match's own score, laid out like a saved profile: the computer is on a third row, and the second row is left empty.
 */
export function ownScore(match: MatchView): Profile {
  const [one, two, ...rest] = withName(match.profile, 1, namesOf(match)[1]);
  return match.computer ? [one, emptyProfile()[1], two] : [one, two, ...rest];
}
