/** A table in a text file, whose cells can be changed while every other byte stays as it was. */
import { isUtf8 } from 'node:buffer';
import { CsvError, parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { Refusal } from '../../../core/errors.ts';
import { notTextCause } from '../../../core/text/decode.ts';

export interface SheetCell {
  /** Trimmed. */
  text: string;
  isQuoted: boolean;
  /** Where it starts and ends in the sheet's `body`. */
  start: number;
  end: number;
}

export interface CellEdit {
  row: SheetCell[];
  column: number;
  text: string;
}

const DELIMITERS = [',', ';', '\t'];
const [CR, LF] = [13, 10];

interface Encoding {
  mark: number[];
  /** Neither function loses anything, whatever the bytes are. */
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

const using = (name: BufferEncoding, mark: number[] = []): Encoding => ({
  mark,
  decode: (bytes) => bytes.toString(name),
  encode: (text) => Buffer.from(text, name),
});

/** Excel saves in UTF-8, in UTF-16, or in the machine's own code page, which is kept as it is and read as Latin-1. */
function encodingOf(bytes: Buffer): Encoding {
  const marked = [using('utf8', [0xef, 0xbb, 0xbf]), using('utf16le', [0xff, 0xfe])];
  return (
    marked.find(({ mark }) => mark.every((byte, at) => bytes[at] === byte)) ?? using(isUtf8(bytes) ? 'utf8' : 'latin1')
  );
}

/** Throws a `CsvError` if a quote is never closed. */
function parseCells(body: Buffer, delimiter: string): SheetCell[][] {
  let end = 0;
  let isFirstRow = true;
  function cast(
    value: string,
    { index, bytes, quoting }: { index: number; bytes: number; quoting: boolean },
  ): SheetCell {
    const separator = index === 0 && body[end] === CR && body[end + 1] === LF ? 2 : 1;
    const start = isFirstRow ? 0 : end + separator;
    [end, isFirstRow] = [bytes, false];
    return { text: value.trim(), isQuoted: quoting, start, end };
  }
  const options = {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    cast,
  };
  return parse(body, options) as unknown as SheetCell[][];
}

/** The delimiter that most rows have is the real one. Of two that every row has, commas are those inside the cells. */
function bestReading(body: Buffer): { delimiter: string; rows: SheetCell[][] } {
  const readings = DELIMITERS.flatMap((delimiter) => {
    try {
      const rows = parseCells(body, delimiter);
      const widths = rows.map(({ length }) => length);
      const widest = widths.reduce((most, width) => Math.max(most, width), 0);
      return [
        { delimiter, rows, widest, evenRows: widest > 1 ? widths.filter((width) => width > widest / 2).length : 0 },
      ];
    } catch (error) {
      if (error instanceof CsvError) return [];
      throw error;
    }
  });
  const hasUnclosedQuote = readings.every(({ widest }) => widest <= 1) && readings.length < DELIMITERS.length;
  const [best] = readings.sort((a, b) => b.evenRows - a.evenRows || b.widest - a.widest);
  if (!best || hasUnclosedQuote) throw new Refusal('unreadable', 'a quotation mark in it is never closed');
  return best;
}

export class CsvSheet {
  readonly rows: SheetCell[][];
  readonly delimiter: string;
  readonly #encoding: Encoding;
  /** The file as UTF-8, without its byte order mark. */
  readonly #body: Buffer;

  /** Throws a `Refusal` if the file is not a table in text. */
  constructor(bytes: Buffer) {
    this.#encoding = encodingOf(bytes);
    const text = this.#encoding.decode(bytes.subarray(this.#encoding.mark.length));
    const cause = notTextCause(text);
    if (cause) throw new Refusal('unreadable', cause);
    this.#body = Buffer.from(text);
    ({ rows: this.rows, delimiter: this.delimiter } = bestReading(this.#body));
  }

  /** The file with these cells changed. `edits` are in the order of their rows. A row that is too short is made longer. */
  withEdits(edits: CellEdit[]): Buffer {
    const pieces: string[] = [];
    let done = 0;
    for (const { row, column, text } of edits) {
      const rowEnd = row.at(-1)?.end ?? done;
      const { start, end, isQuoted } = row[column] ?? { start: rowEnd, end: rowEnd, isQuoted: false };
      const cell = stringify([[text]], { delimiter: this.delimiter, quoted: isQuoted, eof: false });
      pieces.push(
        this.#body.toString('utf8', done, start),
        this.delimiter.repeat(Math.max(column + 1 - row.length, 0)),
        cell,
      );
      done = end;
    }
    pieces.push(this.#body.toString('utf8', done));
    return Buffer.concat([Buffer.from(this.#encoding.mark), this.#encoding.encode(pieces.join(''))]);
  }
}
