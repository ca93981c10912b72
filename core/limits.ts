const KiB = 1024;

/** The most that one S3 PUT takes. */
export const MAX_OBJECT_BYTES = 5 * KiB ** 3;
export const MAX_LINE_BYTES = 64 * KiB;
/** Reading stops at this many problems. */
export const MAX_PROBLEMS = 20;

/** A board file or results file that is checked or used as a test, and so held in memory. */
export const MAX_CHECKED_BYTES = 16 * KiB ** 2;

/** A board file that is uploaded by link. */
export const MAX_UPLOAD_BYTES = KiB ** 2;
export const MAX_UPLOADS_PER_LINK = 2000;
export const MAX_LINK_DAYS = 3650;

/** A saved game or a profile. */
export const MAX_FILE_BYTES = 16 * KiB;
export const MAX_BODY_BYTES = 64 * KiB;
export const MAX_NAME_LENGTH = 60;
export const MAX_PROFILE_ROWS = 50;
/** The Java program reads counts as 32-bit integers. */
export const MAX_COUNT = 2 ** 31 - 1;
/** Saves for one visitor, and stored profiles likewise. */
export const MAX_STORED = 200;
export const MATCH_IDLE_DAYS = 90;
/** A match has a tally for each device, profile and opponent that it was played with. */
export const MAX_TALLIES = 100;
/** A profile remembers how far it has counted this many of the tallies that it was last given. */
export const MAX_COUNTED_TALLIES = 100;

/** How long the server retries a write that loses to others, before it answers that it is busy. */
export const MAX_RETRY_MS = 5000;
/** How long a page waits for an answer. It is well past that, so that a busy server is not taken for an absent one. */
export const MAX_ANSWER_MS = MAX_RETRY_MS + 10_000;

/** A class of sixty, with room for second tabs. Further watchers poll. */
export const MAX_WATCHERS = 80;
export const MAX_CONNECTIONS_PER_PLAYER = 4;
