/** The bucket is a plain folder, so another program can get in between any two steps of the server. */
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { dataPaths } from '../../local/data-folder.ts';
import { stampOf } from '../../local/s3/records.ts';
import { FolderStore } from '../../local/s3/store.ts';
import { watchFolder } from '../../local/s3/watcher.ts';
import { folderWith, scratch } from '../support/scratch.ts';

const BY_THE_JUDGE = { source: 'abc' };

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

const stage = (store) => store.stage(Readable.from([Buffer.from('X wins\n')]));
const commit = (store, key, staged, metadata = {}) =>
  store.commit(key, staged, { contentType: 'text/plain', metadata });

/** Uploads a file, and calls `interfere` with the bucket's folder in the instant that the file appears there. */
async function upload(key, interfere) {
  const store = new FolderStore(dataPaths(scratch()));
  const staged = await stage(store);
  // File times advance in steps of some milliseconds. After this wait, an edit gets a later time than the upload.
  await sleep(20);
  const rename = fs.renameSync;
  vi.spyOn(fs, 'renameSync').mockImplementationOnce((from, to) => {
    rename(from, to);
    interfere(store.root);
  });
  syncBuiltinESMExports();
  commit(store, key, staged, BY_THE_JUDGE);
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

// The steps that follow each other without an `await` leave the watcher no time for a scan between them. The short
// sleeps give files different times, and let the watcher's first scan finish.
describe('a folder that is moved', () => {
  function watchedStore() {
    const store = new FolderStore(dataPaths(scratch()));
    onTestFinished(watchFolder(store, expect.unreachable).close);
    return store;
  }
  async function arrivalOf(store, key) {
    await expect.poll(() => store.records.get(key)).toBeDefined();
    return Date.parse(store.records.get(key).uploadedAt);
  }

  test('is older than a file that is uploaded into it at once', async () => {
    const prepared = folderWith({ '7b/old': 'XXX' });
    await sleep(20);
    const store = watchedStore();
    const staged = await stage(store);
    await sleep(20);
    fs.renameSync(join(prepared.cwd, '7b'), join(store.root, '7b'));
    commit(store, '7b/new', staged);
    expect(await arrivalOf(store, '7b/old')).toBeLessThan(await arrivalOf(store, '7b/new'));
  });

  test('is newer than the folder that it replaces, even if it was made only just before', async () => {
    const store = watchedStore();
    const staged = await stage(store);
    await sleep(20);
    const prepared = folderWith({ '7b/old': 'XXX' });
    const replaced = commit(store, '7b/gone', staged);
    fs.rmSync(join(store.root, '7b'), { recursive: true });
    fs.renameSync(join(prepared.cwd, '7b'), join(store.root, '7b'));
    expect(await arrivalOf(store, '7b/old')).toBeGreaterThan(Date.parse(replaced.uploadedAt));
  });

  test("away before the judge reaches it has its boards judged when it is back, and its results are still the judge's", async () => {
    const store = watchedStore();
    const [boards, results] = [await stage(store), await stage(store)];
    const objects = [commit(store, '7b/boards', boards), commit(store, '7b/results.txt', results, BY_THE_JUDGE)];
    const [inBucket, away] = [join(store.root, '7b'), join(scratch(), '7b')];
    fs.renameSync(inBucket, away);
    for (const object of objects) store.markHandled(object);

    store.onCreated = vi.fn();
    fs.renameSync(away, inBucket);
    await expect.poll(() => store.onCreated.mock.calls.map(([{ key }]) => key)).toEqual(['7b/boards']);
    expect(store.head('7b/results.txt').metadata).toEqual(BY_THE_JUDGE);
  });
});
