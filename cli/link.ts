/** Makes, lists and revokes upload links. */

import { paginateListObjectsV2 } from '@aws-sdk/client-s3';
import { DEFAULT_LINK_DAYS, makeLink, parseLink } from '../core/links/link.ts';
import { printable } from '../core/words.ts';
import { type BucketClient, readText } from '../functions/aws/s3.ts';
import {
  createLink,
  hashIn,
  invalidFolderReason,
  type LinkRecord,
  readRecord,
  recordKeyOf,
  SITE_ADDRESS_KEY,
} from '../functions/links/record.ts';
import { BUCKET } from '../local/clients.ts';
import { type Addresses, addressForOthers, runningAt } from '../local/data-folder.ts';
import { isLoopbackHost } from '../local/http.ts';
import { EXIT, Failure, say } from './failure.ts';
import { type BucketOptions, JudgeBucket } from './io/bucket.ts';
import { qrCode } from './io/qr-code.ts';

interface Options extends BucketOptions {
  days?: number;
  site?: string;
  list?: boolean;
  revoke?: string;
  json?: boolean;
}

/** A link as it can be listed later. Its secret is not stored, so the start of the secret's hash serves as its `id`. */
interface StoredLink extends LinkRecord {
  id: string;
  key: string;
}

const SHORT_HASH_LENGTH = 10;
const MAX_ADDRESS_BYTES = 1024;

const idOf = (recordKey: string): string => (hashIn(recordKey) ?? '').slice(0, SHORT_HASH_LENGTH);
const formatTime = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;

function folderNamed(given: string): string {
  const folder = given.endsWith('/') ? given : `${given}/`;
  const reason = invalidFolderReason(folder);
  if (reason) throw new Failure(`Cannot use the folder ${printable(given)}: ${reason}.`, EXIT.usage);
  return folder;
}

/** Returns the addresses of the local server whose bucket the options name, or null if they name another bucket. */
function localSystem({ bucket = BUCKET, endpoint, data }: Options): Addresses | null {
  if (bucket !== BUCKET) return null;
  const running = runningAt(data);
  if (endpoint !== undefined) return endpoint === running?.s3 ? running : null;
  // `submit` would try the usual port, but a link must not be made in the bucket of some other data folder.
  if (!running)
    throw new Failure(
      `No server is running on ${printable(data)}. Start "game-suite serve", or name its folder with --data or a deployed bucket with --bucket.`,
    );
  return running;
}

async function deployedSite(bucket: BucketClient): Promise<string> {
  const stored = await readText(bucket, SITE_ADDRESS_KEY, MAX_ADDRESS_BYTES);
  if (!stored) throw new Failure("The site's address is not known. Give it with --site.");
  return stored.text;
}

async function make(bucket: JudgeBucket, folder: string, options: Options): Promise<void> {
  const site = options.site ?? (await bucket.call(deployedSite));
  const days = options.days ?? DEFAULT_LINK_DAYS;
  const { token, key, expires } = await bucket.call((client) => createLink(client, folder, days));

  const link = makeLink({ site, token });
  if (options.json) console.log(JSON.stringify({ link, folder, expires }));
  else {
    console.log(`${link}\n\n${qrCode(link)}\n`);
    say(
      `Anyone with this link can upload to ${printable(folder)} until ${formatTime(expires)}. Its id is ${idOf(key)}.`,
    );
    say('Keep the link now: it is not stored, so it cannot be shown again.');
  }
  if (isLoopbackHost(new URL(site).host))
    say(
      'This link works only on this machine. For other devices, start "game-suite serve" with --host, and make another.',
    );
}

async function linksUnder(bucket: BucketClient, Prefix: string): Promise<StoredLink[]> {
  const links: StoredLink[] = [];
  for await (const { Contents = [] } of paginateListObjectsV2({ client: bucket.s3 }, { Bucket: bucket.name, Prefix })) {
    for (const { Key: key = '' } of Contents) {
      const record = hashIn(key) && (await readRecord(bucket, key));
      if (record) links.push({ ...record, id: idOf(key), key });
    }
  }
  return links;
}

async function list(bucket: JudgeBucket, under: string, { json }: Options): Promise<void> {
  const links = await bucket.call((client) => linksUnder(client, under));
  if (links.length === 0) say('There are no links.');
  for (const { id, folder, expires } of links) {
    const state = Date.parse(expires) > Date.now() ? 'until  ' : 'expired';
    console.log(
      json ? JSON.stringify({ id, folder, expires }) : `${id}  ${state} ${formatTime(expires)}  ${printable(folder)}`,
    );
  }
}

async function findLink(bucket: BucketClient, linkOrId: string, under: string): Promise<StoredLink | undefined> {
  const key = recordKeyOf(parseLink(linkOrId)?.token ?? '');
  if (!key) return (await linksUnder(bucket, under)).find(({ id }) => id === linkOrId);
  const record = await readRecord(bucket, key);
  return record ? { ...record, id: idOf(key), key } : undefined;
}

async function revoke(bucket: JudgeBucket, linkOrId: string, under: string): Promise<void> {
  const link = await bucket.call((client) => findLink(client, linkOrId, under));
  if (!link)
    throw new Failure('This bucket has no such link. Give the whole link, or an id from "game-suite link --list".');
  await bucket.delete(link.key);
  say(`The link to ${printable(link.folder)} is revoked. What was uploaded stays.`);
}

export async function run(given: string | undefined, options: Options): Promise<void> {
  const folder = given === undefined ? '' : folderNamed(given);
  const local = localSystem(options);
  const site = options.site ?? (local ? addressForOthers(local) : undefined);
  const bucket = new JudgeBucket(options);
  try {
    if (options.list) await list(bucket, folder, options);
    else if (options.revoke !== undefined) await revoke(bucket, options.revoke, folder);
    else if (folder) await make(bucket, folder, { ...options, site });
    else throw new Failure('Name the folder that the link is for, as in "game-suite link 7b/".', EXIT.usage);
  } finally {
    bucket.close();
  }
}
