import { dequal } from 'dequal/lite';
import { makeProfile, parseProfile, profileNotice } from '../../core/files/profile.ts';
import { cutName, freeName, invalidNameReason, normaliseName } from '../../core/names.ts';
import { mapPlayers, PLAYER_NAMES, type Profile } from '../../core/profile.ts';
import { counted } from '../../core/words.ts';
import { shownScore } from '../score/score.ts';
import { session } from '../state/browser.ts';
import type { DialogRequest } from '../state/dialog.ts';
import type { SavedItem } from '../state/types.ts';

import { toast } from '../ui/toasts.tsx';
import type { ItemList } from './list.ts';

const DEFAULT_NAME = 'Profile';

function nameFromFile(fileName: string): string {
  const name = cutName(normaliseName(fileName.replace(/\.\w+$/, '')));
  return invalidNameReason(name) ? DEFAULT_NAME : name;
}

/**
 * Whether a file has the same name and totals as a saved profile, so that opening it need not make a duplicate. The
 * profile may have been saved as `NAME (2)` when the file was opened before.
 */
function isSameAsFile(item: SavedItem<'profiles'>, name: string, content: Profile): boolean {
  // A download has the Java program's names for the two players.
  const downloaded = mapPlayers(item.content, (row, seat) => ({ ...row, name: PLAYER_NAMES[seat] }));
  return (
    [item.name, item.name.replace(/ \(\d+\)$/, '')].includes(name) &&
    [item.content, downloaded].some((each) => dequal(each, content))
  );
}

export function profileList({ matchId, isInMatch }: DialogRequest): ItemList<'profiles'> {
  const match = session.match(matchId);
  const { saved, content: score } = shownScore(match);
  const load = (uid: string): void => session.loadProfile(uid, isInMatch ? matchId : undefined);
  return {
    name: 'profiles',
    noun: 'profile',
    extension: '.txt',
    current: { name: saved?.name ?? DEFAULT_NAME, content: score, storedAs: saved },
    // Loading a profile discards nothing, because a match always keeps its own score too.
    unsavedWork: null,
    textOf: makeProfile,
    picture: () => null,
    describe: ([one, two]) => `${one.name} ${counted(one.wins, 'win')}, ${two.name} ${counted(two.wins, 'win')}`,
    save(name, content, replaced) {
      const uid = session.store({ list: 'profiles', name, content }, replaced);
      const becomesLoaded = !saved && !match?.online;
      if (becomesLoaded) session.loadProfile(uid, matchId);
      toast(`Saved “${name}”.${becomesLoaded ? ' Further games are added to it.' : ''}`);
    },
    load({ uid, name }) {
      load(uid);
      toast(`Loaded the profile “${name}”.`);
    },
    /** A file becomes a stored profile, and never replaces one. */
    open(text, fileName) {
      const content = parseProfile(text);
      const profiles = session.items.profiles.value;
      const wanted = nameFromFile(fileName);
      const same = profiles.find((item) => isSameAsFile(item, wanted, content));
      const name = same?.name ?? freeName(wanted, (each) => profiles.some((item) => item.name === each));
      load(same?.uid ?? session.store({ list: 'profiles', name, content }));
      const loaded = `Loaded the profile “${name}”.${name === wanted ? '' : ` Your stored “${wanted}” is unchanged.`}`;
      const notice = profileNotice(content);
      // On a small screen a toast would cover the notice, so the notice says both.
      session.replica.notices.set('profile-file', notice && `${loaded} ${notice}`);
      if (!notice) toast(loaded);
    },
  };
}
