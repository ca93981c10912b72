/** Finds each hand-in's row in a gradebook. A wrong match gives one student another's mark, so a doubtful one is none. */
import { isZip } from '../hand-ins/entries.ts';
import type { HandIn } from '../hand-ins/find.ts';
import { isSource } from '../languages/index.ts';
import { stemOf } from '../languages/language.ts';
import type { Gradebook, StudentRow } from './columns.ts';

/** `rows` are those that an ambiguous hand-in may belong to. */
export type RowMatch =
  { kind: 'matched'; row: StudentRow } | { kind: 'unknown' } | { kind: 'ambiguous'; rows: StudentRow[] };

/** "Ann Lee", "Lee, Ann" and Canvas's "leeann" share one of these. Accents are left out, as platforms drop them. */
function formsOf(name: string): string[] {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
  return words.map((_, at) => [...words.slice(at), ...words.slice(0, at)].join(''));
}

function indexBy(rows: StudentRow[], keysOf: (row: StudentRow) => string[]): (keys: string[]) => StudentRow[] {
  const index = new Map<string, StudentRow[]>();
  for (const row of rows) {
    for (const key of keysOf(row)) index.set(key.toLowerCase(), [...(index.get(key.toLowerCase()) ?? []), row]);
  }
  return (keys) => [...new Set(keys.flatMap((key) => index.get(key.toLowerCase()) ?? []))];
}

/** A hand-in that no platform has named is called after its student, as `Ann Lee.py` or `alee/` is. */
const bareName = ({ name, platform }: HandIn): string =>
  !platform && (isSource(name) || isZip(name)) ? stemOf(name) : name;

export function matchRows(handIns: HandIn[], { platform, students }: Gradebook): Map<HandIn, RowMatch> {
  const byPlatformId = indexBy(students, ({ platformId }) => (platformId ? [platformId] : []));
  const byAnyId = indexBy(students, ({ platformId, otherIds }) => [...otherIds, ...(platformId ? [platformId] : [])]);
  const byName = indexBy(students, ({ name }) => formsOf(name));

  function findById(handIn: HandIn): StudentRow[] | null {
    const id = handIn.student?.id ?? bareName(handIn);
    if (platform && platform === handIn.platform && platform !== 'Brightspace') return byPlatformId([id]);
    const namesakes = byName(formsOf(handIn.name));
    // A platform's own number for a student may be another student's in some other list, so the name has to agree.
    const isOwnNumber = handIn.platform !== null && ['Moodle', 'Canvas', 'Brightspace'].includes(handIn.platform);
    const agrees = (row: StudentRow): boolean =>
      !isOwnNumber || (platform === null && (row.name === '' || namesakes.includes(row)));
    const rows = [
      ...new Set([...byAnyId([id]).filter(agrees), ...byAnyId(handIn.studentNumber ? [handIn.studentNumber] : [])]),
    ];
    return rows.length > 0 ? rows : null;
  }

  const byId = handIns.map(findById);
  const takenById = new Set(byId.flat());
  const claims = new Map<StudentRow, number>();
  const candidates = handIns.map((handIn, at) => byId[at] ?? byName(formsOf(bareName(handIn))));
  for (const [at, rows] of candidates.entries()) {
    // A name cannot take a row from the student whose id it has.
    for (const row of rows) if (byId[at] || !takenById.has(row)) claims.set(row, (claims.get(row) ?? 0) + 1);
  }
  return new Map(
    handIns.map((handIn, at): [HandIn, RowMatch] => {
      const rows = candidates[at] ?? [];
      const [row] = rows;
      if (!row) return [handIn, { kind: 'unknown' }];
      const isOnly = rows.length === 1 && claims.get(row) === 1 && (byId[at] || !takenById.has(row));
      return [handIn, isOnly ? { kind: 'matched', row } : { kind: 'ambiguous', rows }];
    }),
  );
}
