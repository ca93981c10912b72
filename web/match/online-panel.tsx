/** All that an online match has beside its board: the invitation, the connection, resigning and rematches. */
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { MAX_NAME_LENGTH } from '../../core/limits.ts';
import { otherSeat, PLAYER_NAMES, SEATS, type Seat } from '../../core/profile.ts';
import { otherKind, RULES } from '../../core/rules/position.ts';
import { type Kind, sideName } from '../../core/rules/types.ts';
import { matchLink } from '../lib/links.ts';
import { go, linkTo } from '../lib/router.ts';
import { session } from '../state/browser.ts';
import { withRetries } from '../state/foreground.ts';
import type { MatchView } from '../state/types.ts';
import { ConfirmButton } from '../ui/confirm.tsx';
import { TextField } from '../ui/controls.tsx';
import { lazy } from '../ui/lazy.tsx';
import { ShareLink } from '../ui/share.tsx';
import { useTask } from '../ui/task.ts';
import { type ConnectionState, LiveConnection } from './live.ts';
import { namePlayer } from './player.tsx';

const QrCode = lazy(async () => (await import('../ui/qr-code.tsx')).QrCode);

const STATES: Record<ConnectionState, string> = {
  connecting: 'Connecting…',
  live: 'Connected',
  polling: 'Checking for moves every few seconds',
  paused: 'Paused; tap anywhere to catch up',
};

interface SeatProps {
  match: MatchView;
  seat: Seat;
}

/** Returns null while the player still has the default name. */
function givenName({ profile }: MatchView, seat: Seat): string | null {
  return profile[seat].name === PLAYER_NAMES[seat] ? null : profile[seat].name;
}

export function OnlinePanel({ match }: { match: MatchView }): JSX.Element {
  const { id, you, seats } = match;
  const isOnServer = match.version > 0;
  // Taking a seat opens a new connection, so that the server counts it as a player's and not as a watcher's.
  const connection = useMemo(() => new LiveConnection(id), [id, you]);
  useEffect(() => (isOnServer ? connection.start() : undefined), [connection, isOnServer]);
  const isLost = session.sync.outage.value !== null;
  const free = SEATS.find((seat) => seats[seat] === 'free');
  // When the friend joins, the board takes the invitation's place at the top of the page.
  useEffect(() => void (free === undefined && scrollTo(0, 0)), [free]);

  let body: JSX.Element;
  if (you === null)
    body = free === undefined ? <p>No seat is free, so you are watching.</p> : <Join match={match} seat={free} />;
  else if (free === undefined) body = <Seated match={match} seat={you} />;
  else
    body = isOnServer ? (
      <Invite match={match} seat={you} />
    ) : (
      <p>
        {session.sync.outage.value?.message} The link for your friend will be here as soon as the server has this match.
      </p>
    );

  return (
    <section class="card online" aria-label="Online match">
      {body}
      <p class={`connection ${isLost ? 'lost' : connection.state.value}`} aria-live="polite">
        {isLost ? 'Not connected' : STATES[connection.state.value]}
      </p>
    </section>
  );
}

function Invite({ match, seat }: SeatProps): JSX.Element {
  const side = match.sides[otherSeat(seat)];
  const url = linkTo(matchLink(match.id));
  /** Sides are fixed once an online match is made, so playing the other side takes a new match. */
  function swap(): void {
    go(matchLink(session.start({ kind: match.kind, online: true, side })), { replace: true });
    session.deleteMatch(match.id);
  }
  return (
    <>
      <div class="invite">
        <div>
          <p>Send this link to a friend, or let them scan the code. The first to join plays {sideName(side)}.</p>
          <TextField
            label="Your name (optional)"
            placeholder="Your name"
            value={givenName(match, seat) ?? ''}
            maxLength={MAX_NAME_LENGTH}
            onCommit={(typed) => namePlayer(match, seat, typed)}
          />
        </div>
        <QrCode label="The link as a QR code" text={url} />
      </div>
      <ShareLink label="Link to this match" url={url} />
      {/^(localhost|127\.0\.0\.1|\[::1\])$/.test(location.hostname) && (
        <p class="quiet">
          This address works only on this computer. For phones in the room, run <code>serve --host</code> and open the
          address that it prints.
        </p>
      )}
      {match.game.moves.length === 0 && (
        <p>
          <button type="button" class="link" onClick={swap}>
            Play {sideName(side)} yourself, with a new link
          </button>
        </p>
      )}
    </>
  );
}

function Join({ match, seat }: SeatProps): JSX.Element {
  const [run, isBusy] = useTask();
  const field = useRef<HTMLInputElement>(null);
  const { title, summary } = RULES[match.kind];
  const { remote, sync } = session;
  async function join(): Promise<void> {
    const name = field.current?.value.trim() || undefined;
    const request = { param: { id: match.id }, json: { name } };
    const joining = withRetries(session, () =>
      remote.callForMatch(match.id, (api) => api.matches[':id'].join.$post(request)),
    );
    await joining.finally(() => void sync.refresh(match.id));
  }
  return (
    <form
      aria-busy={isBusy}
      onSubmit={(event) => {
        event.preventDefault();
        run(join);
      }}
    >
      <h2>
        {givenName(match, otherSeat(seat)) ?? 'A friend'} invites you to {title}
      </h2>
      <p>{summary}</p>
      <div class="row field-row">
        <input
          type="text"
          aria-label="Your name (optional)"
          placeholder="Your name"
          defaultValue={session.ownName}
          maxLength={MAX_NAME_LENGTH}
          ref={field}
        />
        <button type="submit" class="primary">
          Join as {sideName(match.sides[seat])}
        </button>
      </div>
    </form>
  );
}

function Seated({ match, seat }: SeatProps): JSX.Element {
  const other = otherSeat(seat);
  if (match.seats[other] === 'left') return <p>Your opponent has left, so there can be no rematch.</p>;
  if (match.result) return <Rematch match={match} seat={seat} />;
  return (
    <div class="row spread">
      <p>
        You play {sideName(match.sides[seat])} against {givenName(match, other) ?? 'your friend'}.
      </p>
      <ConfirmButton
        label="Resign"
        text="Resign, and lose this game?"
        yes="Yes, resign"
        onYes={() => session.act(match.id, { type: 'resign' })}
      />
    </div>
  );
}

function Rematch({ match, seat }: SeatProps): JSX.Element {
  const name = givenName(match, otherSeat(seat));
  const askedBy = match.online?.rematch ?? null;
  const asked = match.rematchKind ?? match.kind;
  function option(kind: Kind, label: string, accept: string): JSX.Element {
    const isAsked = askedBy !== null && asked === kind;
    const isWaiting = isAsked && askedBy === seat;
    return (
      <button
        type="button"
        class={kind === asked ? 'small primary' : 'small'}
        aria-disabled={isWaiting}
        onClick={() => isWaiting || session.act(match.id, { type: 'rematch', kind })}
      >
        {isAsked && !isWaiting ? accept : label}
      </button>
    );
  }
  const other = otherKind(match.kind);
  const wish = asked === other ? `to switch to ${RULES[other].title}` : 'a rematch';
  const offer =
    askedBy === seat ? `Waiting for ${name ?? 'your friend'} to accept…` : `${name ?? 'Your friend'} wants ${wish}.`;
  return (
    <>
      <p aria-live="polite">{askedBy === null ? 'Another game swaps sides, and keeps the score.' : offer}</p>
      <div class="row">
        {option(match.kind, 'Rematch', 'Accept rematch')}
        {option(other, `Switch to ${RULES[other].title}`, 'Accept the switch')}
      </div>
    </>
  );
}
