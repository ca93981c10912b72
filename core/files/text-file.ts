/**
 * Decodes a saved game or a profile, and splits it into lines. Unlike board files, these are small and are read whole.
 */
import { Refusal } from '../errors.ts';
import { MAX_FILE_BYTES } from '../limits.ts';
import { decodeText, LINE_END, normalise, notTextCause } from '../text/decode.ts';
import { quoted } from '../words.ts';

export function refuseIfTooLarge(size: number): void {
  if (size <= MAX_FILE_BYTES) return;
  throw new Refusal('unreadable', `The file is larger than ${MAX_FILE_BYTES / 1024} KiB, which no save or profile is.`);
}

export function decodeFile(bytes: Uint8Array): string {
  refuseIfTooLarge(bytes.length);
  return decodeText(bytes);
}

export interface TextLine {
  number: number;
  /** The line as the file has it, for quoting in a message. */
  raw: string;
  /** The line after `normalise`. */
  text: string;
}

export function textLines(text: string): TextLine[] {
  refuseIfTooLarge(text.length);
  const cause = notTextCause(text);
  if (cause) throw new Refusal('unreadable', `The file cannot be read: ${cause}.`);
  return text.split(LINE_END).map((raw, index) => ({ number: index + 1, raw, text: normalise(raw) }));
}

/** Makes the error for a faulty line. */
export function unreadable({ number, raw }: TextLine, cause: string): Refusal {
  return new Refusal('unreadable', `Line ${number}: ${cause} (found ${quoted(raw)}).`);
}
