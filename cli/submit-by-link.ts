/** `submit --link`: an upload through the site's API, with no credentials. */
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { randomId } from '../core/ids.ts';
import { MAX_UPLOAD_BYTES } from '../core/limits.ts';
import { type ApiFetch, LinkClient, LinkError } from '../core/links/client.ts';
import { parseLink, UPLOAD_TOO_LARGE } from '../core/links/link.ts';
import { printable } from '../core/words.ts';
import { API_PATH } from '../functions/site.ts';
import { readBody } from '../local/http.ts';
import { EXIT, Failure, say, withFileErrors } from './failure.ts';
import { STANDARD } from './io/output.ts';

interface Options {
  link: string;
  name?: string;
  timeout?: number;
}

const WAIT_SECONDS = 60;

/** Makes the server's text safe to show on a terminal, and keeps its line breaks. */
const printableLines = (text: string): string => text.split('\n').map(printable).join('\n');

async function contentOf(file: string): Promise<Uint8Array<ArrayBuffer>> {
  const stream = file === STANDARD ? process.stdin : createReadStream(file, { end: MAX_UPLOAD_BYTES });
  const content = await withFileErrors('read', file, () => readBody(stream, MAX_UPLOAD_BYTES));
  if (!content) throw new Failure(`${printable(file)} is too large. ${UPLOAD_TOO_LARGE}`);
  return new Uint8Array(content);
}

export async function run(file: string, { link: given, name, timeout = WAIT_SECONDS }: Options): Promise<void> {
  const link = parseLink(given.trim());
  if (!link) throw new Failure('That is not an upload link. Copy all of it, and put it in quotes.', EXIT.usage);
  if (name === undefined) throw new Failure('Say whose file it is, as in --name "Ada Lovelace".', EXIT.usage);
  const content = await contentOf(file);

  const send: ApiFetch = (path, init) => fetch(link.site + API_PATH + path, init);
  const client = new LinkClient(send, link.token, timeout * 1000);
  try {
    const upload = { name, file: file === STANDARD ? '' : basename(file), content, requestId: randomId() };
    const receipt = await client.upload(upload, () => say(`No answer from ${link.site} yet. Trying again…`));
    say(printable(`Uploaded as ${receipt.key}`));
    const outcome = await client.outcomeOf(receipt);
    if (outcome.state === 'refused') throw new Failure(printableLines(outcome.results.trimEnd()));
    process.stdout.write(printableLines(outcome.results));
    if (outcome.summary) say(printable(outcome.summary));
  } catch (error) {
    throw error instanceof LinkError ? new Failure(printable(error.message)) : error;
  }
}
