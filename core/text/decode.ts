/** Turns a file's bytes into plain text. */
import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';

/** The character that decoding puts in place of a byte that is not valid UTF-8. */
export const REPLACEMENT_CHARACTER = '\ufffd';
/** LF, CRLF or CR. It also matches CR CR LF, which Python's csv module can write on Windows. */
export const LINE_END = /\r{0,2}\n|\r/;
export const SAVE_AS_UTF8 = 'save the file as UTF-8';

// biome-ignore lint/suspicious/noControlCharactersInRegex: it exists to find control characters
const CONTROL_THAT_NO_EDITOR_WRITES = /[\x00-\x08\x0e-\x19\x1c-\x1f]/;
/** A terminal's colour codes, the end-of-file mark of DOS, characters of no width, and a byte order mark. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: it exists to find control characters
const INVISIBLE = /\x1b\[[\d;]*m|[\x1a\u200b\u200e\u200f\u2060\ufeff]/g;
const FULL_WIDTH_ASCII = /[\uff01-\uff5e]/g;
/** Excel's and LibreOffice's own formats are zip files too. */
const ZIP_SIGNATURE = 'PK\x03\x04';

/** Decodes as UTF-8, unless a byte order mark says UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** If `text` was decoded from a binary file, returns what to tell the user. Returns null for real text. */
export function notTextCause(text: string): string | null {
  if (!CONTROL_THAT_NO_EDITOR_WRITES.test(text)) return null;
  return text.startsWith(ZIP_SIGNATURE)
    ? 'this is a spreadsheet or an archive, not a text file; save it as CSV, or unpack it'
    : 'this is not a text file; save it as plain text or CSV, in UTF-8';
}

/**
 * Replaces unusual spaces, vertical bars and full-width letters by their ASCII forms, and drops invisible characters.
 */
export function normalise(line: string): string {
  const isPlainAscii = /^[ -~\t]*$/.test(line);
  if (isPlainAscii) return line;
  return (
    line
      .replace(INVISIBLE, '')
      .replace(FULL_WIDTH_ASCII, (wide) => wide.normalize('NFKC'))
      // Word processors turn a row of three dots into one character.
      .replaceAll('…', '...')
      .replace(/[^\S\t]/g, ' ')
      .replace(/[│┃║¦]/g, '|')
  );
}
