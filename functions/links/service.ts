/** All that the holder of an upload link can do: add a file, and read the results of their own uploads. */
import { PutObjectCommand } from '@aws-sdk/client-s3';
import { isErrorResults, RESULTS_SUFFIX } from '../../core/files/results-names.ts';
import { MAX_UPLOAD_BYTES, MAX_UPLOADS_PER_LINK } from '../../core/limits.ts';
import type { LinkDetails, Receipt, Upload, UploadStatus } from '../../core/links/client.ts';
import { UPLOAD_TOO_LARGE } from '../../core/links/link.ts';
import { invalidNameReason, normaliseName } from '../../core/names.ts';
import { grouped } from '../../core/words.ts';
import { ApiError } from '../api/errors.ts';
import { statusOf } from '../aws/runtime.ts';
import { type BucketClient, readText } from '../aws/s3.ts';
import type { Table } from '../aws/table.ts';
import { Bucket } from '../judge/bucket.ts';
import { folderResultsKey, SOURCE_METADATA } from '../judge/names.ts';
import { readSummary } from '../judge/read-as.ts';
import { FORMAT } from '../tables.ts';
import { placeOf, receiptIdFor } from './receipt.ts';
import { hashIn, readRecord, recordKeyOf } from './record.ts';

interface OpenLink extends LinkDetails {
  recordKey: string;
}

export class LinkService {
  constructor(
    private readonly bucket: BucketClient,
    private readonly table: Table,
  ) {}

  async details(token: string): Promise<LinkDetails> {
    const { folder, expires } = await this.#open(token);
    return { folder, expires };
  }

  async upload(token: string, upload: Upload): Promise<Receipt> {
    if (upload.content.length > MAX_UPLOAD_BYTES) throw new ApiError('too-large', UPLOAD_TOO_LARGE);
    const link = await this.#open(token);
    const name = normaliseName(upload.name);
    const id = receiptIdFor({ ...upload, name });
    const reason = invalidNameReason(name);
    const place = placeOf(link.recordKey, id);
    if (reason || !place) throw new ApiError('invalid', reason ?? 'That name cannot be used.');

    await this.#count(link, place.tag);
    const object = { Bucket: this.bucket.name, Key: place.key, Body: upload.content, IfNoneMatch: '*' };
    await this.bucket.s3.send(new PutObjectCommand(object)).catch((error: unknown) => {
      // 412 means that the key is taken. The key depends on the content, so this is a retry of an upload that was
      // stored.
      if (statusOf(error) !== 412) throw error;
    });
    return { id, key: place.key };
  }

  async progress(token: string, receiptId: string): Promise<UploadStatus> {
    const key = placeOf((await this.#open(token)).recordKey, receiptId)?.key;
    if (!key) throw new ApiError('not-found', 'There is no such upload.');
    // The judge writes the folder's results.txt last. Waiting for it ensures that the teacher has the results by the
    // time the student sees them.
    const folderResults = await new Bucket(this.bucket.s3, this.bucket.name).head(folderResultsKey(key));
    if (!folderResults) return { state: 'waiting' };
    // A board takes more bytes than its verdict, so results are never larger than their upload may be.
    const stored = await readText(this.bucket, key + RESULTS_SUFFIX, MAX_UPLOAD_BYTES);
    const source = stored?.metadata[SOURCE_METADATA];
    if (!stored || !source) throw new ApiError('not-found', 'These results have been removed.');
    if (isErrorResults(stored.text)) return { state: 'refused', results: stored.text };

    const summary = await readSummary(this.bucket, key + RESULTS_SUFFIX, source);
    return { state: 'judged', results: stored.text, summary };
  }

  async #open(token: string): Promise<OpenLink> {
    const recordKey = recordKeyOf(token);
    const record = recordKey && (await readRecord(this.bucket, recordKey));
    if (!recordKey || !record)
      throw new ApiError('unauthorized', 'This link has been revoked, or was not copied whole. Ask for it again.');
    if (Date.parse(record.expires) <= Date.now())
      throw new ApiError('forbidden', `This link expired on ${record.expires.slice(0, 10)}. Ask for a new one.`);
    return { ...record, recordKey };
  }

  /**
   * Counts an upload against the link's limit. The tags of all its uploads are a set in one item, so a retry counts
   * once, and uploads that arrive together cannot exceed the limit.
   */
  async #count({ recordKey, expires }: OpenLink, tag: string): Promise<void> {
    const isCounted = await this.table.update(
      { pk: `link#${hashIn(recordKey)}`, sk: 'uploads' },
      {
        UpdateExpression: 'ADD tags :tags SET expires = :expires, #format = :format',
        ConditionExpression: 'attribute_not_exists(tags) OR size(tags) < :max OR contains(tags, :tag)',
        ExpressionAttributeNames: { '#format': 'format' },
        ExpressionAttributeValues: {
          ':tag': tag,
          ':tags': new Set([tag]),
          ':max': MAX_UPLOADS_PER_LINK,
          ':expires': Math.ceil(Date.parse(expires) / 1000),
          ':format': FORMAT,
        },
      },
    );
    if (!isCounted)
      throw new ApiError(
        'too-many',
        `This link has had its ${grouped(MAX_UPLOADS_PER_LINK)} files. Ask for a new one.`,
      );
  }
}
