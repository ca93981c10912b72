/**
 * Judges one upload to the bucket, in three steps:
 *
 * 1. Judge `dir/NAME` into `dir/NAME.results.txt`.
 * 2. Record the upload as the newest in `dir/`, unless a newer one is known.
 * 3. Copy the results of the newest upload in `dir/` to `dir/results.txt`.
 *
 * S3's events can come late, twice and out of order, and several workers run at once. So a slow worker may overwrite
 * new results with old ones. To mend that, steps 1 and 3 look at their input again after they have written, and repeat
 * if it has changed. The worker that writes last has therefore written from the final input.
 */
import { errorResults } from '../../core/files/results-names.ts';
import { judge } from '../../core/judge/judge.ts';
import { BoardFileRefusal } from '../../core/judge/problems.ts';
import { describeSummary, isPlainReading, type Summary } from '../../core/judge/summary.ts';
import { MAX_OBJECT_BYTES } from '../../core/limits.ts';
import type { Log } from '../aws/runtime.ts';
import { type Bucket, type Destination, ObjectChanged, type StoredObject, type WritePiece } from './bucket.ts';
import type { Folders, UploadEvent } from './folders.ts';
import { prepareDestination } from './keep.ts';
import { folderResultsKey, nameOf, readingKey, resultsKey } from './names.ts';

export interface UploadDependencies {
  bucket: Bucket;
  folders: Folders;
  log: Log;
}

/** If the input is still changing after this many rounds, the run fails and the queue delivers the event again. */
const MAX_ROUNDS = 25;

export function judgeUpload(
  dependencies: UploadDependencies,
  upload: UploadEvent,
  signal?: AbortSignal,
): Promise<void> {
  return updateResults(dependencies, upload, (input, to) => writeVerdicts(dependencies, input, to, signal));
}

/** Writes an error as the results of a file on which judging keeps failing, unless another worker has judged it. */
export function giveUp(dependencies: UploadDependencies, upload: UploadEvent): Promise<void> {
  const refusal = BoardFileRefusal.ofWholeFile(
    'the judge failed on this file through a fault of its own; upload it again',
  );
  return updateResults(dependencies, upload, async (input, to) => {
    if (to.replacing?.resultOf !== input.source) await writeRefusal(dependencies, input, to, refusal);
  });
}

/** Writes the upload's own results, and then brings its folder's `results.txt` up to date. */
async function updateResults(
  dependencies: UploadDependencies,
  upload: UploadEvent,
  writeResults: (input: StoredObject, to: Destination) => Promise<void>,
): Promise<void> {
  const { bucket, folders, log } = dependencies;
  const key = resultsKey(upload.key);
  if (!key) return log.warn('The folder name leaves no room for a results file', { key: upload.key });

  const judged = await retryUntilStable(
    () => bucket.head(upload.key),
    async (input) => writeResults(input, await prepareDestination(bucket, key, log)),
  );
  if (judged) await folders.advance(upload);

  // Step 3 runs even if the upload has been deleted, because an earlier attempt may have done step 2 and then failed.
  await retryUntilStable(
    async () => {
      const newest = await folders.newestInFolderOf(upload.key);
      const newestKey = newest && resultsKey(newest);
      const results = newestKey ? await bucket.head(newestKey) : null;
      return results?.resultOf ? results : null;
    },
    async (results) => bucket.copy(results, await prepareDestination(bucket, folderResultsKey(upload.key), log)),
  );
}

/**
 * Runs `write` on the object that `find` returns, and repeats until `find` returns the same object after the write. It
 * returns that object, or null if `find` finds none.
 */
export async function retryUntilStable(
  find: () => Promise<StoredObject | null>,
  write: (object: StoredObject) => Promise<void>,
): Promise<StoredObject | null> {
  let object = await find();
  for (let round = 0; object; round++) {
    if (round === MAX_ROUNDS) throw new Error(`The folder was still changing after ${MAX_ROUNDS} rounds.`);
    const isWritten = await write(object).then(
      () => true,
      (error: unknown) => (error instanceof ObjectChanged ? false : Promise.reject(error)),
    );
    const latest = await find();
    if (isWritten && latest?.key === object.key && latest.source === object.source) break;
    object = latest;
  }
  return object;
}

/**
 * `judge` stops reading at a `q` or a refusal, but the download's checksum is verified only at its end. So this reads
 * the rest too. A damaged download then throws and is retried, instead of giving wrong verdicts or a false refusal.
 */
async function judgeToTheEnd(chunks: AsyncGenerator<Uint8Array>, write: WritePiece): Promise<Summary> {
  // This iterator has no `return` method, so leaving a `for await` loop early does not close the download.
  const unclosable = { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) };
  try {
    return await judge(unclosable, write);
  } finally {
    while (!(await chunks.next()).done);
  }
}

async function writeVerdicts(
  dependencies: UploadDependencies,
  input: StoredObject,
  to: Destination,
  signal?: AbortSignal,
): Promise<void> {
  const { bucket, log } = dependencies;
  try {
    if (input.size > MAX_OBJECT_BYTES) {
      throw BoardFileRefusal.ofWholeFile(`the file is larger than ${MAX_OBJECT_BYTES / 2 ** 30} GiB; split it`);
    }
    const summary = await bucket.write(to, input.source, async (write) => {
      const read = await judgeToTheEnd(bucket.read(input, signal), write);
      // The note is written first, so that it is up to date by the time a client sees the new results.
      await writeReadingNote(dependencies, input, to, { text: describeSummary(read), isNeeded: !isPlainReading(read) });
      return read;
    });
    log.info('Judged', {
      key: input.key,
      bytes: input.size,
      boards: summary.boards,
      summary: describeSummary(summary),
    });
  } catch (error) {
    if (!(error instanceof BoardFileRefusal)) throw error;
    await writeRefusal(dependencies, input, to, error);
  }
}

/** Writes `NAME.read-as.txt`. A note that is not needed is written only to replace that of an earlier upload. */
async function writeReadingNote(
  { bucket, log }: UploadDependencies,
  input: StoredObject,
  results: Destination,
  { text, isNeeded }: { text: string; isNeeded: boolean },
): Promise<void> {
  // Without earlier results there can be no earlier note. Checking this first saves most uploads a request.
  if (!isNeeded && !results.replacing) return;
  const key = readingKey(results.key);
  if (!isNeeded && (await bucket.head(key))?.resultOf === undefined) return;
  const to = await prepareDestination(bucket, key, log);
  await bucket.write(to, input.source, (write) => write(Buffer.from(`${text}\n`)));
}

async function writeRefusal(
  dependencies: UploadDependencies,
  input: StoredObject,
  to: Destination,
  refusal: BoardFileRefusal,
): Promise<void> {
  const { bucket, log } = dependencies;
  await writeReadingNote(dependencies, input, to, {
    text: 'The file was refused. Its results say why.',
    isNeeded: false,
  });
  await bucket.write(to, input.source, (write) => write(Buffer.from(errorResults(refusal, nameOf(input.key)))));
  log.info('Refused', { key: input.key, bytes: input.size, summary: refusal.message.split('\n')[0] });
}
