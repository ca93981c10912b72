/** A CSV file whose cells can be changed while every other byte stays as it was. */
import { isUtf8 } from 'node:buffer';
import { CsvError, parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { Refusal } from '../../../core/errors.ts';
import { notTextCause } from '../../../core/text/decode.ts';

export interface SheetCell {
  /** The cell's value, without spaces at either end. */
  text: string;
  isQuoted: boolean;
  /** The cell's byte offsets in the sheet's UTF-8 text, including any quotes. */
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
  name: BufferEncoding;
  byteOrderMark: number[];
}

const ENCODINGS_WITH_MARK: Encoding[] = [
  { name: 'utf8', byteOrderMark: [0xef, 0xbb, 0xbf] },
  { name: 'utf16le', byteOrderMark: [0xff, 0xfe] },
];

/**
 * Excel saves in UTF-8, in UTF-16, or in the machine's own code page. Any code page is read as Latin-1, which maps each
 * byte to one character and back, so that writing the file again changes nothing.
 */
function encodingOf(bytes: Buffer): Encoding {
  const marked = ENCODINGS_WITH_MARK.find(({ byteOrderMark }) => byteOrderMark.every((byte, at) => bytes[at] === byte));
  return marked ?? { name: isUtf8(bytes) ? 'utf8' : 'latin1', byteOrderMark: [] };
}

/** Throws a `CsvError` if a quote is never closed. */
function parseCells(body: Buffer, delimiter: string): SheetCell[][] {
  let previousEnd: number | null = null;
  // The parser calls this for each cell, and says only where the cell ends. A cell starts after the delimiter or the
  // line end that follows the previous cell.
  function cast(value: string, { bytes, quoting }: { bytes: number; quoting: boolean }): SheetCell {
    let start = 0;
    if (previousEnd !== null) {
      const isCrLf = body[previousEnd] === CR && body[previousEnd + 1] === LF;
      start = previousEnd + (isCrLf ? 2 : 1);
    }
    previousEnd = bytes;
    return { text: value.trim(), isQuoted: quoting, start, end: bytes };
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

/** The file as it reads with one delimiter. */
interface Parsed {
  delimiter: string;
  rows: SheetCell[][];
  /** The number of cells in the longest row. */
  width: number;
  /** How many rows have more than `width / 2` cells. Zero if the delimiter splits no row. */
  splitRows: number;
}

function parseWith(body: Buffer, delimiter: string): Parsed {
  const rows = parseCells(body, delimiter);
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const splitRows = width > 1 ? rows.filter((row) => row.length > width / 2).length : 0;
  return { delimiter, rows, width, splitRows };
}

/**
 * Tries each delimiter, and takes the one that splits the most rows. In a tie, it takes the one that gives more
 * columns.
 */
function parseWithBestDelimiter(body: Buffer): Parsed {
  const results: Parsed[] = [];
  for (const delimiter of DELIMITERS) {
    try {
      results.push(parseWith(body, delimiter));
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
  }
  // If one delimiter failed and the others found no columns, the one that failed was the real one.
  const hasUnclosedQuote = results.length < DELIMITERS.length && results.every(({ width }) => width <= 1);
  const [best] = results.sort((a, b) => b.splitRows - a.splitRows || b.width - a.width);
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
    const text = bytes.toString(this.#encoding.name, this.#encoding.byteOrderMark.length);
    const cause = notTextCause(text);
    if (cause) throw new Refusal('unreadable', cause);
    this.#body = Buffer.from(text);
    const { rows, delimiter } = parseWithBestDelimiter(this.#body);
    this.rows = rows;
    this.delimiter = delimiter;
  }

  /**
   * The file with these cells changed. `edits` must be in the order of their rows. A short row is padded with empty
   * cells.
   */
  withEdits(edits: CellEdit[]): Buffer {
    const pieces: string[] = [];
    let copiedUpTo = 0;
    for (const { row, column, text } of edits) {
      const rowEnd = row.at(-1)?.end ?? copiedUpTo;
      const { start, end, isQuoted } = row[column] ?? { start: rowEnd, end: rowEnd, isQuoted: false };
      const padding = this.delimiter.repeat(Math.max(column + 1 - row.length, 0));
      const cell = stringify([[text]], { delimiter: this.delimiter, quoted: isQuoted, eof: false });
      pieces.push(this.#body.toString('utf8', copiedUpTo, start), padding, cell);
      copiedUpTo = end;
    }
    pieces.push(this.#body.toString('utf8', copiedUpTo));
    const { name, byteOrderMark } = this.#encoding;
    return Buffer.concat([Buffer.from(byteOrderMark), Buffer.from(pieces.join(''), name)]);
  }
}
