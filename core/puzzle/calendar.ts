/** Dates as `2027-01-31`, and the streak of days on which the puzzle was solved. A page can load this without the solver. */

import { Refusal } from '../errors.ts';
import { DAY_MS } from '../time.ts';
import { quoted } from '../words.ts';

const FIRST_DAY = Date.parse('0000-01-01');

/** The date on the player's own calendar. */
export function localDate(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Numbers the days, so that the next date always has the next number, whatever the time zone or daylight saving. */
export function dayNumber(date: string): number {
  const time = Date.parse(date);
  // `Date.parse` takes 31 February for a day in March. Turning the time back into text catches that.
  if (Number.isNaN(time) || new Date(time).toISOString().slice(0, 10) !== date) {
    throw new Refusal('unreadable', `${quoted(String(date))} is not a date such as 2027-01-31.`);
  }
  return (time - FIRST_DAY) / DAY_MS;
}

/** Days in a row on which the puzzle was solved. `date` is the last of them. */
export interface Streak {
  date: string;
  days: number;
}

export interface Progress {
  /** For each of the last few dates that were tried: the number of wrong moves, and whether the puzzle was solved. */
  days: Record<string, { misses: number; isSolved: boolean }>;
  /** The latest streak, which may have ended. */
  streak: Streak | null;
  /** The streak before it. If one day lies between the two, and that day's puzzle is solved late, they are joined. */
  previousStreak?: Streak | null;
  longest: number;
}

export const NO_PROGRESS: Progress = { days: {}, streak: null, longest: 0 };

/** A streak lasts until a whole day has gone by without a solved puzzle. */
export function streakOn({ streak }: Progress, date: string): number {
  return streak && dayNumber(date) - dayNumber(streak.date) <= 1 ? streak.days : 0;
}
