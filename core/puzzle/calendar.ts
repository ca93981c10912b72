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

export interface Progress {
  /** For each of the last few dates that were tried: the number of wrong moves, and whether the puzzle was solved. */
  days: Record<string, { misses: number; isSolved: boolean }>;
  /** The last date that was solved, and how many days in a row had been by then. */
  streak: { date: string; days: number } | null;
  longest: number;
}

export const NO_PROGRESS: Progress = { days: {}, streak: null, longest: 0 };
/** More than one date is kept, because a traveller's calendar can go back a day. */
const DATES_KEPT = 3;

/** Returns the progress after a try. Once a date is solved, further tries change nothing. */
export function withTry(progress: Progress, date: string, isSolved: boolean): Progress {
  const earlier = progress.days[date] ?? { misses: 0, isSolved: false };
  if (earlier.isSolved) return progress;
  const others = Object.entries(progress.days).filter(([other]) => other !== date);
  const today = { misses: earlier.misses + (isSolved ? 0 : 1), isSolved };
  const days = Object.fromEntries([...others.slice(1 - DATES_KEPT), [date, today]]);
  const since = progress.streak ? dayNumber(date) - dayNumber(progress.streak.date) : Number.POSITIVE_INFINITY;
  // A traveller may solve yesterday's puzzle after today's. That neither extends the streak nor ends it.
  const isInStreak = since === 0 || since === -1;
  if (!isSolved || isInStreak) return { ...progress, days };
  const streak = { date, days: since === 1 ? (progress.streak?.days ?? 0) + 1 : 1 };
  return { days, streak, longest: Math.max(progress.longest, streak.days) };
}

/** A streak lasts until a whole day has gone by without a solved puzzle. */
export function streakOn({ streak }: Progress, date: string): number {
  return streak && dayNumber(date) - dayNumber(streak.date) <= 1 ? streak.days : 0;
}

/** A line for the player to share. It says how the puzzle went, and gives away nothing about the position. */
export function shareLine(progress: Progress, date: string): string {
  const tries = (progress.days[date]?.misses ?? 0) + 1;
  const marks = `${'🟥'.repeat(Math.min(tries - 1, 9))}🟩`;
  const streak = streakOn(progress, date);
  const how = tries === 1 ? 'at the first try' : `in ${tries} tries`;
  return `Game Suite puzzle ${date} ${marks} Solved ${how}${streak > 1 ? `, ${streak} days in a row` : ''}.`;
}
