/**
 * The class report: one HTML page for the teacher. The `html` template escapes every value, so a student cannot inject
 * markup.
 */
import { html, raw } from 'hono/html';
import { type FoundMistake, groupByMistake } from '../../../core/exercise/match-mistakes.ts';
import { decidingLine } from '../../../core/judge/code.ts';
import { type Board, CELLS, EMPTY, pieceAt, rowsOf } from '../../../core/rules/grid.ts';
import { counted, printable } from '../../../core/words.ts';
import { writeKeepingEdits } from '../../exercise/files.ts';
import type { MarkedHandIn } from '../marker.ts';
import { isPassed } from '../verdict.ts';
import { REPORT_STYLE } from './report-style.ts';
import { describeClass, NEEDS_REVIEW, needsReview } from './table.ts';

type Html = ReturnType<typeof html>;

export interface ClassFacts {
  title: string;
  all: MarkedHandIn[];
  /** The entries of the download that belong to nobody. */
  strays: string[];
  /** The students in the gradebook for whom no hand-in was found. Null without a gradebook. */
  missing: string[] | null;
  /** A sentence about each mark that could not be entered in the gradebook. */
  gradebookNotes: string[];
}

/** With up to this many possible scores, the histogram has a bar for each. With more, it groups them into ranges. */
const MAX_BARS = 21;
/** Fewer ranges fit, because their labels are wider. */
const MAX_RANGE_BARS = 7;
/** A test whose pass rate is below this is drawn in a warning colour. */
const WEAK_RATE = 0.75;

const nameOf = ({ handIn }: MarkedHandIn): string => printable(handIn.label);
const names = (group: MarkedHandIn[]): string => group.map(nameOf).join(', ');
const list = (items: (string | Html)[]): Html => html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;

function reviewSection({ all, strays, gradebookNotes }: ClassFacts): Html {
  const students = all.filter(needsReview).map((each) => {
    const { cause, details } = each.mark;
    return html`<b>${nameOf(each)}</b>: ${cause}${details && html`<pre>${details}</pre>`}`;
  });
  const items = [...students, ...gradebookNotes, ...strays.map((path) => `"${printable(path)}" belongs to nobody.`)];
  if (items.length === 0) return html`<p>Nobody needs a look.</p>`;
  return html`<section class="looks"><h2>Needs a look</h2>${list(items)}</section>`;
}

