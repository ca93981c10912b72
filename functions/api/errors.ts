import { HTTPException } from 'hono/http-exception';
import { Refusal } from '../../core/errors.ts';

const STATUSES = {
  malformed: 400,
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  stale: 409,
  exists: 409,
  'seats-taken': 409,
  deleted: 410,
  'too-large': 413,
  invalid: 422,
  unreadable: 422,
  impossible: 422,
  illegal: 422,
  'too-many': 422,
  internal: 500,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUSES;
export const ERROR_CODES = Object.keys(STATUSES) as [ErrorCode, ...ErrorCode[]];

/** A failure that the API reports to its client. The message is fit to show to a person. */
export class ApiError extends Error {
  readonly status: (typeof STATUSES)[ErrorCode];

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
    this.status = STATUSES[code];
  }
}

export function busy(): ApiError {
  return new ApiError('unavailable', 'The server is busy. Try again in a moment.');
}

/** The one place where a failure becomes an answer. The client never sees an unexpected error's text. */
export function toApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof Refusal) return new ApiError(error.code, error.message);
  if (error instanceof HTTPException && error.status === 400) return new ApiError('malformed', 'The body is not JSON.');
  // Only the AWS SDK's errors have `$metadata`. It has already retried them.
  if (error instanceof Error && '$metadata' in error) return busy();
  return new ApiError('internal', 'Something went wrong on the server. Try again.');
}
