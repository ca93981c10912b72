import { createHash, randomUUID } from 'node:crypto';
import {
  closeSync,
  createWriteStream,
  existsSync,
  fstatSync,
  openSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
} from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { errorCode } from '../../core/error-code.ts';
import { isBoardFile } from '../../functions/judge/names.ts';
import type { DataPaths } from '../data-folder.ts';
import { flushFolder, makeFolder, makePrivateFolder } from '../folders.ts';
import { S3Error } from './errors.ts';
import { fileAndFolderClash, pathOf, pathToWrite } from './keys.ts';
import { fileStateOf, type ObjectHeaders, type ObjectRecord, ObjectRecords, stampOf } from './records.ts';

export interface BucketFile {
  key: string;
  stats: Stats;
}

export type ObjectInfo = ObjectRecord & { size: number };

/** An upload that has been received whole into the scratch folder, and is not an object yet. */
export interface StagedFile {
  path: string;
  etag: string;
  size: number;
}

/**
 * Keeps objects as plain files. An object appears whole or not at all, and replacing it does not disturb a download.
 */
export class FolderStore {
  readonly root: string;
  readonly records: ObjectRecords;
  /** Called for every new object. */
  onCreated: (object: ObjectInfo) => void = () => {};
  /** Called, at every scan, for a file whose name is not UTF-8 and so cannot be a key. */
  onBadName: (name: string) => void = () => {};
  readonly #scratch: string;
  #lastTime = 0;

  constructor({ bucket, records, scratch }: Pick<DataPaths, 'bucket' | 'records' | 'scratch'>) {
    this.root = bucket;
    this.#scratch = scratch;
    this.records = new ObjectRecords(records);
    rmSync(scratch, { recursive: true, force: true });
    makePrivateFolder(scratch);
    makePrivateFolder(bucket, { mayBeShared: true });
  }

