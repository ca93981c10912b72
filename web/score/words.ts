/** How a match is put into words. */
import { COMPUTER_SEAT, namesOf, seatOf } from '../../core/match/match.ts';
import { otherSeat, PLAYER_NAMES, type Profile, SEATS, type Seat } from '../../core/profile.ts';
import { positionOf } from '../../core/rules/game.ts';
import { type Side, sideName } from '../../core/rules/types.ts';
import { counted } from '../../core/words.ts';
import type { MatchView } from '../state/types.ts';

/**
 * The visitor's seat against the computer or online. It is null for a watcher, and when two people share the screen.
 */
export function ownSeat({ computer, online, you }: MatchView): Seat | null {
  return computer || online ? you : null;
}

/** Gives a match the players' names from its saved profile, if it has one. */
export function withNamesOf(match: MatchView, stored: Profile | undefined): MatchView {
  if (!stored) return match;
  const [one, two] = match.profile;
  return {
    ...match,
    profile: [
      { ...one, name: stored[0].name },
      { ...two, name: stored[1].name },
    ],
  };
}

/** A player who has given no name goes by their side. */
function playerOn(match: MatchView, side: Side): string {
  const seat = seatOf(match, side);
  if (match.computer && seat === COMPUTER_SEAT) return 'The computer';
  const { name } = match.profile[seat];
  return name === PLAYER_NAMES[seat] ? sideName(side) : `${name} (${sideName(side)})`;
}

/** Whose turn it is, or how the game ended. */
export function headlineOf(match: MatchView): string {
  const { result } = match;
  if (result === 'tie') return 'It’s a tie';
  const side = result ?? positionOf(match.game).next;
  const isOwn = seatOf(match, side) === ownSeat(match);
  if (result) return isOwn ? 'You win!' : `${playerOn(match, side)} wins${ownSeat(match) === null ? '!' : ''}`;
  if (isOwn) return `Your turn (${sideName(side)})`;
  return match.computer ? 'The computer is thinking…' : `${playerOn(match, side)} to move`;
}

/** Who has left or resigned, which the board does not show. */
export function departureOf(match: MatchView): string | null {
  const left = SEATS.find((seat) => match.seats[seat] === 'left');
  const seat = left ?? match.online?.resigned ?? null;
  if (seat === null) return null;
  const who = seat === match.you ? 'You' : playerOn(match, match.sides[seat]);
  return `${who} ${left === undefined ? 'resigned' : 'left the match'}`;
}

/** A friend is waiting for the visitor to move, or to answer an offer of a rematch. */
export function waitsForYou({ online, you, seats, sides, turn }: MatchView): boolean {
  if (!online || you === null || seats[otherSeat(you)] !== 'taken') return false;
  return turn === sides[you] || online.rematch === otherSeat(you);
}

/** A match's state in a few words, for a list of matches. */
export function describeProgress(match: MatchView): string {
  const { result, turn, online } = match;
  if (match.seats.includes('free')) return 'Waiting for a friend';
  if (waitsForYou(match)) return turn ? 'Your turn' : 'Rematch offered';
  if (turn) return online ? 'Their turn' : 'Under way';
  if (online && online.rematch !== null) return 'You offered a rematch';
  if (!result || result === 'tie') return 'A tie';
  const own = ownSeat(match);
  const outcome =
    own === null ? `${playerOn(match, result)} won` : result === match.sides[own] ? 'You won' : 'You lost';
  return [outcome, departureOf(match)].filter(Boolean).join(' · ');
}

export function modeOf({ online, computer }: MatchView): string {
  return online ? 'By link' : computer ? 'Against the computer' : 'Two players';
}

export function describeOwnScore(match: MatchView): string {
  const [one, two] = match.profile;
  const [first, second] = namesOf(match).map((name, seat) => {
    if (!match.online || name !== PLAYER_NAMES[seat]) return name;
    return seat === match.you ? 'You' : 'Friend';
  });
  return `${first} ${one.wins} – ${two.wins} ${second}${one.ties > 0 ? `, ${counted(one.ties, 'tie')}` : ''}`;
}
