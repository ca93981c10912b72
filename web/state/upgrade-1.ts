/**
 * Migrates storage format 1, which has two kinds of record. `pending.ID` holds the unsent actions of a match. `desk`
 * holds a working copy of the loaded profile, which may have games that the saved profile lacks.
 */
import { dequal } from 'dequal/lite';
import type { Action } from '../../core/match/actions.ts';
import { freeName } from '../../core/names.ts';
import type { Profile } from '../../core/profile.ts';
import { withRetries } from './foreground.ts';
import { OVERVIEW } from './remote.ts';
import type { Session } from './session.ts';
import { preconditionFrom } from './upgrade-2.ts';
import { isProfile } from './validation.ts';

/** The saved profile that a working copy was made from. `revision` is null if the copy did not come from the server. */
interface ProfileSource {
  name: string;
  revision: string | null;
}

interface OldAction {
  action: Action;
  requestId: string;
  /** The `positionKey` of the match when the action was made. */
  basis: string;
}

interface WorkingCopy {
  profile: Profile;
  /** Null if no profile was loaded. The record then only repeats a match's own score, and can be dropped. */
  source: ProfileSource | null;
}

export async function upgradeFormat1(session: Session): Promise<void> {
  const { replica, remote, sync } = session;
  const pending = replica.storage.map<OldAction[]>('pending.', (actions) =>
    actions.every(({ action, requestId, basis }) => requestId.length > 0 && preconditionFrom(basis, action)),
  );
  for (const [match, actions] of pending.all.value) {
    for (const { action, requestId, basis } of actions) {
      replica.enqueue({ type: 'act', match, action, moment: preconditionFrom(basis, action) }, requestId);
    }
    // If the new records could only be kept in memory, the old record must stay.
    if (!replica.storage.isUnavailable.value) pending.set(match, null);
  }

  const workingCopy = replica.storage.value<WorkingCopy>(
    'desk',
    ({ profile, source }) => isProfile(profile) && (!source || source.name.length),
  );
  void sync.run();
  if (!workingCopy.value) return;
  await withRetries(session, () => remote.read(OVERVIEW));
  if (workingCopy.value?.source) loadWorkingCopy(session, workingCopy.value.profile, workingCopy.value.source);
  if (!replica.storage.isUnavailable.value) workingCopy.set(null);
}

/**
 * Saves the working copy and makes it the loaded profile, without losing a game. If the saved profile has not changed
 * since the copy was made, the copy replaces it. Otherwise a copy that differs from it is saved as a new profile, under
 * an unused name.
 */
function loadWorkingCopy(session: Session, content: Profile, { name, revision }: ProfileSource): void {
  const profiles = session.items.profiles.value;
  const stored = profiles.find((item) => item.name === name);
  if (stored && dequal(stored.content, content)) session.loadProfile(stored.uid);
  else if (stored && stored.revision === revision)
    session.loadProfile(session.store({ list: 'profiles', name, content }, stored));
  else {
    const free = freeName(name, (each) => profiles.some((item) => item.name === each));
    session.loadProfile(session.store({ list: 'profiles', name: free, content }));
  }
}
