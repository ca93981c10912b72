import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, type Stats, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flushFolder, makePrivateFolder } from '../folders.ts';

/** Formats 1 and 2 differ only in `permissions`, which is optional. */
const RECORD_FORMAT = 2;

export interface ObjectHeaders {
  contentType: string;
  metadata: Record<string, string>;
}

/** The state of a file when its record was written. A file whose state differs was changed by another program. */
export interface FileState {
  /** The file's size and ctime, which changes with anything that is done to the file. */
  stamp: string;
  /** The file's inode and mtime, which stay the same when it is only renamed, moved or given other permissions. */
  identity: string;
  /** The file's mode, owner and group. Records of format 1 lack them. */
  permissions?: string;
}

/** What S3 would know about an object, and a plain file cannot hold. */
export interface ObjectRecord extends ObjectHeaders, FileState {
  key: string;
  etag: string;
  /** The time of the upload, in ISO 8601. */
  uploadedAt: string;
  /** The judge has dealt with this upload. */
  isHandled: boolean;
}

export function stampOf({ size, ctimeMs }: Stats): string {
  return `${size} ${ctimeMs}`;
}

export function fileStateOf(stats: Stats): Required<FileState> {
  const { ino, mtimeMs, mode, uid, gid } = stats;
  return { stamp: stampOf(stats), identity: `${ino} ${mtimeMs}`, permissions: `${mode} ${uid} ${gid}` };
}

/** Keeps each object's record as a small JSON file outside the bucket's folder, and all of them in memory too. */
export class ObjectRecords {
  readonly #byKey = new Map<string, ObjectRecord>();
  readonly #byIdentity = new Map<string, ObjectRecord>();

  constructor(private readonly folder: string) {
    makePrivateFolder(folder);
    for (const name of readdirSync(folder).filter((each) => each.endsWith('.json'))) {
      try {
        this.#index(JSON.parse(readFileSync(join(folder, name), 'utf8')));
      } catch {
        // Without its record, an object is taken for a file that was copied in, and is judged again.
      }
    }
  }

  get(key: string): ObjectRecord | undefined {
    return this.#byKey.get(key);
  }

  withIdentity(identity: string): ObjectRecord | undefined {
    return this.#byIdentity.get(identity);
  }

  set(record: ObjectRecord): void {
    const path = this.#pathOf(record.key);
    writeFileSync(`${path}.new`, JSON.stringify({ ...record, format: RECORD_FORMAT }), { flush: true });
    renameSync(`${path}.new`, path);
    flushFolder(this.folder);
    this.#index(record);
  }

  delete(key: string): void {
    rmSync(this.#pathOf(key), { force: true });
    this.#forget(key);
  }

  #index(record: ObjectRecord): void {
    this.#forget(record.key);
    this.#byKey.set(record.key, record);
    this.#byIdentity.set(record.identity, record);
  }

  #forget(key: string): void {
    this.#byIdentity.delete(this.get(key)?.identity ?? '');
    this.#byKey.delete(key);
  }

  #pathOf(key: string): string {
    return join(this.folder, `${createHash('sha256').update(key).digest('hex').slice(0, 32)}.json`);
  }
}
