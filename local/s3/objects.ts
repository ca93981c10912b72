/** The calls that read, write and delete whole objects. */
import { closeSync, createReadStream, rmSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { contentOf } from './body.ts';
import { S3Error, toS3Error } from './errors.ts';
import { keyIn, pathToWrite } from './keys.ts';
import type { ObjectHeaders } from './records.ts';
import type { FolderStore, ObjectInfo, StagedFile } from './store.ts';
import { readDeletion, sendXml } from './xml.ts';

export interface S3Request {
  store: FolderStore;
  /** This is empty in a request to the bucket itself, such as a listing. */
  key: string;
  query: URLSearchParams;
  request: IncomingMessage;
  response: ServerResponse;
}

const METADATA = 'x-amz-meta-';
export const READ_SIZE = 256 * 1024;

export function headersOf({ headers }: IncomingMessage): ObjectHeaders {
  const metadata = Object.entries(headers).filter(([name]) => name.startsWith(METADATA));
  return {
    contentType: headers['content-type'] ?? 'application/octet-stream',
    metadata: Object.fromEntries(metadata.map(([name, value]) => [name.slice(METADATA.length), String(value)])),
  };
}

function checkEtag({ etag }: ObjectInfo, wanted: unknown): void {
  if (wanted !== undefined && wanted !== '*' && String(wanted).replaceAll('"', '') !== etag)
    throw new S3Error('PreconditionFailed', 'The object has another ETag.');
}

/** Parses a `Range` header: `bytes=10-19`, `bytes=10-` for the rest, or `bytes=-10` for the last ten. */
function rangeOf(header: unknown, size: number): { start: number; end: number } | null {
  const [, from, to] = /^bytes=(\d*)-(\d*)$/.exec(String(header)) ?? [];
  if (!from && !to) return null;
  if (!from) return { start: Math.max(size - Number(to), 0), end: size - 1 };
  return { start: Number(from), end: to ? Math.min(Number(to), size - 1) : size - 1 };
}

/** Opens an object, or a range of it, if it has the wanted ETag. The caller reads `content` or destroys it. */
function openObject(store: FolderStore, key: string, wantedEtag: unknown, rangeHeader: unknown) {
  const { fd, ...object } = store.open(key);
  try {
    checkEtag(object, wantedEtag);
    const range = rangeOf(rangeHeader, object.size);
    if (range && range.start > range.end) throw new S3Error('InvalidRange', 'The range is outside the object.');
    // It stops at the size that was announced, even if the file has grown since.
    const { start, end } = range ?? { start: 0, end: Math.max(object.size - 1, 0) };
    return { object, range, content: createReadStream('', { fd, start, end, highWaterMark: READ_SIZE }) };
  } catch (error) {
    closeSync(fd);
    throw error;
  }
}

/** Opens the object that a copy request names. Returns null for an ordinary upload, which brings its own content. */
export function copySourceOf({
  store,
  request: { headers },
}: S3Request): { object: ObjectInfo; content: Readable } | null {
  const source = headers['x-amz-copy-source'];
  if (!source) return null;
  const etag = headers['x-amz-copy-source-if-match'];
  const range = headers['x-amz-copy-source-range'];
  return openObject(store, keyIn(String(source)), etag, range);
}

/** Makes a staged file the object, unless the request's `If-Match` or `If-None-Match` forbids it. */
export function commit({ store, key, request }: S3Request, staged: StagedFile, headers: ObjectHeaders): ObjectInfo {
  try {
    const { 'if-match': wantedEtag, 'if-none-match': unwantedEtag } = request.headers;
    if (wantedEtag) checkEtag(store.head(key), wantedEtag);
    if (unwantedEtag === '*' && store.has(key)) throw new S3Error('PreconditionFailed', 'The object exists already.');
    return store.commit(key, staged, headers);
  } finally {
    rmSync(staged.path, { force: true });
  }
}

/** GetObject and HeadObject. */
export async function getObject({ store, key, request, response }: S3Request): Promise<void> {
  const { object, range, content } = openObject(store, key, request.headers['if-match'], request.headers.range);
  const { size, etag, uploadedAt, contentType, metadata } = object;
  response.writeHead(range ? 206 : 200, {
    etag: `"${etag}"`,
    'last-modified': new Date(uploadedAt).toUTCString(),
    'content-type': contentType,
    'content-length': range ? range.end - range.start + 1 : size,
    'accept-ranges': 'bytes',
    ...(range && { 'content-range': `bytes ${range.start}-${range.end}/${size}` }),
    ...Object.fromEntries(Object.entries(metadata).map(([name, value]) => [METADATA + name, value])),
  });
  if (request.method === 'GET' && size > 0) return pipeline(content, response);
  content.destroy();
  response.end();
}

/** Tags are not kept. `aws s3 cp` asks for them before it copies a large object. */
export function getTags({ store, key, response }: S3Request): void {
  store.head(key);
  sendXml(response, { Tagging: { TagSet: '' } });
}

/** PutObject and CopyObject. */
export async function putObject(call: S3Request): Promise<void> {
  const { store, key, request, response } = call;
  if (key.endsWith('/')) {
    store.makeFolder(key.slice(0, -1));
    response.end();
    return;
  }
  pathToWrite(store.root, key);
  const source = copySourceOf(call);
  const staged = await store.stage(source?.content ?? contentOf(request));
  const keepsHeaders = source && request.headers['x-amz-metadata-directive'] !== 'REPLACE';
  const { etag, uploadedAt } = commit(call, staged, keepsHeaders ? source.object : headersOf(request));
  if (source) sendXml(response, { CopyObjectResult: { ETag: `"${etag}"`, LastModified: uploadedAt } });
  else response.writeHead(200, { etag: `"${etag}"` }).end();
}

export function deleteObject({ store, key, response }: S3Request): void {
  store.delete(key);
  response.writeHead(204).end();
}

export async function deleteObjects({ store, request, response }: S3Request): Promise<void> {
  const { keys, isQuiet } = await readDeletion(contentOf(request));
  const deleted: object[] = [];
  const failed: object[] = [];
  for (const Key of keys) {
    try {
      store.delete(Key);
      deleted.push({ Key });
    } catch (error) {
      const { code, message } = toS3Error(error);
      failed.push({ Key, Code: code, Message: message });
    }
  }
  sendXml(response, { DeleteResult: { Deleted: isQuiet ? [] : deleted, Error: failed } });
}
