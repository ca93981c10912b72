/** Fills in the teacher's own export of a gradebook, as a new file beside it. */
import { extname } from 'node:path';
import { counted, printable, quoted } from '../../../core/words.ts';
import { readWhole, writeFileWhole } from '../../exercise/files.ts';
import { withFileErrors } from '../../failure.ts';
import type { HandIn } from '../hand-ins/find.ts';
import type { MarkedHandIn } from '../marker.ts';
import { type Gradebook, numberIn, readGradebook, type StudentRow } from './columns.ts';
import { matchRows, type RowMatch } from './match.ts';
import { type CellEdit, CsvSheet } from './sheet.ts';

export interface OpenGradebook extends Gradebook {
  sheet: CsvSheet;
  /** Where the marked copy goes. */
  target: string;
  matches: Map<HandIn, RowMatch>;
}

export interface GradebookSummary {
  summary: string;
  /** The students whose cell is left as it was because their hand-in needs a look. */
  unmarked: string[];
  missing: string[];
  /** A sentence for each other cell that is left as it was. */
  notes: string[];
}

/** What platforms write where there is no grade yet. */
const NO_GRADE = /^(-?|Needs (Grading|Marking).*|In Progress.*)$/i;

/** It is read before any marking, so that a fault in it costs no time. */
export async function openGradebook(
  path: string,
  column: string | undefined,
  handIns: HandIn[],
): Promise<OpenGradebook> {
  const bytes = await readWhole(path);
  return withFileErrors('read', path, () => {
    const sheet = new CsvSheet(bytes);
    const gradebook = readGradebook(sheet, column);
    const ending = extname(path);
    const target = `${path.slice(0, path.length - ending.length)}.marked${ending}`;
    return { ...gradebook, sheet, target, matches: matchRows(handIns, gradebook) };
  });
}

/** Moodle's download does not say who is late, but its worksheet does. */
export function addLateness({ matches }: OpenGradebook): void {
  for (const [{ student }, match] of matches) if (student && match.kind === 'matched') student.late ??= match.row.late;
}

/** As the sheet's other numbers have it. With none to go by, a sheet with semicolons comes from a land of decimal commas. */
function decimalSignOf({ rows, delimiter }: CsvSheet): string {
  const sign = rows
    .flat()
    .map(({ text }) => /^\d+([.,])\d\d?$/.exec(text)?.[1])
    .find(Boolean);
  return sign ?? (delimiter === ';' ? ',' : '.');
}

const nameOfRow = ({ name, platformId, otherIds }: StudentRow): string => name || platformId || otherIds.join(' ');

/** `mayReplace` lets a mark take the place of another grade. */
export async function fillGradebook(
  gradebook: OpenGradebook,
  all: MarkedHandIn[],
  mayReplace: boolean,
): Promise<GradebookSummary> {
  const { sheet, head, column, title, students, matches, target } = gradebook;
  const decimalSign = decimalSignOf(sheet);
  const grades = new Map<StudentRow, string>();
  const handedIn = new Set<StudentRow>();
  const [unmarked, notes]: [string[], string[]] = [[], []];
  let entered = 0;

  for (const { handIn, mark } of all) {
    const match = matches.get(handIn) ?? { kind: 'unknown' };
    const label = printable(handIn.label);
    if (match.kind !== 'matched') {
      for (const row of match.kind === 'ambiguous' ? match.rows : []) handedIn.add(row);
      const why =
        match.kind === 'unknown' ? 'is not in the gradebook' : 'cannot be told from another student in the gradebook';
      notes.push(`${label} ${why}${mark.score === null ? '' : `, and scored ${mark.score} of ${mark.maxScore}`}.`);
      continue;
    }
    const { row } = match;
    handedIn.add(row);
    if (mark.score === null) {
      unmarked.push(label);
      continue;
    }
    if (Number.isNaN(row.maximum)) {
      notes.push(`${label} scored ${mark.score} of ${mark.maxScore}, but the maximum in their row is not a number.`);
      continue;
    }
    const grade = Math.round((100 * mark.score * (row.maximum ?? mark.maxScore)) / mark.maxScore) / 100;
    const old = row.cells[column]?.text ?? '';
    if (numberIn(old) === grade) entered++;
    else if (NO_GRADE.test(old) || mayReplace) grades.set(row, String(grade).replace('.', decimalSign));
    else
      notes.push(
        `${label} already has ${quoted(old)} in the gradebook, which is kept. With --replace it becomes ${grade}.`,
      );
  }

  const edits: CellEdit[] = column === head.length ? [{ row: head, column, text: title }] : [];
  for (const row of students) {
    const text = grades.get(row);
    if (text !== undefined) edits.push({ row: row.cells, column, text });
  }
  await writeFileWhole(target, sheet.withEdits(edits));

  const maximum = students.find((row) => row.maximum)?.maximum;
  const scale = maximum ? `out of ${maximum}` : `out of ${all[0]?.mark.maxScore}, as the sheet names no maximum`;
  return {
    summary: `${printable(target)} has ${counted(entered + grades.size, 'mark')} in ${quoted(title, 80)}, ${scale}.`,
    unmarked,
    missing: students.filter((row) => !handedIn.has(row)).map(nameOfRow),
    notes,
  };
}
