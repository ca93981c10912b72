import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type BatchOperation, ClassicLevel } from 'classic-level';
import { isDiskFull } from '../../core/error-code.ts';
import { writeChecksums } from './integrity.ts';

export type LevelDb = ClassicLevel<string, unknown>;
export type Batch = BatchOperation<LevelDb, string, unknown>[];

const SPARE_BYTES = 256 * 1024;
/** Every key in the database sorts between these two. */
const [FIRST_KEY, LAST_KEY] = [' ', '~'];

/** LevelDB, with writes that take effect whole or not at all, and that work again after the disk has been full. */
export class Database {
  readonly #level: LevelDb;
  #lastWrite: Promise<unknown> = Promise.resolve();
  #needsOpening = true;

  constructor(private readonly folder: string) {
    this.#level = new ClassicLevel(folder, { valueEncoding: 'json' });
  }

  async read<T>(work: (level: LevelDb) => Promise<T>): Promise<T> {
    // An empty write opens the database, or waits for the write that is already opening it.
    if (this.#level.status !== 'open') await this.write(async () => {});
    return work(this.#level);
  }

  /** Runs `work` after all earlier writes, stores what it has added to the batch, and waits until the disk has that. */
  write<T>(work: (level: LevelDb, batch: Batch) => Promise<T>): Promise<T> {
    const written = this.#lastWrite.then(async () => {
      if (this.#needsOpening) await this.#open();
      const batch: Batch = [];
      const result = await work(this.#level, batch);
      await this.#level.batch(batch, { sync: true }).catch((error: unknown) => {
        // The failed write may have left half a record in LevelDB's log, and LevelDB would drop all later records at
        // the next start. Reopening the database before the next write starts a new log.
        this.#needsOpening = true;
        throw error;
      });
      return result;
    });
    this.#lastWrite = written.catch(() => {});
    return written;
  }

  /** Rewrites LevelDB's files, which until then still hold the items that were deleted or replaced. */
  async compact(): Promise<void> {
    // LevelDB rewrites a file only if its range of keys overlaps that of a newer file. Deleting the first and the last
    // possible key makes a new file that overlaps all the others.
    await this.write(async (_, batch) => batch.push({ type: 'del', key: FIRST_KEY }, { type: 'del', key: LAST_KEY }));
    await this.read((level) => level.compactRange(FIRST_KEY, LAST_KEY));
  }

  /** Closes the database and writes the checksums of its files. The next read or write opens it again. */
  async close(): Promise<void> {
    await this.#lastWrite;
    await this.#level.close();
    this.#needsOpening = true;
    // On a full disk the earlier checksums stay. They are still right, since the bytes that they cover never change.
    await writeChecksums(this.folder).catch((error: unknown) => {
      if (!isDiskFull(error)) throw error;
    });
  }

  async #open(): Promise<void> {
    if (this.#level.status === 'open') {
      await this.#checkRoomToOpen();
      await this.#level.close();
    }
    await this.#level.open();
    this.#needsOpening = false;
  }

  /**
   * Throws if the disk has no room to reopen the database, which rewrites its log and its manifest. This is checked
   * before closing, so that reads go on working while the disk is full.
   */
  async #checkRoomToOpen(): Promise<void> {
    let bytes = SPARE_BYTES;
    for (const name of await readdir(this.folder)) {
      if (/\.log$|^MANIFEST/.test(name)) bytes += (await stat(join(this.folder, name))).size;
    }
    const trial = join(this.folder, 'trial');
    await writeFile(trial, Buffer.alloc(bytes)).finally(() => rm(trial, { force: true }));
  }
}
