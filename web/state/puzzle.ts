/** Today's date, and the player's progress in the daily puzzles. The progress is never sent to the server. */
import { signal } from '@preact/signals';
import { dayNumber, localDate, NO_PROGRESS, type Progress } from '../../core/puzzle/calendar.ts';
import { onWake } from '../lib/time.ts';
import { session } from './browser.ts';
import { PUZZLE_RECORD } from './record-names.ts';

export const today = signal(localDate(new Date()));

function updateToday(): void {
  today.value = localDate(new Date());
}
onWake(updateToday);
addEventListener('hashchange', updateToday);
setInterval(updateToday, 10_000);

const stored = session.replica.storage.value<Progress>(
  PUZZLE_RECORD,
  ({ days, streak, previousStreak, longest }) =>
    Object.values(days).every(({ misses }) => misses >= 0) &&
    longest >= 0 &&
    [streak, previousStreak ?? null].every((each) => each === null || (each.days > 0 && dayNumber(each.date) > 0)),
);

export function puzzleProgress(): Progress {
  return stored.value ?? NO_PROGRESS;
}

export function changeProgress(change: (progress: Progress) => Progress): void {
  stored.set(change(puzzleProgress()));
}
