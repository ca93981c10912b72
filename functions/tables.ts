/** The key schemas. The stacks and the local system both make their tables from these. All keys are strings. */

export interface KeySchema {
  partitionKey: string;
  sortKey?: string;
}

export interface TableSchema extends KeySchema {
  /** Global indexes by name. They hold whole items. */
  indexes: Record<string, KeySchema>;
  /** The attribute with an item's end of life, in seconds since 1970. */
  timeToLive?: string;
}

/**
 * Every item is written with this number as its `format`. A store upgrades an item of an earlier format as it reads it.
 */
export const FORMAT = 3;

/** This table has an item for each folder of the bucket, which names the newest upload in it. */
export const FOLDERS_TABLE: TableSchema = { partitionKey: 'folder', indexes: {} };

/** These indexes find a visitor's matches. There is one for each of a match's two seats. */
export const SEAT_INDEXES = [
  { name: 'bySeat0', key: 'seat0' },
  { name: 'bySeat1', key: 'seat1' },
] as const;

/**
 * | pk             | sk                            | item                                                      |
 * | -------------- | ----------------------------- | --------------------------------------------------------- |
 * | `match#ID`     | `match`                       | a match                                                   |
 * | `match#ID`     | `connection#ID`               | a WebSocket that follows it                               |
 * | `visitor#HASH` | `save@ID`, `profile@ID`       | a save, a stored profile                                  |
 * | `visitor#HASH` | `save#NAME`, `profile#NAME`   | the same, first stored in format 1                        |
 * | `visitor#HASH` | `save!names`, `profile!names` | the names of the items that were last written in format 2 |
 * | `visitor#HASH` | `match#ID`                    | a note of a match that is too new for the indexes         |
 * | `visitor#HASH` | `deleted`                     | a note that the visitor has deleted everything            |
 */
export const GAMES_TABLE: TableSchema = {
  partitionKey: 'pk',
  sortKey: 'sk',
  indexes: Object.fromEntries(SEAT_INDEXES.map(({ name, key }) => [name, { partitionKey: key, sortKey: 'recency' }])),
  timeToLive: 'expires',
};
