/** Changes the counts in a profile's file, and leaves every other character as its owner wrote it. */
import { Refusal } from '../errors.ts';
import type { Profile, ProfileRow } from '../profile.ts';
import { SPACES } from '../text/cells.ts';
import { LINE_END } from '../text/decode.ts';
import { COUNT_COLUMNS, type ParsedRow, paddedLine, parseProfile, parseRows } from './profile.ts';

/**
 * Matches a number, in ASCII or full-width digits. Its group is the padding that follows: all the spaces but the last.
 */
const NUMBER = /[\d\uff10-\uff19]+( +(?= ))?/g;

/**
 * Applies `change` to the profile in `text`, and returns the edited text. New rows are added after the last one.
 *
 * Decoding a file drops its byte order mark and replaces any bytes that are not UTF-8. To keep those, pass `verbatim`:
 * a lossless decoding of the same file, with the same lines and digits. The edits are then made to that.
 */
export function editProfile(text: string, change: (old: Profile) => Profile, verbatim = text): string {
  const oldRows = parseRows(text);
  const wanted = change(oldRows.map(({ row }) => row) as Profile);

  // The edit is first made on `text` and read back, so that an unusual file is refused rather than damaged.
  const readBack = parseProfile(withRows(text, oldRows, wanted));
  const isAsWanted = (row: ProfileRow, index: number): boolean =>
    row.name === wanted[index]?.name && COUNT_COLUMNS.every((column) => row[column] === wanted[index]?.[column]);
  if (readBack.length !== wanted.length || !readBack.every(isAsWanted)) {
    throw new Refusal('unreadable', 'its columns leave no place for these numbers');
  }
  return withRows(verbatim, oldRows, wanted);
}

function withRows(text: string, oldRows: ParsedRow[], rows: ProfileRow[]): string {
  // The group makes `split` keep the line ends, so `parts` holds a line, its line end, the next line, and so on.
  const parts = text.split(new RegExp(`(${LINE_END.source})`));
  const lineEnd = parts[1];
  const lastInFile = oldRows.reduce((a, b) => (a.lineNumber > b.lineNumber ? a : b));
  const indexOf = ({ lineNumber }: ParsedRow): number => 2 * (lineNumber - 1);

  for (const [index, row] of rows.entries()) {
    const old = oldRows[index];
    if (old) parts[indexOf(old)] = withCounts(parts[indexOf(old)] ?? '', old, row);
    else parts[indexOf(lastInFile)] += `${lineEnd}${lineLike(lastInFile, row)}`;
  }
  return parts.join('');
}

function withCounts(line: string, { row: old, header, values }: ParsedRow, row: ProfileRow): string {
  // Other columns can have digits too. In `R2D2,5,1,0,6` two numbers come before the wins, so those are number 2.
  const newCounts = new Map<number, number>();
  for (const column of COUNT_COLUMNS.filter((each) => row[each] !== old[each])) {
    const textBefore = values.slice(0, header.columns.indexOf(column)).join(' ');
    newCounts.set(textBefore.match(NUMBER)?.length ?? 0, row[column]);
  }

  let index = 0;
  return line.replace(NUMBER, (found, padding) => {
    const count = newCounts.get(index++);
    if (count === undefined) return found;
    // A longer count uses up its padding, so that the next column stays in its place.
    return padding ? String(count).padEnd(found.length) : String(count);
  });
}

/** Writes a new row with the same columns and separators as an existing one. */
function lineLike({ header: { notation, columns } }: ParsedRow, row: ProfileRow): string {
  const cells = columns.map((column, at) => {
    // A name may be spread over several columns. The new one goes in the first.
    if (column === 'name') return at === columns.indexOf('name') ? row.name : '';
    // Between spaces an empty column would vanish, so it gets a dash.
    if (column === 'ignored') return notation === SPACES ? '-' : '';
    return String(row[column]);
  });
  if (notation === SPACES) return paddedLine(cells);
  return notation.separator ? cells.join(notation.separator) : `| ${cells.join(' | ')} |`;
}
