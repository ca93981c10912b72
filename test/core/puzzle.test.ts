import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { localDate, NO_PROGRESS, streakOn } from '../../core/puzzle/calendar.ts';
import { dailyPuzzle } from '../../core/puzzle/daily.ts';
import { shareLine, withTry } from '../../core/puzzle/tries.ts';

const dateAfter = (days) => new Date(Date.UTC(2027, 0, 1 + days)).toISOString().slice(0, 10);
const solved = (...days) => days.reduce((progress, day) => withTry(progress, dateAfter(day), true), NO_PROGRESS);

test.each(['2027-02-29', '2027-1-31', '31.01.2027', '2027-01-31T00:00Z', '', undefined])('%s is no date', (date) => {
  expect(() => dailyPuzzle(date)).toThrow(/is not a date such as 2027-01-31/);
});

test("today is the player's own", () => {
  const dateIn = (zone) => vi.stubEnv('TZ', zone) && localDate(new Date('2027-03-14T10:30:00Z'));
  expect(['Pacific/Kiritimati', 'UTC', 'Pacific/Pago_Pago'].map(dateIn)).toEqual([
    '2027-03-15',
    '2027-03-14',
    '2027-03-13',
  ]);
  vi.unstubAllEnvs();
});

test('a streak grows day by day, survives a calendar that goes back, and ends after a day without', () => {
  expect([2, 3, 4].map((day) => streakOn(solved(0, 1, 1, 2), dateAfter(day)))).toEqual([3, 3, 0]);
  expect(streakOn(solved(0, 1, 2, 1, 3), dateAfter(3))).toBe(4);
  expect(solved(0, 1, 2, 4)).toMatchObject({ streak: { days: 1 }, longest: 3 });
});

test('the line to share counts the tries until it was solved', () => {
  const tries = [false, false, true, false].reduce(
    (progress, isSolved) => withTry(progress, '2027-01-31', isSolved),
    NO_PROGRESS,
  );
  expect(shareLine(tries, '2027-01-31')).toBe('Game Suite puzzle 2027-01-31 🟥🟥🟩 Solved in 3 tries.');
});

test('a streak is the same if any day is solved just after the next one', () => {
  fc.assert(
    fc.property(fc.array(fc.boolean(), { minLength: 2, maxLength: 12 }), fc.nat(), (isSolved, swap) => {
      const inOrder = isSolved.map((_, day) => day);
      const at = swap % (inOrder.length - 1);
      const [expected, swapped] = [inOrder, inOrder.with(at, at + 1).with(at + 1, at)].map((days) => {
        const { streak, longest } = solved(...days.filter((day) => isSolved[day]));
        return { streak, longest };
      });
      expect(swapped).toEqual(expected);
    }),
  );
});
