import type { ComponentChildren, JSX } from 'preact';
import { SEATS, type Seat } from '../../core/profile.ts';
import { session } from '../state/browser.ts';
import { dialogRequest } from '../state/dialog.ts';
import type { MatchView } from '../state/types.ts';
import { shownScore } from './score.ts';

interface Props {
  /** The match whose score is shown; null to show the loaded profile. */
  match: MatchView | null;
  /** Draws a player's cell, with their side and a field for their name. It is given only on the match's own page. */
  player?(seat: Seat, name: string): JSX.Element;
  children?: ComponentChildren;
}

const COLUMNS = [
  ['wins', 'Wins'],
  ['losses', 'Losses'],
  ['ties', 'Ties'],
  ['total', 'Games'],
] as const;

export function ProfileCard({ match, player, children }: Props): JSX.Element {
  const isInMatch = player !== undefined;
  const { saved, rows } = shownScore(match);
  const opener = (label: string, mode: 'save' | 'load'): JSX.Element => (
    <button
      type="button"
      class="small"
      onClick={() => {
        dialogRequest.value = { list: 'profiles', mode, matchId: match?.id, isInMatch };
      }}
    >
      {label}
    </button>
  );

  return (
    <section class="card" aria-labelledby="profile-title">
      <h2 id="profile-title">Profile{saved && <span class="source">{saved.name}</span>}</h2>
      <table class="profile">
        <thead>
          <tr>
            <th scope="col">Player</th>
            {COLUMNS.map(([column, label]) => (
              <th key={column} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => {
            const seat = SEATS[index];
            return (
              <tr key={index}>
                <th scope="row">
                  <div class="player">
                    {player && seat !== undefined ? player(seat, row.name) : <span>{row.name}</span>}
                  </div>
                </th>
                {COLUMNS.map(([column]) => (
                  <td key={column}>{row[column]}</td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {children}
      {saved && (
        <p class="quiet">
          Each game at this screen is added to it as it ends.{' '}
          <button
            type="button"
            class="link"
            onClick={() => session.loadProfile(null, isInMatch ? match?.id : undefined)}
          >
            Unload it
          </button>
        </p>
      )}
      <div class="row">
        {opener('Save profile', 'save')}
        {!match?.online && opener('Load profile', 'load')}
      </div>
    </section>
  );
}
