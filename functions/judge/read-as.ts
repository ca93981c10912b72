import { type BucketClient, readText } from '../aws/s3.ts';
import { readingKey, SOURCE_METADATA } from './names.ts';

const MAX_SUMMARY_BYTES = 1024 * 1024;

/**
 * Fetches the judge's summary of how it read an upload, from the `.read-as.txt` file beside the upload's results.
 * Returns null if the judge wrote none, as for a file in the plain layout. The summary of an earlier upload to the same
 * key may still be there, so the file counts only if it names the same `source` as the results do.
 */
export async function readSummary(bucket: BucketClient, resultsKey: string, source: string): Promise<string | null> {
  const stored = await readText(bucket, readingKey(resultsKey), MAX_SUMMARY_BYTES);
  return stored?.metadata[SOURCE_METADATA] === source ? stored.text.trimEnd() : null;
}
