/** The whole system on one machine: the real handlers and SDK clients, against stand-ins for AWS. */
import { rmSync, writeFileSync } from 'node:fs';
import { S3Client } from '@aws-sdk/client-s3';
import { SQSClient } from '@aws-sdk/client-sqs';
import { handle } from 'hono/aws-lambda';
import { isDiskFull } from '../core/error-code.ts';
import { MATCH_IDLE_DAYS } from '../core/limits.ts';
import { createApi } from '../functions/api/app.ts';
import { type Log, statusOf } from '../functions/aws/runtime.ts';
import { Table } from '../functions/aws/table.ts';
import { Bucket } from '../functions/judge/bucket.ts';
import { createJudgeHandler } from '../functions/judge/consumer.ts';
import { Folders } from '../functions/judge/folders.ts';
import { Pusher } from '../functions/live/pusher.ts';
import { createLiveHandler } from '../functions/live/subscriber.ts';
import { LIVE_STAGE } from '../functions/site.ts';
import { BUCKET, CREDENTIALS, clientConfig, LOCAL_FOLDERS_TABLE, LOCAL_GAMES_TABLE } from './clients.ts';
import { type Addresses, type DataPaths, dataPaths, type Running } from './data-folder.ts';
import { DISK_FULL_STATUS, StartError } from './errors.ts';
import { s3Event } from './events.ts';
import { listen, listenPrivately, serverFor } from './http.ts';
import { refuseLongName } from './long-names.ts';
import { reachableAddresses, urlOf } from './network.ts';
import { openDataFolder } from './open-data.ts';
import { Queue } from './queue.ts';
import { limitBrokenBy } from './s3/keys.ts';
import { s3Handler } from './s3/server.ts';
import { FolderStore } from './s3/store.ts';
import { recover, watchFolder } from './s3/watcher.ts';
import { type ApiHandler, siteServer } from './site.ts';
import { Sockets } from './sockets.ts';

export interface SystemOptions {
  data: string;
  /** The site's port; the bucket takes the next. 0 takes any two that are free. */
  port: number;
  /**
   * An address of this machine at which other devices may reach the site. The other servers stay on the loopback
   * address.
   */
  host?: string | undefined;
  /** The origin at which a proxy offers the site. */
  publicUrl?: string | undefined;
  siteFolder: string;
  log: Log;
}

export interface System {
  addresses: Addresses;
  paths: DataPaths;
  /** The database's address. */
  dynamodb: string;
  close(): Promise<void>;
}

/**
 * Registers `part` to be closed when the system stops, and returns it. The part that was registered last closes first.
 */
type CloseLater = <Part extends { close(): unknown } | { destroy(): unknown }>(part: Part) => Part;

interface Dependencies {
  closeLater: CloseLater;
  log: Log;
  s3: S3Client;
  table(name: string): Table;
}

/** Anyone can send requests with ever new host names, so the number of different warnings is limited. */
const MAX_WARNINGS = 100;

/** Wraps `warn` so that a warning which would come with every scan or request is logged only once. */
function oncePerText(warn: (text: string) => void): (text: string) => void {
  const seen = new Set<string>();
  return (text) => {
    if (seen.has(text) || seen.size >= MAX_WARNINGS) return;
    seen.add(text);
    warn(text);
  };
}

async function startJudge({ closeLater, log, s3, table }: Dependencies, store: FolderStore): Promise<void> {
  const queue = new Queue();
  const folders = table(LOCAL_FOLDERS_TABLE);
  store.onCreated = (object) => {
    const onDone = (): void => store.markHandled(object);
    const limit = limitBrokenBy(object.key);
    if (!limit) return queue.send(JSON.stringify(s3Event(BUCKET, object)), onDone);
    refuseLongName({ bucket: new Bucket(s3, BUCKET), folders: new Folders(folders), log }, object, limit)
      .then(onDone)
      .catch((error: unknown) => log.error('The refusal could not be written', { key: object.key, error }));
  };
  store.onBadName = oncePerText((key) => log.warn('Not judged', { key, summary: 'its name is not UTF-8; rename it' }));
  await recover(store);

  const queueUrl = closeLater(await listenPrivately(queue.endpoint)).url;
  const sqs = closeLater(new SQSClient(clientConfig(queueUrl)));
  queue.consumeWith(createJudgeHandler({ s3, sqs, queueUrl, table: folders, log }));
  closeLater({ close: () => queue.consumeWith(null) });
  closeLater(watchFolder(store, (error) => log.error('Files that were copied in could not be taken', { error })));
}

