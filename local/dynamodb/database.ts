import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type BatchOperation, ClassicLevel } from 'classic-level';
import { isDiskFull } from '../errors.ts';
import { writeChecksums } from './integrity.ts';

export type LevelDb = ClassicLevel<string, unknown>;
export type Batch = BatchOperation<LevelDb, string, unknown>[];

const SPARE_BYTES = 256 * 1024;
/** Every key in use lies between these. */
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
    // A write opens the database, or waits for the one that is opening it.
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
        // Half a record may be left in LevelDB's log, and whatever followed it there would be dropped at the next start.
        this.#needsOpening = true;
        throw error;
      });
      return result;
    });
    this.#lastWrite = written.catch(() => {});
    return written;
  }

  /** Rewrites the files. Until then, what was deleted or replaced is still in them. */
  async compact(): Promise<void> {
    // LevelDB rewrites only the files whose range of keys meets a newer file's. These two writes make one that meets all.
    await this.write(async (_, batch) => batch.push({ type: 'del', key: FIRST_KEY }, { type: 'del', key: LAST_KEY }));
    await this.read((level) => level.compactRange(FIRST_KEY, LAST_KEY));
  }

  /** A later call opens it again. */
  async close(): Promise<void> {
    await this.#lastWrite;
    await this.#level.close();
    this.#needsOpening = true;
    // On a full disk the earlier checksums stay, and they still hold.
    await writeChecksums(this.folder).catch((error: unknown) => isDiskFull(error) || Promise.reject(error));
  }

  /** Opening starts a new log. */
  async #open(): Promise<void> {
    if (this.#level.status === 'open') {
      await this.#checkRoomToOpen();
      await this.#level.close();
    }
    await this.#level.open();
    this.#needsOpening = false;
  }

  /** Opening rewrites the log and the manifest. Until they would fit, the database stays open so that it can be read. */
  async #checkRoomToOpen(): Promise<void> {
    let bytes = SPARE_BYTES;
    for (const name of await readdir(this.folder)) {
      if (/\.log$|^MANIFEST/.test(name)) bytes += (await stat(join(this.folder, name))).size;
    }
    const trial = join(this.folder, 'trial');
    await writeFile(trial, Buffer.alloc(bytes)).finally(() => rm(trial, { force: true }));
  }
}
