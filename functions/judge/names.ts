/** Which keys are board files, and where their results go. */
import { createHash } from 'node:crypto';
import { isBoardFileName, READING_SUFFIX, RESULTS_NAME, RESULTS_SUFFIX } from '../../core/files/results-names.ts';

export const MAX_KEY_BYTES = 1024;
/** An IAM policy can confine each user to a folder of their own. Those folders are under this one. */
export const HOME_FOLDER = 'home';
/** The name of the S3 metadata in which a results file records the version of the board file that it is for. */
export const SOURCE_METADATA = 'source';

/** Returns `a/b/` for `a/b/boards.txt`, and '' for a key at the top of the bucket. */
export function folderOf(key: string): string {
  return key.slice(0, key.lastIndexOf('/') + 1);
}

export function nameOf(key: string): string {
  return key.slice(folderOf(key).length);
}

export function isBoardFile(key: string): boolean {
  return isBoardFileName(nameOf(key));
}

export function folderResultsKey(key: string): string {
  return folderOf(key) + RESULTS_NAME;
}

/**
 * The key of a board file's own results. If that would be too long for S3, the name is shortened and given a hash.
 * Returns null if the folder's name is so long that even this does not fit.
 */
export function resultsKey(key: string): string | null {
  const isShortEnough = (candidate: string): boolean => Buffer.byteLength(candidate) <= MAX_KEY_BYTES;
  if (isShortEnough(key + RESULTS_SUFFIX)) return key + RESULTS_SUFFIX;
  const ending = `~${createHash('sha256').update(key).digest('hex').slice(0, 8)}${RESULTS_SUFFIX}`;
  const name = [...nameOf(key)];
  while (name.length > 0 && !isShortEnough(folderOf(key) + name.join('') + ending)) name.pop();
  const shortened = folderOf(key) + name.join('') + ending;
  return isShortEnough(shortened) ? shortened : null;
}

/** Given the key of a file's results, returns the key of the note that says how the file was read. */
export function readingKey(resultsKey: string): string {
  return resultsKey.slice(0, -RESULTS_SUFFIX.length) + READING_SUFFIX;
}

/** Identifies one version of an object: by its version id, or by its ETag if the bucket keeps no versions. */
export function sourceOf({ VersionId, ETag }: { VersionId?: string | undefined; ETag?: string | undefined }): string {
  return VersionId && VersionId !== 'null' ? VersionId : (ETag ?? '').replaceAll('"', '');
}
