/** Identifies the visitor who makes a request, by the secret key in its Authorization header. */
import type { Context, MiddlewareHandler } from 'hono';
import { KEY_PATTERN, type Visitor, visitorOf } from '../store/ids.ts';
import type { Visitors } from '../store/visitors.ts';
import { ApiError } from './errors.ts';

/** Returns an empty string if the request has no bearer token. */
export function bearerToken({ req }: Context): string {
  return /^Bearer +(.*)$/i.exec(req.header('authorization') ?? '')?.[1] ?? '';
}

/** Refuses a request that has no valid key. */
export function callersKey(context: Context): string {
  const key = bearerToken(context);
  if (KEY_PATTERN.test(key)) return key;
  throw new ApiError(
    'unauthorized',
    'Send "Authorization: Bearer KEY", where KEY is a random secret of 22 to 256 characters.',
  );
}

/** Refuses a request that has no valid key. */
export function caller(context: Context): Visitor {
  return visitorOf(callersKey(context));
}

export function callerIfAny(context: Context): Visitor | null {
  const key = bearerToken(context);
  return KEY_PATTERN.test(key) ? visitorOf(key) : null;
}

/**
 * Refuses to store anything for a visitor who has deleted all their data, if the request has the header
 * `if-not-deleted`. The site sends that header, so that a device which was offline during the deletion does not bring
 * the data back.
 */
export function refuseDeletedKeys(visitors: Visitors): MiddlewareHandler {
  return async (c, next) => {
    const storesData = c.req.method === 'POST' || c.req.method === 'PUT';
    if (storesData && c.req.header('if-not-deleted') && (await visitors.isDeleted(caller(c))))
      throw new ApiError('deleted', 'Everything under this key has been deleted.');
    await next();
  };
}
