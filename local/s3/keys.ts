import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { RESULTS_SUFFIX } from '../../core/files/results-names.ts';
import { isBoardFile, MAX_KEY_BYTES, nameOf } from '../../functions/judge/names.ts';
import { BUCKET } from '../clients.ts';
import { S3Error } from './errors.ts';

const MAX_NAME_BYTES = 255;
const FORBIDDEN = process.platform === 'win32' ? /[\0\\:*?"<>|]|[. ]$/ : /\0/;

/** Takes the key out of a path such as `/bucket/key`. It avoids `URL`, which would resolve any `..` in the key. */
export function keyIn(path: string): string {
  let decoded: string;
  try {
    decoded = decodeURIComponent(path);
  } catch {
    throw new S3Error('InvalidURI', 'The key is not URL-encoded.');
  }
  const [bucket, ...parts] = decoded.replace(/^\//, '').split('/');
  if (bucket !== BUCKET) throw new S3Error('NoSuchBucket', `The one bucket here is ${BUCKET}.`);
  return parts.join('/');
}

function invalidKey(why: string): S3Error {
  return new S3Error('InvalidArgument', `This bucket is a plain folder, so ${why}.`);
}

/**
 * Returns the path of a key's file. Refuses a key that would leave the bucket's folder, by its name or through a link.
 */
export function pathOf(root: string, key: string): string {
  if (Buffer.byteLength(key) > MAX_KEY_BYTES) throw new S3Error('KeyTooLongError', 'A key is at most 1,024 bytes.');
  let path = root;
  let mayExist = true;
  for (const part of key.split('/')) {
    if (part === '' || part === '.' || part === '..' || FORBIDDEN.test(part))
      throw invalidKey('each part of a key must be a file name');
    if (Buffer.byteLength(part) > MAX_NAME_BYTES)
      throw invalidKey(`each part of a key is at most ${MAX_NAME_BYTES} bytes`);
    path = join(path, part);
    const found: ReturnType<typeof lstatSync> = mayExist ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
    if (found?.isSymbolicLink()) throw new S3Error('AccessDenied', 'The bucket does not follow links.');
    mayExist = found?.isDirectory() ?? false;
  }
  return path;
}

/** If a board file's key is too long to have results beside it, this describes the limit. Otherwise it returns null. */
export function limitBrokenBy(key: string): string | null {
  if (!isBoardFile(key)) return null;
  if (Buffer.byteLength(nameOf(key) + RESULTS_SUFFIX) > MAX_NAME_BYTES)
    return `a board file's name is at most ${MAX_NAME_BYTES - RESULTS_SUFFIX.length} bytes`;
  return Buffer.byteLength(key) > MAX_KEY_BYTES ? 'with its folders, a name is at most 1,024 bytes' : null;
}

/** As `pathOf`, but also refuses a board file whose results could not be stored beside it. */
export function pathToWrite(root: string, key: string): string {
  const path = pathOf(root, key);
  const limit = limitBrokenBy(key);
  if (limit) throw invalidKey(limit);
  return path;
}

export function fileAndFolderClash(): S3Error {
  return invalidKey('one name cannot be both a file and a folder');
}
