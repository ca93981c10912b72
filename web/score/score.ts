import { namesOf } from '../../core/match/match.ts';
import { emptyProfile, type Profile, type ProfileRow, playingRows, withName } from '../../core/profile.ts';
import { session } from '../state/browser.ts';
import type { MatchView, SavedItem } from '../state/types.ts';

export interface ShownScore {
  /** The profile that games are added to; null when the match has only its own score. */
  stored: SavedItem<'profiles'> | null;
  /** What is shown. */
  rows: ProfileRow[];
  /** What is saved or downloaded. */
  profile: Profile;
}

/** The score of a match, or without one that of the main page. */
export function shownScore(match: MatchView | null): ShownScore {
  const stored = match ? session.savedProfileFor(match) : session.loadedProfile.value;
  if (stored) {
    const profile = stored.content;
    return { stored, profile, rows: match ? playingRows(profile, match.computer) : profile };
  }
  if (!match) return { stored, profile: emptyProfile(), rows: emptyProfile() };
  const profile = ownScore(match);
  return { stored, profile, rows: playingRows(profile, match.computer) };
}

/** A match's own score as a profile, in which the computer has a further row and leaves the second to a person. */
export function ownScore(match: MatchView): Profile {
  const [one, two, ...rest] = withName(match.profile, 1, namesOf(match)[1]);
  return match.computer ? [one, emptyProfile()[1], two] : [one, two, ...rest];
}