  async stage(body: AsyncIterable<Uint8Array>): Promise<StagedFile> {
    const path = join(this.#scratch, randomUUID());
    const md5 = createHash('md5');
    async function* hashed(): AsyncGenerator<Uint8Array> {
      for await (const chunk of body) {
        md5.update(chunk);
        yield chunk;
      }
    }
    try {
      await pipeline(hashed, createWriteStream(path, { highWaterMark: 1024 * 1024, flush: true }));
    } catch (error) {
      rmSync(path, { force: true });
      throw error;
    }
    return { path, etag: md5.digest('hex'), size: statSync(path).size };
  }

  /**
   * Makes a staged file the object at `key`. This is synchronous, so that no request sees the file without its record.
   * After a crash between the two, the file is taken for one that was copied in, and is judged all the same.
   */
  commit(key: string, { path, etag }: StagedFile, { contentType, metadata }: ObjectHeaders): ObjectInfo {
    try {
      const target = pathToWrite(this.root, key);
      makeFolder(dirname(target));
      const file = { key, stats: moveIntoPlace(path, target) };
      flushFolder(dirname(target));
      // No two uploads get the same time, so that it is always clear which is the newest.
      this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
      const uploadedAt = new Date(this.#lastTime).toISOString();
      return this.#announce(file, { ...defaultRecord(file), contentType, metadata, etag, uploadedAt });
    } catch (error) {
      throw ['EEXIST', 'ENOTDIR', 'EISDIR'].includes(errorCode(error)) ? fileAndFolderClash() : error;
    }
  }

  isUnchanged({ key, stats }: BucketFile): boolean {
    const latest = statSync(join(this.root, key), { throwIfNoEntry: false });
    return latest !== undefined && stampOf(latest) === stampOf(stats);
  }

  /**
   * Treats a file that was copied into the folder as an upload, unless it has changed again since the scan. As on S3,
   * the same content copied in again is a new upload, even with its old date. A change of permissions alone is not.
   */
  adoptCopied(file: BucketFile, md5: string | null, arrivedAt: number): void {
    const state = fileStateOf(file.stats);
    const known = this.records.get(file.key);
    if (!this.isUnchanged(file) || known?.stamp === state.stamp) return;
    const isSameFile = known?.etag === md5 && known.identity === state.identity;
    const hasNewPermissions = known?.permissions !== undefined && known.permissions !== state.permissions;
    if (isSameFile && hasNewPermissions) {
      this.records.set({ ...known, ...state });
    } else {
      const uploadedAt = new Date(arrivedAt).toISOString();
      this.#announce(file, { ...defaultRecord(file), ...(md5 && { etag: md5 }), uploadedAt });
    }
  }

  #announce({ stats }: BucketFile, record: ObjectRecord): ObjectInfo {
    this.records.set(record);
    const object = { ...record, size: stats.size };
    this.onCreated(object);
    return object;
  }

  markHandled({ key, stamp, uploadedAt }: ObjectRecord): void {
    const record = this.records.get(key);
    if (record?.stamp !== stamp || record.uploadedAt !== uploadedAt) return;
    // The judge passes over a board file that has been moved away. Without a record, it is a new upload if it returns.
    if (isBoardFile(key) && !existsSync(join(this.root, key))) this.records.delete(key);
    else this.records.set({ ...record, isHandled: true });
  }

  /** Opens an object for reading, or throws `NoSuchKey`. The caller closes `fd`. */
  open(key: string): ObjectInfo & { fd: number } {
    const missing = new S3Error('NoSuchKey', 'There is no object with that key.');
    try {
      const path = pathOf(this.root, key);
      if (!statSync(path).isFile()) throw missing;
      const fd = openSync(path, 'r');
      return { ...this.describe({ key, stats: fstatSync(fd) }), fd };
    } catch (error) {
      throw ['ENOENT', 'ENOTDIR', 'InvalidArgument'].includes(errorCode(error)) ? missing : error;
    }
  }

  /** Throws `NoSuchKey` as `open` does. */
  head(key: string): ObjectInfo {
    const { fd, ...object } = this.open(key);
    closeSync(fd);
    return object;
  }

  has(key: string): boolean {
    try {
      this.head(key);
      return true;
    } catch (error) {
      if (errorCode(error) === 'NoSuchKey') return false;
      throw error;
    }
  }

  describe(file: BucketFile): ObjectInfo {
    const { key, stats } = file;
    const { stamp, identity } = fileStateOf(stats);
    const record = this.records.get(key);
    if (record?.stamp === stamp) return { ...record, size: stats.size };
    // Results keep their metadata when their folder is renamed, or the judge would take them for someone's own.
    const moved = isBoardFile(key) ? undefined : this.records.withIdentity(identity);
    return { ...(moved ?? defaultRecord(file)), key, size: stats.size };
  }

  makeFolder(key: string): void {
    makeFolder(pathOf(this.root, key));
  }

  delete(key: string): void {
    if (!this.has(key)) return;
    const path = pathOf(this.root, key);
    rmSync(path);
    flushFolder(dirname(path));
    this.records.delete(key);
    try {
      for (let folder = dirname(path); folder !== this.root; folder = dirname(folder)) rmdirSync(folder);
    } catch {
      // The first folder that is not empty stays, with those above it.
    }
  }

  /**
   * Lists every file whose key starts with `prefix`, in no order and without symbolic links. `onFolder` is called for
   * each folder before it is read.
   */
  files(prefix = '', onFolder: (path: string) => void = () => {}): Promise<BucketFile[]> {
    const filesIn = async (path: string, folderKey: string): Promise<BucketFile[]> => {
      onFolder(path);
      const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
      const found = entries.map(async (entry): Promise<BucketFile[]> => {
        const key = folderKey + entry.name;
        if (entry.isDirectory()) {
          const mayHoldMatches = key.startsWith(prefix) || prefix.startsWith(`${key}/`);
          return mayHoldMatches ? filesIn(join(path, entry.name), `${key}/`) : [];
        }
        if (!key.startsWith(prefix)) return [];
        const stats = await lstat(join(path, entry.name)).catch(() => null);
        // Node puts U+FFFD in place of bytes that are not UTF-8, and then cannot find the file under that name.
        if (!stats && key.includes('\ufffd')) this.onBadName(key);
        return stats?.isFile() ? [{ key, stats }] : [];
      });
      return (await Promise.all(found)).flat();
    };
    return filesIn(this.root, '');
  }
}

/**
 * Moves a file into the bucket's folder, and returns the state in which the server left it. Another program may edit,
 * replace or move the file the moment it appears. Then this returns the state from before the move, so that the other
 * program's change is not recorded as part of the upload.
 */
function moveIntoPlace(from: string, to: string): Stats {
  const before = statSync(from);
  renameSync(from, to);
  const after = statSync(to, { throwIfNoEntry: false });
  return after?.mtimeMs === before.mtimeMs ? after : before;
}

/**
 * Makes up a record for a file that has none. Its ETag ends in `-1`, like that of a multipart upload, which tells
 * clients that it is not the MD5 of the content.
 */
function defaultRecord({ key, stats }: BucketFile): ObjectRecord {
  return {
    key,
    ...fileStateOf(stats),
    etag: `${createHash('md5').update(stampOf(stats)).digest('hex')}-1`,
    uploadedAt: stats.ctime.toISOString(),
    contentType: 'application/octet-stream',
    metadata: {},
    isHandled: false,
  };
}
