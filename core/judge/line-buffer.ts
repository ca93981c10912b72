/** Turns a file's chunks of bytes into lines, wherever the chunks happen to end. UTF-16 is converted to UTF-8 first. */
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';
import { MAX_LINE_BYTES } from '../limits.ts';
import { LINE_END } from '../text/decode.ts';

/** A large chunk is read in blocks of this size, which fit in the processor's cache. */
const BLOCK_BYTES = 32 * 1024;
/** The buffer must hold an unfinished line and one block, which can grow when it is converted from UTF-16. */
export const BUFFER_BYTES = MAX_LINE_BYTES + 3 * BLOCK_BYTES;
/** Copying a block is much faster if it goes to an address that is a multiple of this. */
const ALIGNMENT = 64;

const utf8 = new TextDecoder();
const latin1 = new TextDecoder('latin1');
const lineEnds = new RegExp(LINE_END, 'g');

export class LineBuffer {
  /** The unread bytes are those of `bytes` from `position` up to `end`. The fast path moves `position` too. */
  position = 0;
  end = 0;
  /** Bytes move within the buffer as blocks arrive. A byte's index plus `baseOffset` stays the same when it moves. */
  baseOffset = 0;
  /** The encoding is known once the first two bytes have arrived, as they may be a byte order mark. */
  #isEncodingKnown = false;
  #utf16: InstanceType<typeof TextDecoder> | undefined;
  #isClosed = false;
  /** The buffer as a string with one character for each byte, in which a regular expression can find the line ends. */
  #asLatin1: string | undefined;

  constructor(readonly bytes: Uint8Array = new Uint8Array(BUFFER_BYTES)) {}

  get isUtf16(): boolean {
    return this.#utf16 !== undefined;
  }

  /** Loads a chunk one block at a time. After each block it yields, and the caller must read lines to make room. */
  *load(chunk: Uint8Array): Generator<{ isLastBlock: boolean }> {
    for (let at = 0; at < chunk.length; at += BLOCK_BYTES) {
      this.#append(chunk.subarray(at, at + BLOCK_BYTES));
      if (!this.#isEncodingKnown && this.end - this.position >= 2) this.#detectEncoding();
      if (this.#isEncodingKnown) yield { isLastBlock: at + BLOCK_BYTES >= chunk.length };
    }
  }

  /** Marks the end of the file, so that a last line without a line end can be read. */
  close(): void {
    this.#isClosed = true;
    // This flushes the UTF-16 decoder.
    this.#append(new Uint8Array(0));
  }

  /**
   * Returns the next line, or null if no whole line has arrived. A line of more than `MAX_LINE_BYTES` is returned early
   * and undecoded, with a character for each byte, so that the caller can tell from its length that it is too long.
   */
  nextLine(): string | null {
    const start = this.position;
    if (start === this.end) return null;
    this.#asLatin1 ??= latin1.decode(this.bytes.subarray(0, this.end));
    const text = this.#asLatin1;
    lineEnds.lastIndex = start;
    const lineEnd = lineEnds.exec(text);

    // One or two CRs at the end of the buffer may be the start of a CR LF or a CR CR LF whose rest has not yet arrived.
    const mayContinue = lineEnd === null || (lineEnd.index >= this.end - 2 && /^\r+$/.test(text.slice(lineEnd.index)));
    const isTooLong = this.end - start > MAX_LINE_BYTES + 2;
    if (mayContinue && !this.#isClosed && !isTooLong) return null;

    this.position = lineEnd ? lineEnds.lastIndex : this.end;
    const line = text.slice(start, lineEnd?.index);
    const needsDecoding = line.length <= MAX_LINE_BYTES && /[^ -~]/.test(line);
    return needsDecoding ? utf8.decode(this.bytes.subarray(start, start + line.length)) : line;
  }

  #detectEncoding(): void {
    const firstBytes = this.bytes.slice(this.position, this.end);
    const encoding = getBOMEncoding(firstBytes.subarray(0, 2));
    this.#isEncodingKnown = true;
    if (!encoding) return;
    // The first bytes were stored as they came. They are now dropped, and appended again through the decoder.
    this.#utf16 = new TextDecoder(encoding);
    this.position = this.end;
    this.#append(firstBytes);
  }

  /** Moves the unread bytes to the front of the buffer, and puts the block after them. */
  #append(block: Uint8Array): void {
    const unread = this.end - this.position;
    const blockStart = Math.ceil(unread / ALIGNMENT) * ALIGNMENT;
    const newPosition = blockStart - unread;
    this.bytes.copyWithin(newPosition, this.position, this.end);
    this.baseOffset += this.position - newPosition;
    this.position = newPosition;
    this.#asLatin1 = undefined;

    if (this.#utf16) {
      const text = this.#utf16.decode(block, { stream: !this.#isClosed });
      this.end = blockStart + new TextEncoder().encodeInto(text, this.bytes.subarray(blockStart)).written;
    } else {
      this.bytes.set(block, blockStart);
      this.end = blockStart + block.length;
    }
  }
}
