/** The code of one of Node's errors, such as `ENOENT`; empty for an error without one. */
export function errorCode(error: unknown): string {
  return (error as { code?: string } | null)?.code ?? '';
}

/** Looks at the message, because LevelDB's errors have no code for a full disk, only the operating system's words. */
export function isDiskFull(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return /no space left|not enough space|quota exceeded|EDQUOT/i.test(error.message) || isDiskFull(error.cause);
}
