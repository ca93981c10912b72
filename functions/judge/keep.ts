import { createHash } from 'node:crypto';
import { type FileStore, keepCopy } from '../../core/files/results-names.ts';
import type { Log } from '../aws/runtime.ts';
import type { Bucket, Destination, StoredObject } from './bucket.ts';

async function hashOf(bucket: Bucket, object: StoredObject): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of bucket.read(object)) hash.update(piece);
  return hash.digest('hex');
}

/**
 * Makes it safe to write to `key`. If the object there was not written by the judge, this first keeps a copy of it. A
 * write to the returned destination fails if yet another object has been put there in the meantime.
 */
export async function prepareDestination(bucket: Bucket, key: string, log: Log): Promise<Destination> {
  const replacing = await bucket.head(key);
  if (replacing && replacing.resultOf === undefined) {
    const store: FileStore = {
      hashOf: (name) => bucket.head(name).then((object) => object && hashOf(bucket, object)),
      copy: (_, to) => bucket.copy(replacing, { key: to, replacing: null }),
    };
    const kept = await keepCopy(store, key, await hashOf(bucket, replacing));
    log.warn('Kept', { key, kept, summary: `the judge did not write it, so it is now ${kept}` });
  }
  return { key, replacing };
}
