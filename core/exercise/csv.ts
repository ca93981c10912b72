/** Writes CSV that is safe to open in a spreadsheet, although its cells hold text that students wrote. */
import { escapeFormulas } from '../formulas.ts';
import { printable } from '../words.ts';

type Cell = string | number | null;

function makeCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  // Control characters are replaced because the CSV may be printed on a terminal. A formula after a semicolon is
  // escaped too, because spreadsheets in some locales split cells at semicolons.
  const text = escapeFormulas(printable(cell), ';');
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function makeCsv(rows: Cell[][]): string {
  const text = rows.map((row) => `${row.map(makeCell).join(',')}\n`).join('');
  // Without a byte order mark, Excel garbles a name such as José.
  return /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text;
}
