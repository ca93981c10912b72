/** A conditional write was rejected because another request wrote first. The caller should read again, and retry. */
export class WriteConflict extends Error {}

/** For `.catch`, after a write that is no longer needed if another request wrote first. */
export function ignoreConflict(error: unknown): void {
  if (!(error instanceof WriteConflict)) throw error;
}
