/** Enters the marks in a copy of the gradebook that the teacher has exported. */
import { extname } from 'node:path';
import { counted, printable, quoted } from '../../../core/words.ts';
import { readWhole, writeKeepingEdits } from '../../exercise/files.ts';
import { withFileErrors } from '../../failure.ts';
import type { HandIn } from '../hand-ins/find.ts';
import type { MarkedHandIn } from '../marker.ts';
import { type Gradebook, parseDecimal, readGradebook, type StudentRow } from './columns.ts';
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
  /** The students who got no mark because their hand-in needs a review. */
  unmarked: string[];
  /** The students for whom no hand-in was found. One may have handed in under a name that was not recognised. */
  missing: string[];
  /** A sentence for each mark that was not entered for any other reason. */
  notes: string[];
}

/** What platforms write where there is no grade yet. */
const NO_GRADE = /^(-?|Needs (Grading|Marking).*|In Progress.*)$/i;

/** This runs before any marking, so that the teacher hears at once of a gradebook that cannot be used. */
export async function openGradebook(
  path: string,
  column: string | undefined,
  handIns: HandIn[],
): Promise<OpenGradebook> {
  const bytes = await readWhole(path);
  return withFileErrors('read', path, () => {
    const sheet = new CsvSheet(bytes);
    const gradebook = readGradebook(sheet, column);
    const extension = extname(path);
    const target = `${path.slice(0, path.length - extension.length)}.marked${extension}`;
    return { ...gradebook, sheet, target, matches: matchRows(handIns, gradebook) };
  });
}

/** Moodle's download does not say who is late, but its worksheet does. */
export function addLateness({ matches }: OpenGradebook): void {
  for (const [{ student }, match] of matches) if (student && match.kind === 'matched') student.late ??= match.row.late;
}

/** The separator that the sheet's decimals already use. If it has none, `;` between cells implies a decimal comma. */
function decimalSeparatorOf({ rows, delimiter }: CsvSheet): string {
  for (const { text } of rows.flat()) {
    const separator = /^\d+([.,])\d\d?$/.exec(text)?.[1];
    if (separator) return separator;
  }
  return delimiter === ';' ? ',' : '.';
}

const nameOfRow = ({ name, platformId, otherIds }: StudentRow): string => name || platformId || otherIds.join(' ');

/** What happens to one hand-in's mark. */
type Decision =
  | { kind: 'enter'; row: StudentRow; grade: number }
  | { kind: 'already-entered' }
  | { kind: 'needs-review'; label: string }
  | { kind: 'skip'; note: string };

function decide({ handIn, mark }: MarkedHandIn, { matches, column }: OpenGradebook, mayReplace: boolean): Decision {
  const { score, maxScore } = mark;
  const label = printable(handIn.label);
  const skip = (why: string): Decision => ({ kind: 'skip', note: `${label} ${why}.` });
  const scored = `scored ${score} of ${maxScore}`;

  const match = matches.get(handIn);
  if (match?.kind !== 'matched') {
    const why =
      match?.kind === 'ambiguous' ? 'cannot be told from another student in the gradebook' : 'is not in the gradebook';
    return skip(score === null ? why : `${why}, and ${scored}`);
  }
  if (score === null) return { kind: 'needs-review', label };
  const { row } = match;
  if (row.maximum === 'unreadable') return skip(`${scored}, but the maximum in their row is not a number`);

  const maximum = row.maximum === 'not-given' ? maxScore : row.maximum;
  const grade = Math.round((100 * score * maximum) / maxScore) / 100;
  const old = row.cells[column]?.text ?? '';
  if (parseDecimal(old) === grade) return { kind: 'already-entered' };
  if (NO_GRADE.test(old) || mayReplace) return { kind: 'enter', row, grade };
  return skip(`already has ${quoted(old)} in the gradebook, which is kept. With --replace it becomes ${grade}`);
}

/** The students whose row no hand-in fits. If a hand-in fits several rows, none of those students is listed. */
function findMissing({ students, matches }: OpenGradebook): string[] {
  const handedIn = new Set<StudentRow>();
  for (const match of matches.values()) {
    if (match.kind === 'matched') handedIn.add(match.row);
    if (match.kind === 'ambiguous') for (const row of match.rows) handedIn.add(row);
  }
  return students.filter((row) => !handedIn.has(row)).map(nameOfRow);
}

function withGrades({ sheet, header, column, title, students }: OpenGradebook, decisions: Decision[]): Buffer {
  const grades = new Map(decisions.filter((each) => each.kind === 'enter').map(({ row, grade }) => [row, grade]));
  const separator = decimalSeparatorOf(sheet);
  const isNewColumn = column === header.length;
  const edits: CellEdit[] = isNewColumn ? [{ row: header, column, text: title }] : [];
  for (const row of students) {
    const grade = grades.get(row);
    if (grade !== undefined) edits.push({ row: row.cells, column, text: String(grade).replace('.', separator) });
  }
  return sheet.withEdits(edits);
}

/** Writes the marked copy. A cell that already holds another grade is overwritten only if `mayReplace` is set. */
export async function fillGradebook(
  gradebook: OpenGradebook,
  all: MarkedHandIn[],
  mayReplace: boolean,
): Promise<GradebookSummary> {
  const { header, column, title, students, target } = gradebook;
  const decisions = all.map((marked) => decide(marked, gradebook, mayReplace));
  await writeKeepingEdits(target, withGrades(gradebook, decisions));

  const entered = decisions.filter(({ kind }) => kind === 'enter' || kind === 'already-entered').length;
  const maximum = students.map((row) => row.maximum).find((each) => typeof each === 'number');
  const scale = maximum ? `out of ${maximum}` : `out of ${all[0]?.mark.maxScore}, as the sheet names no maximum`;
  const where = `${column === header.length ? 'a new column, ' : ''}${quoted(title, 80)}`;
  return {
    summary: `${printable(target)} has ${counted(entered, 'mark')} in ${where}, ${scale}.`,
    unmarked: decisions.filter((each) => each.kind === 'needs-review').map(({ label }) => label),
    missing: findMissing(gradebook),
    notes: decisions.filter((each) => each.kind === 'skip').map(({ note }) => note),
  };
}
