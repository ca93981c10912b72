/** The visitor's matches, for the pages that list them. */
import { useLayoutEffect } from 'preact/hooks';
import { session } from '../state/browser.ts';
import type { MatchView } from '../state/types.ts';
import { waitsForYou } from './words.ts';

const POLL_MS = 10_000;
/** After this many ticks, which is two minutes, only every third tick polls. */
const MAX_QUICK_POLLS = 12;
/** Polling stops after a quarter of an hour, so that a forgotten tab costs nothing. */
const MAX_POLLS = 90;
/** For this long after a game, the friend may well offer a rematch. */
const REMATCH_MS = 3_600_000;

function expectsFriend(match: MatchView): boolean {
  const { online, turn, seats, updatedAt } = match;
  if (!online || seats.includes('left') || waitsForYou(match)) return false;
  return turn !== null || online.rematch !== null || Date.now() - Date.parse(updatedAt) < REMATCH_MS;
}

/** Reads the lists when a page of them opens, and again now and then while a friend may be about to act. */
export function useFreshMatches(): void {
  useLayoutEffect(() => {
    void session.sync.refresh();
    let polls = 0;
    const timer = setInterval(() => {
      if (document.hidden || !session.matches.value.some(expectsFriend) || ++polls > MAX_POLLS) return;
      if (polls <= MAX_QUICK_POLLS || polls % 3 === 0) void session.sync.refresh();
    }, POLL_MS);
    return () => clearInterval(timer);
  }, []);
}

/** The visitor's matches, with those in which a friend is waiting first. */
export function listedMatches(): MatchView[] {
  return session.matches.value.toSorted((a, b) => Number(waitsForYou(b)) - Number(waitsForYou(a)));
}
