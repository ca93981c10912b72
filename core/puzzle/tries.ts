/** Counts a player's tries at the daily puzzle. The main page does not need this, so it is apart from `calendar.ts`. */
import { dayNumber, type Progress, type Streak, streakOn } from './calendar.ts';

/** More than one date is kept, because yesterday's puzzle may still be open, and a traveller's calendar can go back. */
const DATES_KEPT = 3;

type Streaks = { streak: Streak; previousStreak?: Streak | null };

function streaksAfterSolving({ streak, previousStreak = null }: Progress, date: string): Streaks {
  if (!streak) return { streak: { date, days: 1 } };
  const daysSince = dayNumber(date) - dayNumber(streak.date);
  if (daysSince === 1) return { streak: { date, days: streak.days + 1 }, previousStreak };
  if (daysSince !== 0 && daysSince !== -1) return { streak: { date, days: 1 }, previousStreak: streak };

  const isInStreak = -daysSince < streak.days;
  if (isInStreak) return { streak, previousStreak };
  // Yesterday's puzzle was solved after today's. It joins today to the streak that ended the day before yesterday.
  const isAdjacent = previousStreak !== null && dayNumber(date) - dayNumber(previousStreak.date) === 1;
  const daysBefore = isAdjacent ? previousStreak.days : 0;
  return { streak: { date: streak.date, days: daysBefore + 1 + streak.days }, previousStreak: null };
}

/** Returns the progress after a try. Once a date is solved, further tries change nothing. */
export function withTry(progress: Progress, date: string, isSolved: boolean): Progress {
  const earlier = progress.days[date] ?? { misses: 0, isSolved: false };
  if (earlier.isSolved) return progress;
  const others = Object.entries(progress.days).filter(([other]) => other !== date);
  const tries = { misses: earlier.misses + (isSolved ? 0 : 1), isSolved };
  const days = Object.fromEntries([...others.slice(1 - DATES_KEPT), [date, tries]]);
  if (!isSolved) return { ...progress, days };
  const streaks = streaksAfterSolving(progress, date);
  return { days, ...streaks, longest: Math.max(progress.longest, streaks.streak.days) };
}

/** A line for the player to share. It says how the puzzle went, and gives away nothing about the position. */
export function shareLine(progress: Progress, date: string): string {
  const tries = (progress.days[date]?.misses ?? 0) + 1;
  const marks = `${'🟥'.repeat(Math.min(tries - 1, 9))}🟩`;
  const streak = streakOn(progress, date);
  const how = tries === 1 ? 'at the first try' : `in ${tries} tries`;
  return `Game Suite puzzle ${date} ${marks} Solved ${how}${streak > 1 ? `, ${streak} days in a row` : ''}.`;
}
