/**
 * A file's name may have 255 bytes, so a board file whose name has 250 leaves no room for `.results.txt`. The bucket
 * refuses such an upload, but it cannot refuse a file that is copied into its folder. That file gets an error in its
 * folder's results.txt instead.
 */

import { errorResults } from '../core/files/results-names.ts';
import { BoardFileRefusal } from '../core/judge/problems.ts';
import { prepareDestination } from '../functions/judge/keep.ts';
import { folderResultsKey, nameOf } from '../functions/judge/names.ts';
import { retryUntilStable, type UploadDependencies } from '../functions/judge/upload.ts';
import type { ObjectInfo } from './s3/store.ts';

export async function refuseLongName(
  { bucket, folders, log }: UploadDependencies,
  { key, etag, uploadedAt }: ObjectInfo,
  limit: string,
): Promise<void> {
  const cause = `the name is too long: ${limit}; rename it`;
  log.info('Refused', { key, summary: cause });
  await folders.advance({ key, time: uploadedAt });
  const text = errorResults(new BoardFileRefusal([{ line: null, text: null, cause }]), nameOf(key));
  await retryUntilStable(
    () => bucket.head(key),
    async () => {
      const destination = await prepareDestination(bucket, folderResultsKey(key), log);
      if ((await folders.newestInFolderOf(key)) !== key) return;
      await bucket.write(destination, etag, (write) => write(Buffer.from(text)));
    },
  );
}
