import type { JSX } from 'preact';
import { RULES } from '../../core/rules/position.ts';
import { DAY_MS } from '../../core/time.ts';
import { shortDate } from '../lib/time.ts';
import { MatchLink } from '../score/match-link.tsx';
import { listedMatches, useFreshMatches } from '../score/match-list.ts';
import { session } from '../state/browser.ts';
import { withRetries } from '../state/foreground.ts';
import { ConfirmButton } from '../ui/confirm.tsx';
import { Page } from '../ui/page.tsx';
import { useTask } from '../ui/task.ts';

export function MatchesPage(): JSX.Element {
  useFreshMatches();
  const { replica, remote } = session;
  const [run] = useTask();
  const items = listedMatches();
  // The operator sets how long an idle match is kept. The dates of any match from the server reveal the setting.
  const [known] = replica.matches.all.value.values();
  const idleDays = known && Math.round((Date.parse(known.expiresAt) - Date.parse(known.updatedAt)) / DAY_MS);

  return (
    <Page title="Your matches">
      {known && (
        <p class="quiet">A match goes after {idleDays} days without a move. Saved games and stored profiles stay.</p>
      )}
      {items.length === 0 && (
        <p>
          None yet. <a href="#/">Start a game.</a>
        </p>
      )}
      {items.length > 0 && (
        <ul class="card list">
          {items.map((match) => (
            <li key={match.id} class="row spread">
              <MatchLink match={match} />
              <ConfirmButton
                label="Delete"
                name={`Delete ${RULES[match.kind].title} of ${shortDate(match.updatedAt)}`}
                text={
                  match.online
                    ? 'Leave this match for good? A game under way counts as resigned.'
                    : 'Delete this match? Games that were added to a profile stay there.'
                }
                yes="Yes, delete"
                onYes={() => session.deleteMatch(match.id)}
              />
            </li>
          ))}
        </ul>
      )}
      {remote.cursor.value && (
        <button type="button" onClick={() => run(() => withRetries(session, () => remote.readMoreMatches()))}>
          Show more
        </button>
      )}
    </Page>
  );
}
