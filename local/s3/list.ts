import type { BucketFile, FolderStore } from './store.ts';

const MAX_KEYS = 1000;
/** The query parameters that adjust a listing, as opposed to those that choose another operation. */
export const LIST_OPTIONS = [
  'prefix',
  'delimiter',
  'continuation-token',
  'start-after',
  'max-keys',
  'encoding-type',
  'fetch-owner',
  'max-buckets',
];

const byBytes = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** The answer to ListObjectsV2. */
export async function listObjects(store: FolderStore, bucket: string, query: URLSearchParams): Promise<object> {
  const prefix = query.get('prefix') ?? '';
  const delimiter = query.get('delimiter') ?? '';
  const token = query.get('continuation-token');
  const after = token ? Buffer.from(token, 'base64url').toString() : (query.get('start-after') ?? '');
  const maxKeys = Math.min(Number(query.get('max-keys') ?? MAX_KEYS), MAX_KEYS);
  const isEncoded = query.get('encoding-type') === 'url';
  const shown = (text: string): string => (isEncoded ? encodeURIComponent(text).replaceAll('%2F', '/') : text);

  /** Each file by its key. A common prefix, which is how S3 lists a subfolder, has null instead. */
  const entries = new Map<string, BucketFile | null>();
  for (const file of await store.files(prefix)) {
    const cut = delimiter ? file.key.indexOf(delimiter, prefix.length) : -1;
    if (cut < 0) entries.set(file.key, file);
    else entries.set(file.key.slice(0, cut + delimiter.length), null);
  }
  const remaining = [...entries].filter(([name]) => byBytes(name, after) > 0).sort(([a], [b]) => byBytes(a, b));
  const page = remaining.slice(0, maxKeys);
  const last = remaining.length > maxKeys ? page.at(-1)?.[0] : undefined;

  return {
    ListBucketResult: {
      Name: bucket,
      Prefix: shown(prefix),
      Delimiter: delimiter ? shown(delimiter) : undefined,
      EncodingType: isEncoded ? 'url' : undefined,
      KeyCount: page.length,
      MaxKeys: maxKeys,
      IsTruncated: last !== undefined,
      NextContinuationToken: last && Buffer.from(last).toString('base64url'),
      Contents: page.flatMap(([name, file]) => {
        if (!file) return [];
        const { uploadedAt, etag, size } = store.describe(file);
        return { Key: shown(name), LastModified: uploadedAt, ETag: `"${etag}"`, Size: size, StorageClass: 'STANDARD' };
      }),
      CommonPrefixes: page.flatMap(([name, file]) => (file ? [] : { Prefix: shown(name) })),
    },
  };
}
