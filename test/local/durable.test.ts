/** A test cannot cut the power, so these check that a write has been flushed to the disk by the time it is confirmed. */
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { S3 } from '@aws-sdk/client-s3';
import { ClassicLevel } from 'classic-level';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { writeWhole } from '../../cli/io/output.ts';
import { GAMES_TABLE } from '../../functions/tables.ts';
import { BUCKET, clientConfig } from '../../local/clients.ts';
import { dataPaths } from '../../local/data-folder.ts';
import { listen, serverFor } from '../../local/http.ts';
import { s3Handler } from '../../local/s3/server.ts';
import { FolderStore } from '../../local/s3/store.ts';
import { startTable } from '../support/backends.ts';
import { scratch } from '../support/scratch.ts';

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

/** Returns a function that says whether the file or folder at a path has been flushed since this call. */
function watchFlushes() {
  const inodes = new Set();
  for (const name of ['fsync', 'fsyncSync']) {
    const flush = fs[name];
    vi.spyOn(fs, name).mockImplementation((fd, ...rest) => {
      inodes.add(fs.fstatSync(fd).ino);
      return flush(fd, ...rest);
    });
  }
  syncBuiltinESMExports();
  return (path) => inodes.has(fs.statSync(path).ino);
}

async function localBucket() {
  const paths = dataPaths(scratch());
  const server = await listen(serverFor(s3Handler(new FolderStore(paths))));
  onTestFinished(server.close);
  return { ...paths, s3: new S3(clientConfig(server.url)) };
}

/** Windows cannot flush a folder. */
const testOnUnix = test.skipIf(process.platform === 'win32');

test('an item is written with a flush of the log', async () => {
  const { table, close } = await startTable(GAMES_TABLE);
  onTestFinished(close);
  const batch = vi.spyOn(ClassicLevel.prototype, 'batch');
  await table.put({ pk: 'a', sk: 'b' });
  expect(batch.mock.calls).toEqual([[[expect.objectContaining({ type: 'put' })], { sync: true }]]);
});

testOnUnix('an upload is flushed with its record and every folder that leads to them', async () => {
  const { s3, bucket, records } = await localBucket();
  const isFlushed = watchFlushes();
  await s3.putObject({ Bucket: BUCKET, Key: '7b/ann/boards', Body: 'XXX' });
  const inBucket = ['.', '7b', '7b/ann', '7b/ann/boards'].map((path) => join(bucket, path));
  const inRecords = ['.', ...fs.readdirSync(records)].map((path) => join(records, path));
  expect([...inBucket, ...inRecords].filter((path) => !isFlushed(path))).toEqual([]);
});

testOnUnix('a deletion is flushed, so that a revoked link stays revoked', async () => {
  const { s3, bucket } = await localBucket();
  await s3.putObject({ Bucket: BUCKET, Key: '.link-1', Body: '{}' });
  const isFlushed = watchFlushes();
  await s3.deleteObject({ Bucket: BUCKET, Key: '.link-1' });
  expect(isFlushed(bucket)).toBe(true);
});

testOnUnix("a backup's name is flushed with it", async () => {
  const folder = scratch();
  const isFlushed = watchFlushes();
  await writeWhole(join(folder, 'games.backup'), (write) => write(Buffer.from('{}')), { durable: true });
  expect(isFlushed(folder)).toBe(true);
});
