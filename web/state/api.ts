/** The typed client of the API. It sorts failures into two kinds: those worth retrying, and the server's refusals. */
import { type ClientResponse, hc } from 'hono/client';
import type { Routes } from '../../functions/api/app.ts';
import type { ErrorBody } from '../../functions/api/schemas.ts';
import { API_PATH } from '../../functions/site.ts';

export type Api = ReturnType<typeof hc<Routes>>;
export type Transport = typeof fetch;

const CAUSES = {
  offline: 'You are offline, or the server cannot be reached.',
  // The gateway answers 429 both under load and when the site has reached its spending cap, so this text covers both.
  busy: 'The server is busy, or closed for now to keep within its budget.',
  slow: 'The server is slow to answer, or the connection is poor.',
  fault: 'The server has a fault. It is not your connection.',
  blocked: 'A filter or a sign-in page on your network answers in place of the server.',
};

/** A transient failure: the request should be retried later. The message is written for the player. */
export class RetryableError extends Error {
  constructor(
    readonly kind: keyof typeof CAUSES,
    message = CAUSES[kind],
  ) {
    super(message);
  }
}

/** The API has rejected the request, and would reject a retry too. */
export class RequestRefused extends Error {
  constructor(
    readonly code: ErrorBody['code'],
    message: string,
  ) {
    super(message);
  }
}

export function isRefusal(error: unknown, ...codes: ErrorBody['code'][]): boolean {
  return error instanceof RequestRefused && codes.includes(error.code);
}

export function isOffline(error: unknown): boolean {
  return error instanceof RetryableError && error.kind === 'offline';
}

export function apiFor(transport: Transport, key: string): Api {
  // `if-not-deleted` makes the server refuse to store anything once the visitor has deleted all their data.
  const headers = { authorization: `Bearer ${key}`, 'if-not-deleted': 'true' };
  return hc<Routes>(API_PATH, { fetch: transport, headers });
}

export type ApiAnswer = ClientResponse<unknown, number, string>;
export type Success<Answer> =
  Answer extends ClientResponse<infer Body, number, string> ? Exclude<Body, ErrorBody> : never;

/** Returns the body of a successful answer. Otherwise throws a `RequestRefused` or a `RetryableError`. */
export async function bodyOf<Answer extends ApiAnswer>(request: Promise<Answer>): Promise<Success<Answer>> {
  const answer = await request.catch((error: Error) => {
    throw new RetryableError(error.name === 'TimeoutError' ? 'slow' : 'offline');
  });
  const { status } = answer;
  const body = status === 204 ? {} : await answer.json().catch(() => null);
  if (answer.ok && body) return body as Success<Answer>;
  const { code, message = '' } = (body ?? {}) as Partial<ErrorBody>;
  if (code === 'unavailable') throw new RetryableError('busy', message);
  if (status === 429 || status === 503) throw new RetryableError('busy');
  if (status >= 500) throw new RetryableError('fault');
  // The API's own refusals always have a code. An answer without one came from something in between, such as a web
  // filter.
  throw code ? new RequestRefused(code, message) : new RetryableError('blocked');
}
