/** What the person should know about the server and about this browser's storage. */
import type { JSX } from 'preact';
import { shortDate } from '../lib/time.ts';
import { session } from '../state/browser.ts';
import type { FailedRequest } from '../state/sync-engine.ts';

function outlook(): string {
  if (!session.replica.hasPending()) return 'Games at this screen still work.';
  return session.replica.storage.isUnavailable.value
    ? 'Keep this page open until it is back, or your latest moves will be lost.'
    : 'Your moves are kept on this device, and will be sent later.';
}

function describeStuck({ queue, resourceId, error }: FailedRequest): string {
  const item = [...session.items.saves.value, ...session.items.profiles.value].find(({ uid }) => uid === resourceId);
  const match = session.match(resourceId);
  const what = item ? `“${item.name}”` : match ? `Your match of ${shortDate(match.updatedAt)}` : 'One of your things';
  return queue === 'reads'
    ? `${what} could not be read, and may be out of date. ${error.message}`
    : `${what} has a change that the server has not taken. ${error.message} It is kept here, and will be tried again.`;
}

export function ConnectionNote(): JSX.Element {
  const outage = session.sync.outage.value;
  return (
    <div class="connection-note" role="alert">
      {outage && <p class="note">{`${outage.message} ${outlook()}`}</p>}
      {[...new Set(session.sync.stuck.value.map(describeStuck))].map((text) => (
        <p key={text} class="note">
          {text}
        </p>
      ))}
      {session.replica.storage.isUnavailable.value && (
        <p class="note">
          This browser lets the site keep nothing. Moves that have not reached the server go when the page closes, and
          you may need your <a href="#/data">recovery link</a> to find your games again.
        </p>
      )}
    </div>
  );
}

/** The notices that stay until they are dismissed, such as why the server refused a change. */
export function Notices(): JSX.Element {
  const { notices } = session.replica;
  return (
    <div class="notices" role="alert">
      {[...notices.all.value].map(([id, text]) => (
        <div key={id} class="row spread">
          <p>{text}</p>
          <button type="button" class="small" onClick={() => notices.set(id, null)}>
            OK
          </button>
        </div>
      ))}
    </div>
  );
}
