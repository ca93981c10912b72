/** The bucket is a plain folder, so another program can touch an upload before the server has recorded it. */
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { dataPaths } from '../../local/data-folder.ts';
import { stampOf } from '../../local/s3/records.ts';
import { FolderStore } from '../../local/s3/store.ts';
import { scratch } from '../support/scratch.ts';

const BY_THE_JUDGE = { source: 'abc' };

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

/** Uploads a file, and calls `interfere` with the bucket's folder in the instant that the file appears there. */
async function upload(key, interfere) {
  const store = new FolderStore(dataPaths(scratch()));
  const staged = await store.stage(Readable.from([Buffer.from('X wins\n')]));
  // File times advance in steps of some milliseconds. After this wait, an edit gets a later time than the upload.
  await sleep(20);
  const rename = fs.renameSync;
  vi.spyOn(fs, 'renameSync').mockImplementationOnce((from, to) => {
    rename(from, to);
    interfere(store.root);
  });
  syncBuiltinESMExports();
  store.commit(key, staged, { contentType: 'text/plain', metadata: BY_THE_JUDGE });
  return store;
}

test("results whose folder is renamed at once are still the judge's", async () => {
  const store = await upload('a/results.txt', (root) => fs.renameSync(join(root, 'a'), join(root, 'b')));
  expect(store.head('b/results.txt').metadata).toEqual(BY_THE_JUDGE);
});

const EDITS = {
  'added to': (path) => fs.appendFileSync(path, 'my notes'),
  'rewritten at the same length': (path) => fs.writeFileSync(path, 'O wins\n'),
  replaced: (path) => {
    fs.writeFileSync(`${path}~`, 'O wins\n');
    fs.renameSync(`${path}~`, path);
  },
};

test.each(Object.entries(EDITS))("results that are %s at once are no longer the judge's", async (_, edit) => {
  const store = await upload('results.txt', (root) => edit(join(root, 'results.txt')));
  expect(store.head('results.txt').metadata).toEqual({});
});

test.each(Object.entries(EDITS))('a board file that is %s at once is a new upload', async (_, edit) => {
  const store = await upload('boards', (root) => edit(join(root, 'boards')));
  const [file] = await store.files();
  expect(store.records.get('boards').stamp).not.toBe(stampOf(file.stats));
});
