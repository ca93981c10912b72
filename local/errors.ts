/** The system cannot start. The message is written for the person who ran the command. */
export class StartError extends Error {}

/** Another process holds the data folder's lock. */
export class FolderInUse extends StartError {}

/** The bucket and the database refuse a write with this HTTP status while the disk is full. */
export const DISK_FULL_STATUS = 507;
export const DISK_FULL = 'The disk that holds the data folder is full.';
