/**
 * Decides where an upload by link goes, and who may read its results, without storing anything.
 *
 * The uploader gets a receipt id, `NAMES.PROOF`. NAMES is `student/file` in base64url. PROOF is a hash of the content
 * and of a random request id, so nobody else can know it. The file goes to `FOLDER/student-TAG/file`, where TAG is a
 * hash of the link and the receipt id. So a receipt leads to its own upload only, and someone who sees the key cannot
 * work back to the receipt.
 */
import { createHash } from 'node:crypto';
import type { Upload } from '../../core/links/client.ts';
import { fileNameFor, invalidNameReason, normaliseName } from '../../core/names.ts';
import { folderOf, isBoardFile, nameOf } from '../judge/names.ts';

/** A file gets this name if its own cannot be used, for example because the judge ignores files of that name. */
export const PLAIN_NAME = 'boards.txt';
const TAG_LENGTH = 16;

function safeFileName(given: string): string {
  const name = normaliseName(nameOf(given.replaceAll('\\', '/')));
  // Windows has no file names that end in a dot.
  const isUsable = !invalidNameReason(name) && isBoardFile(name) && !name.endsWith('.');
  return isUsable ? fileNameFor(name, '') : PLAIN_NAME;
}

/** A retry of an upload gets the same id. Different content gets a different one, even under the same request id. */
export function receiptIdFor({ name, file, content, requestId }: Upload): string {
  const names = `${fileNameFor(name, '')}/${safeFileName(file)}`;
  const proof = createHash('sha256').update(`${requestId} `).update(content).digest('hex').slice(0, 32);
  return `${Buffer.from(names).toString('base64url')}.${proof}`;
}

/**
 * Works out an upload's key from its receipt id and the key of its link's record. Returns null if the id is malformed.
 */
export function placeOf(recordKey: string, receiptId: string): { key: string; tag: string } | null {
  const [, encoded = ''] = /^([\w-]+)\.[\da-f]{32}$/.exec(receiptId) ?? [];
  const [name = '', file = ''] = Buffer.from(encoded, 'base64url').toString().split('/');
  if (invalidNameReason(name) || file !== safeFileName(file)) return null;
  const tag = createHash('sha256').update(`${recordKey} ${receiptId}`).digest('hex').slice(0, TAG_LENGTH);
  return { key: `${folderOf(recordKey)}${name}-${tag}/${file}`, tag };
}
