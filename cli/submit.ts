import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { isErrorResults, keptName } from '../core/files/results-names.ts';
import { MAX_OBJECT_BYTES } from '../core/limits.ts';
import { printable } from '../core/words.ts';
import { folderResultsKey, isBoardFile, resultsKey } from '../functions/judge/names.ts';
import { PLAIN_NAME } from '../functions/links/receipt.ts';
import { EXIT, Failure, say, withFileErrors } from './failure.ts';
import { type BucketOptions, JudgeBucket, newFolder } from './io/bucket.ts';
import { statInput } from './io/input.ts';
import { STANDARD, writeWhole } from './io/output.ts';

function keyFor(file: string, key = newFolder('submitted')): string {
  if (key.endsWith('/')) {
    const hasUsableName = file !== STANDARD && isBoardFile(basename(file));
    return key + (hasUsableName ? basename(file) : PLAIN_NAME);
  }
  if (isBoardFile(key)) return key;
  throw new Failure(`The judge passes over files named like ${printable(key)}. Choose another --key.`, EXIT.usage);
}

/** Warns that the judge will set someone's own results aside. It says so only in its log, which an uploader cannot see. */
async function warnOfOwnResults(bucket: JudgeBucket, key: string): Promise<void> {
  for (const name of [resultsKey(key), folderResultsKey(key)]) {
    const present = name ? await bucket.head(name) : null;
    if (present && present.resultOf === undefined)
      say(
        printable(`The judge did not write ${present.key}, so it will keep that file as ${keptName(present.key, '*')}`),
      );
  }
}

export async function run(file: string, options: BucketOptions & { key?: string }): Promise<void> {
  const key = keyFor(file, options.key);
  const input = await statInput(file);
  if (input.isDirectory()) throw new Failure(`Cannot read ${printable(file)}: it is a folder.`);
  if (input.size > MAX_OBJECT_BYTES) {
    throw new Failure(
      `${printable(file)} is over the bucket's limit of ${MAX_OBJECT_BYTES / 2 ** 30} GiB. "game-suite judge" has none.`,
    );
  }

  const body = file === STANDARD ? process.stdin : createReadStream(file, { highWaterMark: 1024 * 1024 });
  if (file !== STANDARD) await withFileErrors('read', file, () => once(body, 'ready'));
  const bucket = new JudgeBucket(options, input.size);
  try {
    if (options.key) await warnOfOwnResults(bucket, key);
    await writeWhole(STANDARD, async (write) => {
      const refusal: Uint8Array[] = [];
      let isRefused: boolean | undefined;
      for await (const piece of bucket.judge(key, body)) {
        isRefused ??= isErrorResults(Buffer.from(piece.subarray(0, 16)).toString());
        if (isRefused) refusal.push(piece);
        else await write(piece);
      }
      if (isRefused) throw new Failure(Buffer.concat(refusal).toString().trimEnd());
    });
    const summary = await bucket.summaryOf(key);
    if (summary) say(printable(summary));
    say(printable(`The results are at s3://${bucket.name}/${resultsKey(key)}`));
  } finally {
    bucket.close();
  }
}
