/** A client of the judge's bucket, which uploads a file, waits for its results and downloads them. */
import { randomBytes } from 'node:crypto';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { DeleteObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { errorCode } from '../../core/error-code.ts';
import { isNamed, statusOf } from '../../functions/aws/runtime.ts';
import type { BucketClient } from '../../functions/aws/s3.ts';
import { Bucket, type StoredObject } from '../../functions/judge/bucket.ts';
import { HOME_FOLDER, resultsKey, sourceOf } from '../../functions/judge/names.ts';
import { readSummary } from '../../functions/judge/read-as.ts';
import { BUCKET, clientConfig } from '../../local/clients.ts';
import { DEFAULT_PORT, runningAt } from '../../local/data-folder.ts';
import { HOST } from '../../local/http.ts';
import { Failure, say } from '../failure.ts';
import { causeOfAwsError, isFromAnotherService } from './aws.ts';

export interface BucketOptions {
  bucket?: string | undefined;
  endpoint?: string | undefined;
  data: string;
  timeout?: number | undefined;
}

/** How long to wait for results, with a second more for each MiB. */
const WAIT_SECONDS = 60;
/** After this long without results, the user is told what may be holding them up. */
const NOTICE_SECONDS = 15;
const MAX_POLL_MS = 2000;
const ATTEMPTS = 3;
const MAX_SILENCE_SECONDS = 120;

const WHY_SLOW =
  'When the AWS account has no Lambda run to spare, an upload waits about 15 minutes for its next try, and the ' +
  'operator gets the alarm judge-throttled. The results will still be written; --timeout 1000 waits for them.';

/** A folder name that sorts by time, with a random part so that no other client picks the same. */
export function newFolder(parent: string): string {
  return `${parent}/${new Date().toISOString().slice(0, 19).replaceAll(':', '-')}-${randomBytes(4).toString('hex')}/`;
}

/** S3 answers 403 for a missing key if the caller may list only a folder of their own, so that counts as missing. */
function nullIfForbidden(error: unknown): null {
  if (statusOf(error) === 403) return null;
  throw error;
}

export class JudgeBucket {
  readonly name: string;
  readonly #s3: S3Client;
  readonly #objects: Bucket;
  /** The local bucket's address, if that is the one in use. */
  readonly #local: string | null;
  readonly #waitSeconds: number;

  /**
   * Uses the local bucket, unless `bucket` names another. Only another bucket uses the machine's AWS settings. `size`
   * is the size of the file to be sent, since the wait for results grows with it.
   */
  constructor({ bucket = BUCKET, endpoint, data, timeout }: BucketOptions, size = 0) {
    this.name = bucket;
    this.#waitSeconds = timeout ?? WAIT_SECONDS + Math.ceil(size / 2 ** 20);
    this.#local = bucket === BUCKET ? (endpoint ?? runningAt(data)?.s3 ?? `http://${HOST}:${DEFAULT_PORT + 1}`) : null;
    // The limit is on silence, not on a request's length, so that a slow line can take as long as it needs.
    const silenceMs = Math.min(Math.ceil(this.#waitSeconds / ATTEMPTS), MAX_SILENCE_SECONDS) * 1000;
    this.#s3 = new S3Client({
      ...(this.#local
        ? clientConfig(this.#local)
        : { followRegionRedirects: true, ...(endpoint && { endpoint, forcePathStyle: true }) }),
      maxAttempts: ATTEMPTS,
      requestHandler: { connectionTimeout: silenceMs, socketTimeout: silenceMs },
    });
    this.#objects = new Bucket(this.#s3, bucket);
  }

  /**
   * Uploads `body` and yields its results. It never takes the results of an earlier upload to the same key for them.
   */
  async *judge(key: string, body: Readable | Buffer): AsyncGenerator<Uint8Array> {
    const to = resultsKey(key);
    if (!to) throw new Failure('That key is too long to have results beside it.');
    try {
      const upload = new Upload({ client: this.#s3, params: { Bucket: this.name, Key: key, Body: body } });
      const source = sourceOf(await upload.done());
      yield* this.#objects.read(await this.waitFor(to, source));
    } catch (error) {
      throw this.#explain(error);
    }
  }

  /** The judge's summary of how it read the board file at `key`, or null if it wrote none. */
  async summaryOf(key: string): Promise<string | null> {
    const results = await this.head(resultsKey(key) ?? key);
    const source = results?.resultOf;
    if (!source) return null;
    return this.call((bucket) => readSummary(bucket, results.key, source).catch(nullIfForbidden));
  }

  /** Makes other calls with this bucket's client, and puts their failures into words. */
  call<T>(work: (bucket: BucketClient) => Promise<T>): Promise<T> {
    return work({ s3: this.#s3, name: this.name }).catch((error: unknown) => Promise.reject(this.#explain(error)));
  }

  /** Waits until there are results at `key`. With `source`, it waits for the results of that upload. */
  async waitFor(key: string, source?: string): Promise<StoredObject> {
    const deadline = Date.now() + this.#waitSeconds * 1000;
    const notice = setTimeout(() => this.#local || say(`Still waiting. ${WHY_SLOW}`), NOTICE_SECONDS * 1000);
    try {
      for (let pause = 20; Date.now() < deadline; pause = Math.min(pause * 1.3, MAX_POLL_MS)) {
        const results = await this.head(key);
        if (results && (source === undefined || results.resultOf === source)) return results;
        await sleep(pause);
      }
    } finally {
      clearTimeout(notice);
    }
    const hint = this.#local ? 'The terminal of "game-suite serve" shows what the judge is doing.' : WHY_SLOW;
    throw new Failure(
      `The file was uploaded, but no results came in ${this.#waitSeconds} s. They belong at s3://${this.name}/${key}\n${hint}`,
    );
  }

  /** Returns null for a missing key. */
  head(key: string): Promise<StoredObject | null> {
    return this.call(() => this.#objects.head(key).catch(nullIfForbidden));
  }

  async delete(key: string): Promise<void> {
    await this.call(({ s3, name }) => s3.send(new DeleteObjectCommand({ Bucket: name, Key: key })));
  }

  close(): void {
    this.#s3.destroy();
  }

  #explain(error: unknown): Failure {
    if (error instanceof Failure) return error;
    if (this.#local && errorCode(error) === 'ECONNREFUSED') {
      return new Failure(
        `Nothing answers at ${this.#local}. Start "game-suite serve", or name a deployed bucket with --bucket.`,
      );
    }
    return new Failure(`Cannot use the bucket ${this.name}: ${this.#causeOf(error)}.`);
  }

  #causeOf(error: unknown): string {
    if (this.#local && isFromAnotherService(error))
      return `what answers at ${this.#local} is not a bucket. If that is the site's address, the bucket's is the one that "game-suite serve" prints, usually on the next port`;
    if (isNamed(error, 'TimeoutError') && !errorCode(error))
      return `it does not answer; check ${this.#local ? 'the terminal of "game-suite serve"' : 'the network'}`;
    if (!this.#local && statusOf(error) === 403)
      return `access is denied. If you have a folder of your own, use ${HOME_FOLDER}/YOUR_NAME/ (with submit, as --key); if not, ask for an upload link, or ask the bucket's operator for access`;
    return causeOfAwsError(error);
  }
}