function medianOf(numbers: number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

function scoreHistogram(scored: MarkedHandIn[], maxScore: number): Html {
  const pointsPerBar = maxScore < MAX_BARS ? 1 : Math.ceil((maxScore + 1) / MAX_RANGE_BARS);
  const scores = scored.map(({ mark }) => mark.score ?? 0);
  const barOf = (score: number): number => Math.floor(score / pointsPerBar);
  const counts = Array.from(
    { length: barOf(maxScore) + 1 },
    (_, bar) => scores.filter((score) => barOf(score) === bar).length,
  );
  const labelOf = (bar: number): string => {
    const lowest = bar * pointsPerBar;
    const highest = Math.min(lowest + pointsPerBar - 1, maxScore);
    return lowest === highest ? `${lowest}` : `${lowest}–${highest}`;
  };
  // These are in the units of the SVG's view box, whose y axis points down.
  const width = 360 / counts.length;
  const base = 190;
  const tallest = 170;
  const bars = counts.map((count, bar) => {
    const middle = (bar + 0.5) * width;
    const height = (tallest * count) / Math.max(...counts);
    return html`<rect x="${middle - 0.4 * width}" y="${base - height}" width="${0.8 * width}" height="${height}"/>
      <text x="${middle}" y="${base - height - 5}">${count || ''}</text><text x="${middle}" y="${base + 16}">${labelOf(bar)}</text>`;
  });
  const inWords = counts.flatMap((count, bar) =>
    count > 0 ? [`${counted(count, 'student')} scored ${labelOf(bar)}`] : [],
  );
  return html`<section><h2>Scores</h2>
    <svg class="spread" viewBox="0 0 360 212" role="img" aria-label="${inWords.join(', ')}">${bars}<line x2="360" y1="${base}" y2="${base}"/></svg>
    <p class="quiet">Students by points. The median is ${medianOf(scores)} of ${maxScore}.</p></section>`;
}

function passRates(scored: MarkedHandIn[]): Html {
  const rows = (scored[0]?.mark.tests ?? []).map(({ name }, at) => {
    const rate = scored.filter(({ mark }) => isPassed(mark.tests[at]?.verdict ?? null)).length / scored.length;
    const percent = `${Math.round(100 * rate)}%`;
    return html`<tr><th scope="row">${printable(name)}</th><td><svg class="rate" aria-hidden="true"><rect width="100%" height="100%"/>
      <rect class="passed ${rate < WEAK_RATE ? 'weak' : ''}" width="${percent}" height="100%"/></svg></td><td class="number">${percent}</td></tr>`;
  });
  return html`<section><h2>Pass rate of each test</h2><table class="rates">${rows}</table></section>`;
}

function drawBoard(board: Board): Html {
  const line = decidingLine(board);
  const cells = CELLS.map((cell, at) => {
    const [x, y] = [1 + 30 * (at % 3), 1 + 30 * Math.floor(at / 3)];
    return html`<rect class="${line?.includes(cell) ? 'line' : ''}" x="${x}" y="${y}" width="30" height="30"/>
      <text x="${x + 15}" y="${y + 22}">${pieceAt(board, cell).replace(EMPTY, '')}</text>`;
  });
  return html`<svg class="board" viewBox="0 0 92 92" role="img" aria-label="The board ${rowsOf(board).join(', ')}">${cells}</svg>`;
}

/** Students whose failure matches no known mistake are grouped by their verdict, under these titles. */
const OTHER_GROUPS = {
  wrong: 'Wrong results, with no known mistake',
  'no-build': 'Does not build',
  crash: 'Crashes',
  timeout: 'Does not finish',
  'no-results': 'Writes no results',
};

type Example = FoundMistake['example'];

function studentGroup(title: string, students: MarkedHandIn[], example?: Example): Html {
  return html`<div class="mistake">${example && drawBoard(example.cells)}<div><h3>${title}</h3>
      ${example && html`<p class="quiet">${example.caption}</p>`}<p><b>${counted(students.length, 'student')}:</b> ${names(students)}</p></div></div>`;
}

/** A board that one of these students gets wrong, if there is one. */
function findExample(students: MarkedHandIn[]): Example | undefined {
  for (const student of students) {
    // `got` is null if the results only stop before this board, which says nothing about the board.
    const { cells, want, got } = student.mark.firstWrong ?? {};
    if (cells && got !== null)
      return { cells, caption: `This board should get "${want}". ${nameOf(student)} gets it wrong.` };
  }
  return undefined;
}

function mistakesSection(scored: MarkedHandIn[]): Html {
  const groups: Html[] = [];
  const withMistakes = scored.map((marked) => ({ ...marked, mistakes: marked.mark.mistakes }));
  for (const { sentence, students, example } of groupByMistake(withMistakes)) {
    groups.push(studentGroup(sentence.charAt(0).toUpperCase() + sentence.slice(1), students, example));
  }
  for (const [verdict, title] of Object.entries(OTHER_GROUPS)) {
    const students = scored.filter(({ mark }) => mark.verdict === verdict && mark.mistakes.length === 0);
    if (students.length > 0) groups.push(studentGroup(title, students, findExample(students)));
  }
  const withFormatErrors = scored.filter(({ mark }) => mark.penalty > 0 || mark.verdict === 'format');
  if (withFormatErrors.length > 0) groups.push(studentGroup('A slip of form', withFormatErrors));
  return html`<h2>Mistakes</h2>${groups.length > 0 ? groups : html`<p>Nobody made one.</p>`}`;
}

function lateAndMissingSection({ all, missing }: ClassFacts): Html {
  const late = all.filter(({ handIn }) => handIn.student?.late);
  const knowsLateness = all.some(({ handIn }) => typeof handIn.student?.late === 'boolean');
  return html`<h2>Late or missing</h2>
    <p><b>Late:</b> ${names(late) || (knowsLateness ? 'nobody' : 'the download does not say')}</p>
    <p><b>No hand-in found:</b> ${missing ? missing.map(printable).join('; ') || 'nobody' : 'not known without a gradebook'}</p>`;
}

function identicalSection(all: MarkedHandIn[]): Html {
  const byFingerprint = new Map<string, MarkedHandIn[]>();
  for (const each of all) {
    if (!each.fingerprint) continue;
    const group = byFingerprint.get(each.fingerprint) ?? [];
    group.push(each);
    byFingerprint.set(each.fingerprint, group);
  }
  const groups = [...byFingerprint.values()].filter(({ length }) => length > 1).map(names);
  const body =
    groups.length > 0
      ? html`<p>In each group, the source files have the same text.</p>${list(groups)}`
      : html`<p>No two are identical.</p>`;
  return html`<h2>Identical hand-ins</h2>${body}`;
}

function everyoneSection(all: MarkedHandIn[]): Html {
  const rows = all.map((each) => {
    const { score, verdict, cause } = each.mark;
    return html`<tr><th scope="row">${nameOf(each)}</th><td class="number">${score}</td>
      <td>${verdict ?? NEEDS_REVIEW}${cause && html`<span class="quiet">. ${cause}</span>`}</td></tr>`;
  });
  return html`<h2>Everyone</h2><table class="everyone"><thead><tr><th>Student</th><th class="number">Score</th><th>Verdict</th></tr></thead>
    <tbody>${rows}</tbody></table>`;
}

export async function writeReport(path: string, facts: ClassFacts): Promise<void> {
  const { all } = facts;
  const title = printable(facts.title);
  const scored = all.filter((each) => !needsReview(each));
  const [first] = scored;
  const page = await html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Class report: ${title}</title><style>${raw(REPORT_STYLE)}</style></head>
<body><main><h1>Class report</h1><p class="quiet">${title}. ${describeClass(all)}</p>
${reviewSection(facts)}
${first && html`<div class="charts">${scoreHistogram(scored, first.mark.maxScore)}${passRates(scored)}</div>${mistakesSection(scored)}`}
${lateAndMissingSection(facts)}
${identicalSection(all)}
${everyoneSection(all)}
</main></body></html>
`;
  await writeKeepingEdits(path, String(page));
}
