import { randomUUID } from 'node:crypto';
import { createReadStream, rmSync } from 'node:fs';
import { MAX_OBJECT_BYTES } from '../../core/limits.ts';
import { BUCKET } from '../clients.ts';
import { contentOf, tooLarge } from './body.ts';
import { S3Error } from './errors.ts';
import { pathToWrite } from './keys.ts';
import { commit, copySourceOf, headersOf, READ_SIZE, type S3Request } from './objects.ts';
import type { ObjectHeaders } from './records.ts';
import type { FolderStore, StagedFile } from './store.ts';
import { readParts, sendXml } from './xml.ts';

interface MultipartUpload {
  id: string;
  key: string;
  headers: ObjectHeaders;
  parts: Map<number, StagedFile>;
}

/**
 * Answers the calls of a multipart upload. An unfinished upload ends with the process, and its parts are deleted at the
 * next start.
 */
export class MultipartUploads {
  readonly #uploads = new Map<string, MultipartUpload>();

  constructor(private readonly store: FolderStore) {}

  create({ key, request, response }: S3Request): void {
    pathToWrite(this.store.root, key);
    const id = randomUUID();
    this.#uploads.set(id, { id, key, headers: headersOf(request), parts: new Map() });
    sendXml(response, { InitiateMultipartUploadResult: { Bucket: BUCKET, Key: key, UploadId: id } });
  }

  /** UploadPart and UploadPartCopy. */
  async addPart(call: S3Request): Promise<void> {
    const { query, request, response } = call;
    const { id, parts } = this.#find(call);
    const number = Number(query.get('partNumber'));
    const source = copySourceOf(call);
    const part = await this.store.stage(source?.content ?? contentOf(request));
    // A part that is sent again replaces its earlier copy. If the upload was aborted meanwhile, the new part is
    // deleted.
    const unwanted = this.#uploads.has(id) ? parts.get(number) : part;
    if (unwanted) rmSync(unwanted.path, { force: true });
    parts.set(number, part);
    if ([...parts.values()].reduce((sum, { size }) => sum + size, 0) > MAX_OBJECT_BYTES) throw tooLarge();

    const ETag = `"${part.etag}"`;
    if (source) sendXml(response, { CopyPartResult: { ETag, LastModified: new Date().toISOString() } });
    else response.writeHead(200, { ETag }).end();
  }

  async complete(call: S3Request): Promise<void> {
    const upload = this.#find(call);
    const paths = (await readParts(call.request)).map(({ number, etag }) => {
      const part = upload.parts.get(number);
      if (part?.etag !== etag) throw new S3Error('InvalidPart', `Part ${number} was not uploaded.`);
      return part.path;
    });
    async function* joined(): AsyncGenerator<Uint8Array> {
      for (const path of paths) yield* createReadStream(path, { highWaterMark: READ_SIZE });
    }
    const { key, etag } = commit(call, await this.store.stage(joined()), upload.headers);
    this.#discard(upload);
    sendXml(call.response, { CompleteMultipartUploadResult: { Bucket: BUCKET, Key: key, ETag: `"${etag}"` } });
  }

  abort(call: S3Request): void {
    this.#discard(this.#find(call));
    call.response.writeHead(204).end();
  }

  #discard({ id, parts }: MultipartUpload): void {
    for (const { path } of parts.values()) rmSync(path, { force: true });
    this.#uploads.delete(id);
  }

  #find({ key, query }: S3Request): MultipartUpload {
    const upload = this.#uploads.get(query.get('uploadId') ?? '');
    if (upload?.key !== key) throw new S3Error('NoSuchUpload', 'There is no such multipart upload.');
    return upload;
  }
}
