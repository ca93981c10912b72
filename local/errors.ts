/** The system cannot start. The message is written for the person who ran the command. */
export class StartError extends Error {}

/** Another process holds the data folder's lock. */
export class FolderInUse extends StartError {}

/** The bucket and the database refuse a write with this HTTP status while the disk is full. */
export const DISK_FULL_STATUS = 507;
export const DISK_FULL = 'The disk that holds the data folder is full.';

/** Looks at the message, because LevelDB's errors have no code for a full disk, only the operating system's words. */
export function isDiskFull(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return /no space left|not enough space|quota exceeded|EDQUOT/i.test(error.message) || isDiskFull(error.cause);
}
