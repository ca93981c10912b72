/** Reads the body of an upload, and verifies its length and its checksums. */
import type { IncomingMessage } from 'node:http';
import { Crc32, Crc32c, Crc64Nvme } from '@aws-sdk/checksums/crc';
import { Md5 } from '@aws-sdk/checksums/md5';
import { Sha1, Sha256 } from '@aws-sdk/checksums/sha';
import { MAX_OBJECT_BYTES } from '../../core/limits.ts';
import { S3Error } from './errors.ts';

const LF = 10;
const MAX_CHUNK_HEADER_BYTES = 1024;

/** The checksum algorithms, by the name of the header or trailer in which a client sends each. */
const CHECKSUMS = {
  'content-md5': Md5,
  'x-amz-checksum-crc32': Crc32,
  'x-amz-checksum-crc32c': Crc32c,
  'x-amz-checksum-crc64nvme': Crc64Nvme,
  'x-amz-checksum-sha1': Sha1,
  'x-amz-checksum-sha256': Sha256,
};

/**
 * Decodes the `aws-chunked` encoding, in which the SDK sends a stream. Each chunk is `SIZE[;signature]\r\nDATA\r\n`. A
 * size of 0 ends the chunks, and is followed by trailers of the form `NAME:VALUE`. This yields the data, and puts the
 * trailers into `trailers`.
 */
async function* decodeChunks(body: AsyncIterable<Buffer>, trailers: Map<string, string>): AsyncGenerator<Buffer> {
  let line = '';
  let bytesLeft = 0;
  let isInTrailers = false;
  for await (const chunk of body) {
    for (let at = 0; at < chunk.length; ) {
      if (bytesLeft > 0) {
        const data = chunk.subarray(at, at + bytesLeft);
        yield data;
        bytesLeft -= data.length;
        at += data.length;
        continue;
      }
      const end = chunk.indexOf(LF, at);
      line += chunk.toString('latin1', at, end < 0 ? chunk.length : end);
      if (line.length > MAX_CHUNK_HEADER_BYTES) throw new S3Error('IncompleteBody', 'The body is not in chunks.');
      if (end < 0) break;
      at = end + 1;
      if (isInTrailers) {
        const [name = '', value = ''] = line.split(':');
        if (name in CHECKSUMS) trailers.set(name, value.trim());
      } else if (line.trim() !== '') {
        bytesLeft = Number.parseInt(line, 16);
        isInTrailers = !(bytesLeft > 0);
      }
      line = '';
    }
  }
}

export function tooLarge(): S3Error {
  return new S3Error('EntityTooLarge', `An object is at most ${MAX_OBJECT_BYTES / 2 ** 30} GiB.`);
}

/** Yields an upload's content. It throws at the start if the upload is too large, and at the end if it is damaged. */
export async function* contentOf(request: IncomingMessage): AsyncGenerator<Buffer> {
  const { headers } = request;
  const isChunked = String(headers['x-amz-content-sha256']).startsWith('STREAMING-');
  const statedSize = Number(isChunked ? headers['x-amz-decoded-content-length'] : headers['content-length']);
  if (statedSize > MAX_OBJECT_BYTES) throw tooLarge();

  const checksums = Object.entries(CHECKSUMS)
    .filter(([name]) => name in headers || name === headers['x-amz-trailer'])
    .map(([name, Checksum]) => ({ name, checksum: new Checksum() }));
  const trailers = new Map<string, string>();
  // The connection must outlive a failure to store the content, so that the client can be told why.
  const body = request.iterator({ destroyOnReturn: false });
  let size = 0;
  for await (const chunk of isChunked ? decodeChunks(body, trailers) : body) {
    size += chunk.length;
    if (size > MAX_OBJECT_BYTES) throw tooLarge();
    for (const { checksum } of checksums) checksum.update(chunk);
    yield chunk;
  }

  if (!Number.isNaN(statedSize) && size !== statedSize)
    throw new S3Error('IncompleteBody', 'The body is not of the stated length.');
  for (const { name, checksum } of checksums) {
    if (Buffer.from(await checksum.digest()).toString('base64') !== (headers[name] ?? trailers.get(name)))
      throw new S3Error('BadDigest', `The content does not match its ${name}.`);
  }
}
