/**
 * The cookie that keeps a visitor's key when Safari empties `localStorage`. Its value is `KEY:DAY`, where DAY is the
 * day on which it was set, counted from 1970.
 */

import type { Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { DAY_SECONDS } from '../../core/time.ts';
import { API_PATH } from '../site.ts';
import { KEY_PATTERN } from '../store/ids.ts';

const NAME = 'visitor';
/**
 * The browser sends the cookie only to the visitor's routes. They use it only to read: every change needs the key in
 * the Authorization header. So another site that makes the browser send the cookie cannot change a visitor's data.
 */
const PATH = `${API_PATH}/visitor`;
/** The longest that browsers keep a cookie. */
const MAX_AGE_DAYS = 400;
/** Safari may cut a cookie's life to seven days when it is set again, so a cookie that has lasted is seldom renewed. */
const RENEW_AFTER_DAYS = 200;

export function readCookie(context: Context): { key: string; setOnDay: number } | null {
  const [key = '', day] = getCookie(context, NAME)?.split(':') ?? [];
  return KEY_PATTERN.test(key) ? { key, setOnDay: Number(day) } : null;
}

export function keepKeyInCookie(context: Context, key: string): void {
  const today = Math.floor(Date.now() / 1000 / DAY_SECONDS);
  const cookie = readCookie(context);
  if (cookie?.key === key && today - cookie.setOnDay < RENEW_AFTER_DAYS) return;
  setCookie(context, NAME, `${key}:${today}`, {
    path: PATH,
    httpOnly: true,
    sameSite: 'Strict',
    secure: context.req.header('x-forwarded-proto') !== 'http',
    maxAge: MAX_AGE_DAYS * DAY_SECONDS,
  });
}

export function removeCookie(context: Context): void {
  deleteCookie(context, NAME, { path: PATH });
}