function explainFullDisk(error: unknown): string | null {
  return statusOf(error) === DISK_FULL_STATUS ? "The server's disk is full, so this was not stored." : null;
}

async function startGames(
  dependencies: Dependencies,
  { port, host, publicUrl, siteFolder: folder }: SystemOptions,
): Promise<string> {
  const { closeLater, log, s3 } = dependencies;
  const table = dependencies.table(LOCAL_GAMES_TABLE);
  const sockets = new Sockets();
  const management = closeLater(await listenPrivately(sockets.endpoint));
  const pusher = closeLater(new Pusher(table, clientConfig(`${management.url}/${LIVE_STAGE}`), log));
  const api = createApi({
    table,
    pusher,
    bucket: { s3, name: BUCKET },
    matchIdleDays: MATCH_IDLE_DAYS,
    log,
    explainOutage: explainFullDisk,
  });
  const server = siteServer({
    folder,
    api: handle(api) as unknown as ApiHandler,
    live: createLiveHandler(table, pusher),
    sockets,
    isShared: host !== undefined,
    publicUrl,
    onRefused: oncePerText((summary) => log.warn('A request was refused', { summary })),
  });
  const site = closeLater(await listen(server, port, host));
  closeLater(sockets);
  return site.url;
}

export async function startSystem(options: SystemOptions): Promise<System> {
  const { data, port, host, publicUrl, log } = options;
  const paths = dataPaths(data);
  const closers: (() => unknown)[] = [];
  const closeLater: CloseLater = (part) => {
    closers.push(() => ('close' in part ? part.close() : part.destroy()));
    return part;
  };
  async function close(): Promise<void> {
    for (const closer of closers.splice(0).reverse()) await closer();
  }

  try {
    const dynamodb = closeLater(await openDataFolder(paths, log)).url;
    const store = new FolderStore(paths);
    // The functions reach the bucket on a port of their own, so that they can start before its usual port is tried.
    const privateBucket = closeLater(await listenPrivately(s3Handler(store)));
    const s3 = closeLater(new S3Client(clientConfig(privateBucket.url)));
    const table = (name: string): Table => closeLater(new Table(name, clientConfig(dynamodb)));
    await startJudge({ closeLater, log, s3, table }, store);
    const site = await startGames({ closeLater, log, s3, table }, options);

    const bucketServer = serverFor(s3Handler(store, { ownUserOnly: true }));
    const bucket = closeLater(await listen(bucketServer, port === 0 ? 0 : port + 1));
    const network = host && reachableAddresses(host).map((address) => urlOf(address, new URL(site).port || 80));
    const addresses: Addresses = {
      site,
      ...(network && { network }),
      ...(publicUrl && { publicUrl }),
      s3: bucket.url,
      bucket: BUCKET,
      ...CREDENTIALS,
    };
    // The database's address has its secret in it, so only the owner may read this file.
    writeFileSync(paths.addresses, JSON.stringify({ ...addresses, dynamodb } satisfies Running), { mode: 0o600 });
    closeLater({ close: () => rmSync(paths.addresses, { force: true }) });
    return { addresses, paths, dynamodb, close };
  } catch (error) {
    await close();
    throw isDiskFull(error) ? new StartError(`The data folder ${paths.root} cannot be used: its disk is full.`) : error;
  }
}
