import { readFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { VERSION } from '../core/version.ts';
import { printable } from '../core/words.ts';
import type { Log } from '../functions/aws/runtime.ts';
import { REGION } from '../local/clients.ts';
import { StartError } from '../local/errors.ts';
import { type System, startSystem } from '../local/system.ts';
import { Failure, say } from './failure.ts';
import { JudgeBucket } from './io/bucket.ts';
import { qrCode } from './io/qr-code.ts';

/**
 * Resolves a path from the package's root. The build puts all of the command in `dist/cli/`, two folders below that.
 */
function inPackage(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

const SITE_FOLDER = inPackage('dist/web');
const EXAMPLE_FILE = inPackage('examples/boards.txt');

interface Options {
  data: string;
  port: number;
  host?: string;
  publicUrl?: string;
  json?: boolean;
  example?: boolean;
}

const EXAMPLE_KEY = 'example/boards.txt';

function logLine(level: string, message: string, { key, summary, error }: Record<string, unknown>): void {
  const details = [key, summary, error instanceof Error ? error.message : error].filter(Boolean).join(': ');
  say(printable(`${new Date().toISOString()} ${level.padEnd(5)} ${message} ${details}`));
}

async function judgeExample({ addresses }: System, data: string): Promise<string> {
  const bucket = new JudgeBucket({ endpoint: addresses.s3, data });
  const boards = await readFile(EXAMPLE_FILE);
  try {
    return String(await buffer(bucket.judge(EXAMPLE_KEY, boards)));
  } finally {
    bucket.close();
  }
}

function welcome({ addresses: { site, s3, bucket, accessKeyId, secretAccessKey }, paths }: System): string {
  const nearby = relative('.', paths.bucket);
  return `
Game Suite ${VERSION} is running. Ctrl-C stops it.

  Play     ${site}
  Judge    copy a board file into ${nearby.startsWith('..') ? paths.bucket : nearby}; results.txt appears beside it
  Bucket   s3://${bucket} at ${s3}, for example:
           AWS_ACCESS_KEY_ID=${accessKeyId} AWS_SECRET_ACCESS_KEY=${secretAccessKey} \\
             aws s3 cp FILE s3://${bucket}/ --endpoint-url ${s3} --region ${REGION}
  Data     ${paths.root}
`;
}

function invitation(who: string, [likeliest, ...others]: string[]): string {
  if (!likeliest)
    return 'This machine is on no network, so no other device can reach the site. Join one and start again.\n';
  const otherwise = others.length > 0 ? `If phones cannot reach it, try ${others.join(' or ')}\n` : '';
  return `${who} can play at ${likeliest}
Use that address on this machine too, so that your invitations work on theirs.
${otherwise}
${qrCode(likeliest)}
`;
}

export async function run({ data, port, host, publicUrl, json, example }: Options): Promise<void> {
  let isStopping = false;
  function logAt(level: string): Log['info'] {
    return (message, details) => isStopping || logLine(level, message, details);
  }
  const log: Log = { info: logAt('INFO'), warn: logAt('WARN'), error: logAt('ERROR') };
  const options = { data, port, host, publicUrl, siteFolder: SITE_FOLDER, log };
  const system = await startSystem(options).catch((error: unknown) => {
    throw error instanceof StartError ? new Failure(error.message) : error;
  });
  // npm passes on a Ctrl-C that the terminal has already sent, so a signal can come twice.
  const stop = (): void => {
    if (!isStopping) void system.close().finally(() => process.exit());
    isStopping = true;
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);

  if (json) return console.log(JSON.stringify(system.addresses));
  if (example) {
    const results = await judgeExample(system, data).catch((error: Error) => `${error.message}\n`);
    process.stdout.write(`\nThe example went through the bucket as ${EXAMPLE_KEY}. Its results.txt:\n\n${results}`);
  }
  console.log(welcome(system));
  const { network } = system.addresses;
  if (publicUrl) console.log(invitation('Through your proxy, people', [publicUrl]));
  else if (network) console.log(invitation('Anyone on this network', network));
}
