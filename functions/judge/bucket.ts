/** The judge's access to S3. Reads and writes are conditional, so that a change by someone else is always noticed. */
import { PassThrough, type Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { CopyObjectCommand, GetObjectCommand, HeadObjectCommand, type S3Client } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { isNamed, statusOf } from '../aws/runtime.ts';
import { SOURCE_METADATA, sourceOf } from './names.ts';

export interface StoredObject {
  key: string;
  size: number;
  etag: string;
  /** Identifies this version of the object. See `sourceOf`. */
  source: string;
  /** If the judge wrote this object, this is the `source` of the board file that it judged. */
  resultOf: string | undefined;
}

/**
 * A key to write to, and the object that is expected there, or null if the key should be free. If S3 finds anything
 * else there, the write throws `ObjectChanged`.
 */
export interface Destination {
  key: string;
  replacing: StoredObject | null;
}

export type WritePiece = (piece: Uint8Array) => Promise<void>;

/** The object was replaced or deleted since `head` described it. */
export class ObjectChanged extends Error {}

/** A download broke off, stalled or ended early, and is worth trying again. */
class DownloadInterrupted extends Error {}

const STALL_MS = 20_000;
const MAX_DOWNLOADS = 4;

/** 404 and 412 mean that a condition failed, and 409 that another conditional write was under way. */
function rethrowIfChanged(error: unknown): never {
  const isChanged = [404, 409, 412].includes(statusOf(error) ?? 0) && !isNamed(error, 'NoSuchBucket');
  throw isChanged ? new ObjectChanged() : error;
}

/** The SDK has no error class for a failed checksum, so only its message tells it from a broken connection. */
function isChecksumMismatch(error: unknown): boolean {
  return error instanceof Error && error.message.startsWith('Checksum mismatch');
}

interface RunningChecksum {
  bytes: number;
  crc: number;
}

function addBytes(checksum: RunningChecksum, bytes: Uint8Array): void {
  checksum.bytes += bytes.length;
  checksum.crc = crc32(bytes, checksum.crc);
}

function conditionFor({ replacing }: Destination): { IfMatch: string } | { IfNoneMatch: string } {
  return replacing ? { IfMatch: replacing.etag } : { IfNoneMatch: '*' };
}

export class Bucket {
  constructor(
    private readonly s3: S3Client,
    private readonly name: string,
    private readonly stallMs = STALL_MS,
  ) {}

  async head(key: string): Promise<StoredObject | null> {
    try {
      const head = await this.s3.send(new HeadObjectCommand({ Bucket: this.name, Key: key }));
      const resultOf = head.Metadata?.[SOURCE_METADATA];
      return { key, size: head.ContentLength ?? 0, etag: head.ETag ?? '', source: sourceOf(head), resultOf };
    } catch (error) {
      if (statusOf(error) === 404) return null;
      throw error;
    }
  }

  /**
   * Streams an object. Its checksum is verified only after the last byte, so trust nothing until the generator has
   * ended.
   *
   * The SDK does not retry an interrupted download, and it cannot verify one that starts in the middle. So a retry
   * starts from the first byte again. It skips the bytes that were already yielded, and checks by their CRC that they
   * are the same.
   */
  async *read(object: StoredObject, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
    let yielded: RunningChecksum = { bytes: 0, crc: 0 };
    for (let tries = 1; ; tries++) {
      const received: RunningChecksum = { bytes: 0, crc: 0 };
      try {
        for await (const chunk of this.#download(object)) {
          signal?.throwIfAborted();
          const repeated = chunk.subarray(0, yielded.bytes - received.bytes);
          const fresh = chunk.subarray(repeated.length);
          if (repeated.length > 0) {
            addBytes(received, repeated);
            const hasCaughtUp = received.bytes === yielded.bytes;
            if (hasCaughtUp && received.crc !== yielded.crc) {
              throw new Error('Checksum mismatch: two downloads of the object differ.');
            }
          }
          if (fresh.length > 0) {
            addBytes(received, fresh);
            yielded = { ...received };
            yield fresh;
          }
        }
        return;
      } catch (error) {
        if (!(error instanceof DownloadInterrupted) || tries === MAX_DOWNLOADS) throw error;
      }
    }
  }

  /** Makes one attempt to download the object. */
  async *#download({ key, size, etag }: StoredObject): AsyncGenerator<Uint8Array> {
    if (size === 0) return;
    const request = new GetObjectCommand({ Bucket: this.name, Key: key, IfMatch: etag });
    const body = (await this.s3.send(request).catch(rethrowIfChanged)).Body as Readable;
    let bytes = 0;
    // Only time spent waiting for S3 counts as a stall. Time that the caller spends on a chunk does not.
    let isWaiting = true;
    const stall = setTimeout(() => isWaiting && body.destroy(new Error('The body stalled.')), this.stallMs);
    try {
      for await (const chunk of body as AsyncIterable<Uint8Array>) {
        bytes += chunk.length;
        isWaiting = false;
        yield chunk;
        isWaiting = true;
        stall.refresh();
      }
    } catch (error) {
      throw isChecksumMismatch(error) ? error : new DownloadInterrupted((error as Error).message, { cause: error });
    } finally {
      clearTimeout(stall);
    }
    if (bytes < size) throw new DownloadInterrupted('The body ended early.');
  }

  /**
   * Uploads what `produce` writes. If `produce` throws, nothing is replaced. `resultOf` is the `source` of the board
   * file that was judged.
   */
  async write<T>(to: Destination, resultOf: string, produce: (write: WritePiece) => Promise<T>): Promise<T> {
    const body = new PassThrough({ highWaterMark: 1024 * 1024 });
    const params = {
      Bucket: this.name,
      Key: to.key,
      ...conditionFor(to),
      Body: body,
      ContentType: 'text/plain; charset=utf-8',
      Metadata: { [SOURCE_METADATA]: resultOf },
    };
    const uploaded = new Upload({ client: this.s3, params, queueSize: 2 }).done().catch(rethrowIfChanged);
    const write: WritePiece = (piece) =>
      new Promise((resolve, reject) => {
        body.write(Buffer.from(piece), (error) => (error ? reject(error) : resolve()));
      });
    const produced = produce(write).then((value) => {
      body.end();
      return value;
    });
    try {
      return (await Promise.all([produced, uploaded]))[0];
    } catch (error) {
      // Whichever side failed, stop the other, and let lib-storage abort its parts before Lambda freezes.
      body.on('error', () => {}).destroy(new Error('The upload was abandoned.'));
      await Promise.allSettled([produced, uploaded]);
      throw error;
    }
  }

  async copy({ key, etag }: StoredObject, to: Destination): Promise<void> {
    const request = new CopyObjectCommand({
      Bucket: this.name,
      Key: to.key,
      ...conditionFor(to),
      CopySource: `${this.name}/${key.split('/').map(encodeURIComponent).join('/')}`,
      CopySourceIfMatch: etag,
      // Copying tags and annotations would need permissions to read and write them.
      TaggingDirective: 'REPLACE',
      AnnotationDirective: 'EXCLUDE',
    });
    await this.s3.send(request).catch(rethrowIfChanged);
  }
}
