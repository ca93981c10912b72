/**
 * A backup is lines of JSON: a header, a line for each table item in DynamoDB's own notation, and last the SHA-256 of
 * all the lines before. Items are copied as they are, since each carries the number of its own format.
 */
import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import { Refusal } from '../../core/errors.ts';
import { VERSION } from '../../core/version.ts';
import { withProgress } from '../io/progress.ts';

export type StoredItem = Record<string, AttributeValue>;

const FILE_FORMAT = 1;
const DAMAGED = 'it has been cut off or changed';
const CHUNK_BYTES = 64 * 1024;
/** An editor may have put a byte order mark before the header. */
const HEADER_START = /^\ufeff?\{"gameSuiteBackup":(\d+),/;
const MAX_HEADER_BYTES = 100;
/** An item has at most 400 KB, which JSON can make six times as long. */
const MAX_LINE_LENGTH = 4 * 1024 * 1024;

/** Yields the bytes of a backup: the header, a piece for each page of items, and the hash. */
export async function* backupBytes(pages: AsyncIterable<StoredItem[]>): AsyncGenerator<Uint8Array> {
  const hash = createHash('sha256');
  function linesOf(values: object[]): Buffer {
    const bytes = Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join(''));
    hash.update(bytes);
    return bytes;
  }
  yield linesOf([{ gameSuiteBackup: FILE_FORMAT, release: VERSION, madeAt: new Date().toISOString() }]);
  for await (const page of pages) yield linesOf(page.map((Item) => ({ Item })));
  yield Buffer.from(`${JSON.stringify({ sha256: hash.digest('hex') })}\n`);
}

/** Returns the format number in a file's header, or null if the file is not a backup. */
export async function backupFormatOf(file: FileHandle): Promise<number | null> {
  const { buffer } = await file.read(Buffer.alloc(MAX_HEADER_BYTES), 0, MAX_HEADER_BYTES, 0);
  const format = HEADER_START.exec(String(buffer))?.[1];
  return format ? Number(format) : null;
}

function unreadable(cause: string): Refusal {
  return new Refusal('unreadable', `${cause}. Nothing was restored from it.`);
}

function parseLine(line: string): { Item?: StoredItem; sha256?: string } {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    throw unreadable(DAMAGED);
  }
}

/** Reads a file from its start. Unlike `file.createReadStream`, this leaves it open to be read a second time. */
async function* chunksIn(file: FileHandle): AsyncGenerator<Uint8Array> {
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(CHUNK_BYTES), position });
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

async function* linesIn(file: FileHandle, activity: string): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let unfinished = '';
  for await (const chunk of withProgress(chunksIn(file), activity, (await file.stat()).size)) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    if (unfinished.length > MAX_LINE_LENGTH) throw unreadable(DAMAGED);
    yield* lines;
  }
  yield unfinished + decoder.decode();
}

/**
 * Yields the items of a backup. Damage may show only at the end, so read the file through once before using any item.
 */
export async function* itemsIn(file: FileHandle, activity: string): AsyncGenerator<StoredItem> {
  const format = await backupFormatOf(file);
  if (format === null) throw unreadable('it is not a backup that "game-suite backup" made');
  if (format > FILE_FORMAT) throw unreadable('a later release made it, and is needed to read it');

  const hash = createHash('sha256');
  let isWhole = false;
  // The hash covers the trimmed lines and not the raw bytes, so it still matches after a copy has given the file
  // Windows's line ends.
  for await (const text of linesIn(file, activity)) {
    const line = text.trim();
    if (line === '') continue;
    const { Item, sha256 } = parseLine(line);
    if (isWhole) throw unreadable('something has been added to its end');
    isWhole = sha256 !== undefined && sha256 === hash.copy().digest('hex');
    hash.update(`${line}\n`);
    if (Item) yield Item;
  }
  if (!isWhole) throw unreadable(DAMAGED);
}
