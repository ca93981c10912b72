/** The conditional writes behind upload links and restores, which the conformance run holds to real servers. */
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { marshall } from '@aws-sdk/util-dynamodb';
import { afterAll, expect, test } from 'vitest';
import { deletionsIn } from '../../cli/backup/deletions.ts';
import { putBack } from '../../cli/backup/put-back.ts';
import { randomId } from '../../core/ids.ts';
import { MAX_UPLOADS_PER_LINK } from '../../core/limits.ts';
import { createLink, hashIn } from '../../functions/links/record.ts';
import { LinkService } from '../../functions/links/service.ts';
import { GAMES_TABLE } from '../../functions/tables.ts';
import { clientConfig } from '../../local/clients.ts';
import { startBucket, startTable } from '../support/backends.ts';
import { X_WINS } from '../support/judge.ts';

const [bucket, games] = await Promise.all([startBucket(), startTable(GAMES_TABLE)]);
afterAll(() => Promise.all([bucket.close(), games.close()]));

test('a link takes exactly its number of files, though a crowd comes at once, and still answers a repeat', async () => {
  const { token, key } = await createLink(bucket, 'full/', 1);
  const tags = new Set(Array.from({ length: MAX_UPLOADS_PER_LINK - 3 }, (_, index) => String(index)));
  await games.table.put({ pk: `link#${hashIn(key)}`, sk: 'uploads', tags });

  const links = new LinkService(bucket, games.table);
  const uploads = Array.from({ length: 10 }, () => ({
    name: 'Ann',
    file: 'b',
    content: Buffer.from(X_WINS),
    requestId: randomId(),
  }));
  const sendAll = () =>
    Promise.all(uploads.map((upload) => links.upload(token, upload).catch(({ message }) => message)));
  const answers = await sendAll();
  expect(answers.filter((answer) => /has had its 2,000 files/.test(answer))).toHaveLength(7);
  expect(await sendAll()).toEqual(answers);
  expect((await bucket.s3.listObjectsV2({ Bucket: bucket.name, Prefix: 'full/Ann' })).KeyCount).toBe(3);
});

test('of several copies of an item that are put back at once, the newest stays', async () => {
  const table = { db: new DynamoDB(clientConfig(games.url)), name: games.name };
  const key = { pk: 'match#restored', sk: 'match' };
  const copies = [3, 1, 5, 2, 4].map((day) => ({ ...key, version: 1, updatedAt: `2027-01-0${day}T00:00:00.000Z` }));
  await Promise.all(copies.map((copy) => putBack(table, marshall(copy))));
  expect(await games.table.get(key)).toEqual(copies[2]);

  await putBack(table, marshall({ pk: 'visitor#gone', sk: 'deleted' }));
  expect(await deletionsIn(table)).toEqual(new Set(['visitor#gone']));
});
