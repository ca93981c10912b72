/** The optimistic view of the matches: the confirmed matches, with this device's pending changes applied on top. */
import { act, meetsPrecondition } from '../../core/match/actions.ts';
import { createMatch, type MatchRequest } from '../../core/match/create.ts';
import { gameStatusOf, type MatchState } from '../../core/match/match.ts';
import { merge } from '../../core/match/merge.ts';
import { SEATS } from '../../core/profile.ts';
import type { OutboxEntry } from './outbox.ts';
import type { Replica } from './replica.ts';
import type { MatchView } from './types.ts';

/** Returns the view with `state` applied. `at` is the time of the change, in milliseconds since 1970. */
export function withState(match: MatchView, state: MatchState, at: number): MatchView {
  return { ...match, ...state, ...gameStatusOf(state), updatedAt: new Date(at).toISOString() };
}

/** The view of a match that was started at the time `at`, and that the server does not have yet. */
export function newMatchView(id: string, request: MatchRequest, at: number): MatchView {
  const { state, seat } = createMatch(request);
  const seats = SEATS.map((each) => (state.online && each !== seat ? 'free' : 'taken'));
  const updatedAt = new Date(at).toISOString();
  return { ...state, ...gameStatusOf(state), updatedAt, expiresAt: null, id, version: 0, you: seat, seats };
}

/**
 * Replays a pending action of an online match. An action that no longer applies is skipped. Either the confirmed match
 * already includes the action, or the server is going to refuse it, and the player will then get a notice.
 */
function withPendingAction(match: MatchView, { action, moment, at }: OutboxEntry<'act'>): MatchView {
  if (!meetsPrecondition(match, moment)) return match;
  try {
    return withState(match, act(match, action, match.you ?? 0), at);
  } catch {
    return match;
  }
}

/** Every match that the device knows, by id. */
export function matchViews(replica: Replica): Map<string, MatchView> {
  const matches = new Map<string, MatchView>(replica.matches.all.value);
  const outbox = replica.outbox.value.filter((entry) => 'match' in entry);
  for (const entry of outbox) {
    const match = matches.get(entry.match);
    if (entry.type === 'create' && !match) matches.set(entry.match, newMatchView(entry.match, entry.request, entry.at));
    if (entry.type === 'act' && match) matches.set(entry.match, withPendingAction(match, entry));
  }
  for (const copy of replica.pendingCopies()) {
    const match = matches.get(copy.id);
    if (match) matches.set(copy.id, withState(match, merge(match, copy), Date.parse(copy.updatedAt)));
    else matches.set(copy.id, { ...copy, version: 0, expiresAt: null });
  }
  // Deletions are applied last, so that a pending copy cannot bring a deleted match back.
  for (const { type, match } of outbox) if (type === 'leave') matches.delete(match);
  return matches;
}
