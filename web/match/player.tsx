import type { JSX } from 'preact';
import { MAX_NAME_LENGTH } from '../../core/limits.ts';
import { invalidNameReason, normaliseName } from '../../core/names.ts';
import { PLAYER_NAMES, type Seat } from '../../core/profile.ts';
import { sideName } from '../../core/rules/types.ts';
import { toneOf } from '../board/mark.tsx';
import { ownSeat } from '../score/words.ts';
import { session } from '../state/browser.ts';
import type { MatchView } from '../state/types.ts';
import { TextField } from '../ui/controls.tsx';
import { toast } from '../ui/toasts.tsx';

export function namePlayer(match: MatchView, seat: Seat, typed: string): void {
  const name = normaliseName(typed) || PLAYER_NAMES[seat];
  const fault = invalidNameReason(name);
  if (fault) toast(fault);
  else session.namePlayer(match, seat, name);
}

/** A player in the score of the match on screen: their side, and their name, which they can change. */
export function Player({ match, seat, name }: { match: MatchView; seat: Seat; name: string }): JSX.Element {
  const isOwn = match.you !== null && (ownSeat(match) ?? seat) === seat;
  return (
    <>
      <span class={`badge ${toneOf(match.sides[seat])}`}>{sideName(match.sides[seat])}</span>
      {isOwn ? (
        <TextField
          label={`Name of player ${seat + 1}`}
          value={match.online && name === PLAYER_NAMES[seat] ? 'You' : name}
          maxLength={MAX_NAME_LENGTH}
          onCommit={(typed) => namePlayer(match, seat, typed)}
        />
      ) : (
        <span>{name}</span>
      )}
    </>
  );
}
