/**
 * The site keeps its data in `localStorage` as records, each a JSON value under a name. Most names start with the
 * number of the storage format that defined the record's shape, as in `3.match.ID`. When a shape changes, so does the
 * name, and an older release then cannot misread or overwrite the newer record. `replica.ts` names most of the current
 * records.
 */

/** The storage format that this release writes. */
export const DEVICE_FORMAT = 3;

/**
 * The player's progress in the daily puzzles. It is never sent to the server, and is kept when a recovery link gives
 * the browser another visitor's key.
 */
export const PUZZLE_RECORD = '2.puzzle';

/** These match the names of the old records that `upgrade.ts` converts. */
export const FORMAT_1_RECORDS = /^(desk$|pending\.)/;
export const FORMAT_2_RECORDS = /^2\.(match\.|outbox\.|saves|profiles)/;
