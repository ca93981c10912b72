/**
 * How an upload link is kept. Its record is an object in the folder that it opens, so whoever may write to a folder
 * may make and revoke its links. The record's name is a hash of the token, which is itself stored nowhere.
 */

import { createHash, randomBytes } from 'node:crypto';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import { z } from 'zod';
import { DAY_MS } from '../../core/time.ts';
import { type BucketClient, readText } from '../aws/s3.ts';
import { folderOf, nameOf } from '../judge/names.ts';

/**
 * The judge ignores names that start with a dot. An upload by link cannot have such a name, so it cannot forge a
 * record.
 */
export const RECORD_PREFIX = '.link-';
/** On AWS, the deploy writes the site's address to this key, for `game-suite link` to read. */
export const SITE_ADDRESS_KEY = '.site-address';
const RECORD_FORMAT = 1;
/** This leaves room in a key for a student's name, a file's name and the results' suffix. */
const MAX_FOLDER_BYTES = 240;
const MAX_RECORD_BYTES = 4096;

const LinkRecord = z.object({ format: z.literal(RECORD_FORMAT), folder: z.string(), expires: z.iso.datetime() });
export type LinkRecord = z.infer<typeof LinkRecord>;

/** Says why `folder`, which ends in a slash, cannot have a link. Returns null if it can. */
export function invalidFolderReason(folder: string): string | null {
  if (Buffer.byteLength(folder) > MAX_FOLDER_BYTES) return `its name can have at most ${MAX_FOLDER_BYTES} bytes`;
  const parts = folder.split('/').slice(0, -1);
  const isPlainName = (part: string): boolean => !['', '.', '..'].includes(part) && !/[\p{Cc}\\]/u.test(part);
  return folder.endsWith('/') && parts.every(isPlainName)
    ? null
    : 'name a folder of the bucket, such as 7b/ or 2027/7b/';
}

/**
 * A token is the folder in base64url, a dot, and a secret of 128 bits. The secret is in hex, because chat programs cut
 * a final `-` or `_` off a link.
 */
function newToken(folder: string): string {
  return `${Buffer.from(folder).toString('base64url')}.${randomBytes(16).toString('hex')}`;
}

/** The hash covers the token's folder too, so a copy of a record opens no other folder. */
function keyIn(folder: string, token: string): string {
  return folder + RECORD_PREFIX + createHash('sha256').update(token).digest('hex');
}

export async function createLink(
  { s3, name }: BucketClient,
  folder: string,
  days: number,
): Promise<LinkRecord & { token: string; key: string }> {
  const token = newToken(folder);
  const key = keyIn(folder, token);
  const record: LinkRecord = {
    format: RECORD_FORMAT,
    folder,
    expires: new Date(Date.now() + days * DAY_MS).toISOString(),
  };
  await s3.send(new PutObjectCommand({ Bucket: name, Key: key, Body: JSON.stringify(record) }));
  return { ...record, token, key };
}

/** Returns the key of a token's record, or null if the token is malformed. */
export function recordKeyOf(token: string): string | null {
  const [, encoded = ''] = /^([\w-]+)\.[\da-f]{32}$/.exec(token) ?? [];
  const folder = Buffer.from(encoded, 'base64url').toString();
  return invalidFolderReason(folder) ? null : keyIn(folder, token);
}

/** Returns the hash in a record's key, or null for any other key. */
export function hashIn(key: string): string | null {
  return nameOf(key).startsWith(RECORD_PREFIX) ? nameOf(key).slice(RECORD_PREFIX.length) : null;
}

/** Returns null if there is no valid record at `key`. A record that was copied from another folder is not valid. */
export async function readRecord(bucket: BucketClient, key: string): Promise<LinkRecord | null> {
  const stored = await readText(bucket, key, MAX_RECORD_BYTES);
  try {
    const record = LinkRecord.parse(JSON.parse(stored?.text ?? ''));
    return record.folder === folderOf(key) ? record : null;
  } catch {
    return null;
  }
}
