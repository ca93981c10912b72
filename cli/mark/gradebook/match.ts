/**
 * Finds each hand-in's row in a gradebook. A wrong match would give a student another's mark, so any doubt means no
 * match.
 */
import type { Platform } from '../../../core/exercise/platforms.ts';
import { isZip } from '../hand-ins/entries.ts';
import type { HandIn } from '../hand-ins/find.ts';
import { isSource } from '../languages/index.ts';
import { stemOf } from '../languages/language.ts';
import type { Gradebook, StudentRow } from './columns.ts';

export type RowMatch =
  | { kind: 'matched'; row: StudentRow }
  | { kind: 'unknown' }
  /** The hand-in may belong to any of these rows, or another hand-in fits its row too. */
  | { kind: 'ambiguous'; rows: StudentRow[] };

/** The rows that a hand-in could belong to. */
interface Candidates {
  handIn: HandIn;
  foundBy: 'id' | 'name';
  rows: StudentRow[];
}

/** Gives the rows that have any of these keys, ignoring case. */
type Lookup = (keys: string[]) => StudentRow[];

/** These platforms name files by a number of their own, which means nothing in a sheet from elsewhere. */
const HAVE_INTERNAL_IDS: (Platform['name'] | null)[] = ['Moodle', 'Canvas', 'Brightspace'];

/**
 * Every rotation of a name's words, without accents or punctuation. "Ann Lee" gives "annlee" and "leeann", and so
 * shares a key with "Lee, Ann" and with Canvas's "leeann".
 */
function nameKeys(name: string): string[] {
  const withoutAccents = name.normalize('NFKD').replace(/\p{M}/gu, '');
  const words = withoutAccents.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.map((_, at) => [...words.slice(at), ...words.slice(0, at)].join(''));
}

/** The address "alee@example.org" also stands for the username "alee". */
function idKeys({ platformId, otherIds }: StudentRow): string[] {
  const usernames = otherIds.map((id) => id.replace(/@.*/, ''));
  return [...otherIds, ...usernames, platformId ?? ''];
}

function indexBy(rows: StudentRow[], keysOf: (row: StudentRow) => string[]): Lookup {
  const index = new Map<string, StudentRow[]>();
  for (const row of rows) {
    const keys = keysOf(row).filter(Boolean);
    for (const key of keys.map((each) => each.toLowerCase())) index.set(key, [...(index.get(key) ?? []), row]);
  }
  return (keys) => [...new Set(keys.flatMap((key) => index.get(key.toLowerCase()) ?? []))];
}

/** A hand-in that comes from no platform is named after its student, as `Ann Lee.py` and `alee/` are. */
function studentNameOf({ name, platform }: HandIn): string {
  const hasExtension = !platform && (isSource(name) || isZip(name));
  return hasExtension ? stemOf(name) : name;
}

function findCandidates(handIns: HandIn[], { platform, students }: Gradebook): Candidates[] {
  const byPlatformId = indexBy(students, ({ platformId }) => [platformId ?? '']);
  const byAnyId = indexBy(students, idKeys);
  const byName = indexBy(students, ({ name }) => nameKeys(name));

  return handIns.map((handIn): Candidates => {
    const id = handIn.student?.id ?? studentNameOf(handIn);
    // Where the files and the sheet come from one platform, its id decides alone. Brightspace's sheet lacks that id.
    const sharesIds = platform !== null && platform === handIn.platform && platform !== 'Brightspace';
    if (sharesIds) return { handIn, foundBy: 'id', rows: byPlatformId([id]) };

    const namesakes = byName(nameKeys(studentNameOf(handIn)));
    let withId = byAnyId([id]);
    if (HAVE_INTERNAL_IDS.includes(handIn.platform)) {
      // An id such as Moodle's "participant 7" means nothing in another platform's export. A teacher's own sheet may
      // have copied it, so accept a match there if the row has the same name or no name.
      withId = withId.filter((row) => platform === null && (row.name === '' || namesakes.includes(row)));
    }
    const rows = [...new Set([...withId, ...byAnyId([handIn.studentNumber ?? ''])])];
    return rows.length > 0 ? { handIn, foundBy: 'id', rows } : { handIn, foundBy: 'name', rows: namesakes };
  });
}

export function matchRows(handIns: HandIn[], gradebook: Gradebook): Map<HandIn, RowMatch> {
  const all = findCandidates(handIns, gradebook);

  /** The hand-ins that compete for a row. Those found by name drop out if any was found by id. */
  function claimantsOf(row: StudentRow): Candidates[] {
    const claimants = all.filter(({ rows }) => rows.includes(row));
    const byId = claimants.filter(({ foundBy }) => foundBy === 'id');
    return byId.length > 0 ? byId : claimants;
  }

  function matchOf(candidates: Candidates): RowMatch {
    const { rows } = candidates;
    const [row] = rows;
    if (!row) return { kind: 'unknown' };
    const claimants = claimantsOf(row);
    const isCertain = rows.length === 1 && claimants.length === 1 && claimants[0] === candidates;
    return isCertain ? { kind: 'matched', row } : { kind: 'ambiguous', rows };
  }
  return new Map(all.map((candidates) => [candidates.handIn, matchOf(candidates)]));
}
