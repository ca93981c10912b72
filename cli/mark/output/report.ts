/** One page for the ten minutes before the next lesson. The `html` template escapes every value, so a student's text stays text. */
import { html, raw } from 'hono/html';
import { groupByMistake } from '../../../core/exercise/match-mistakes.ts';
import { decidingLine } from '../../../core/judge/code.ts';
import { type Board, CELLS, EMPTY, pieceAt, rowsOf } from '../../../core/rules/grid.ts';
import { counted, printable } from '../../../core/words.ts';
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
  /** Those in the gradebook who handed in nothing. Null without a gradebook. */
  missing: string[] | null;
  /** What the teacher has to settle in the gradebook. */
  gradebookNotes: string[];
}

const MAX_BARS = 21;
/** A test that fewer pass is drawn in another colour. */
const WEAK_RATE = 0.75;

const nameOf = ({ handIn }: MarkedHandIn): string => printable(handIn.label);
const names = (group: MarkedHandIn[]): string => group.map(nameOf).join(', ');
const list = (items: (string | Html)[]): Html => html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;

function looks({ all, strays, gradebookNotes }: ClassFacts): Html {
  const students = all.filter(needsReview).map((each) => {
    const { cause, details } = each.mark;
    return html`<b>${nameOf(each)}</b>: ${cause}${details && html`<pre>${details}</pre>`}`;
  });
  const items = [...students, ...gradebookNotes, ...strays.map((path) => `"${printable(path)}" belongs to nobody.`)];
  if (items.length === 0) return html`<p>Nobody needs a look.</p>`;
  return html`<section class="looks"><h2>Needs a look</h2>${list(items)}</section>`;
}

function spread(scored: MarkedHandIn[], maxScore: number): Html {
  const pointsPerBar = Math.ceil((maxScore + 1) / MAX_BARS);
  const counts = Array.from(
    { length: Math.floor(maxScore / pointsPerBar) + 1 },
    (_, bar) => scored.filter(({ mark }) => Math.floor((mark.score ?? 0) / pointsPerBar) === bar).length,
  );
  const [width, base, tallest] = [360 / counts.length, 190, 170];
  const bars = counts.map((count, bar) => {
    const [middle, height] = [(bar + 0.5) * width, (tallest * count) / Math.max(...counts)];
    return html`<rect x="${middle - 0.4 * width}" y="${base - height}" width="${0.8 * width}" height="${height}"/>
      <text x="${middle}" y="${base - height - 5}">${count || ''}</text><text x="${middle}" y="${base + 16}">${bar * pointsPerBar}</text>`;
  });
  const inWords = counts.flatMap((count, bar) =>
    count > 0 ? [`${counted(count, 'student')} scored ${bar * pointsPerBar}`] : [],
  );
  const scores = scored.map(({ mark }) => mark.score ?? 0).sort((a, b) => a - b);
  const median = ((scores[(scores.length - 1) >> 1] ?? 0) + (scores[scores.length >> 1] ?? 0)) / 2;
  return html`<section><h2>Scores</h2>
    <svg class="spread" viewBox="0 0 360 212" role="img" aria-label="${inWords.join(', ')}">${bars}<line x2="360" y1="${base}" y2="${base}"/></svg>
    <p class="quiet">Students by points. The median is ${median} of ${maxScore}.</p></section>`;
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

/** For students who have lost points in a way that no known mistake explains. */
const OTHER_GROUPS = {
  wrong: 'Wrong results, with no known mistake',
  'no-build': 'Does not build',
  crash: 'Crashes',
  timeout: 'Does not finish',
  'no-results': 'Writes no results',
};

function mistakes(scored: MarkedHandIn[]): Html {
  const group = (title: string, students: MarkedHandIn[], example?: { cells: Board; caption: string }): Html =>
    html`<div class="mistake">${example && drawBoard(example.cells)}<div><h3>${title}</h3>
      ${example && html`<p class="quiet">${example.caption}</p>`}<p><b>${counted(students.length, 'student')}:</b> ${names(students)}</p></div></div>`;
  const known = groupByMistake(scored.map((marked) => ({ marked, mistakes: marked.mark.mistakes }))).map(
    ({ sentence, students, example }) =>
      group(
        sentence.charAt(0).toUpperCase() + sentence.slice(1),
        students.map(({ marked }) => marked),
        example,
      ),
  );
  const others = Object.entries(OTHER_GROUPS).flatMap(([verdict, title]) => {
    const students = scored.filter(({ mark }) => mark.verdict === verdict && mark.mistakes.length === 0);
    const shown = students.find(({ mark }) => mark.firstWrong?.cells);
    const { cells, want } = shown?.mark.firstWrong ?? {};
    const example =
      shown && cells
        ? { cells, caption: `This board should get "${want}". ${nameOf(shown)} gets it wrong.` }
        : undefined;
    return students.length > 0 ? [group(title, students, example)] : [];
  });
  const slipped = scored.filter(({ mark }) => mark.penalty > 0 || mark.verdict === 'format');
  const groups = [...known, ...others, ...(slipped.length > 0 ? [group('A slip of form', slipped)] : [])];
  return html`<h2>Mistakes</h2>${groups.length > 0 ? groups : html`<p>Nobody made one.</p>`}`;
}

function lateAndMissing({ all, missing }: ClassFacts): Html {
  const late = all.filter(({ handIn }) => handIn.student?.late);
  const knowsLateness = all.some(({ handIn }) => typeof handIn.student?.late === 'boolean');
  return html`<h2>Late or missing</h2>
    <p><b>Late:</b> ${names(late) || (knowsLateness ? 'nobody' : 'the download does not say')}</p>
    <p><b>Handed in nothing:</b> ${missing ? missing.map(printable).join('; ') || 'nobody' : 'not known without a gradebook'}</p>`;
}

function identical(all: MarkedHandIn[]): Html {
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

function everyone(all: MarkedHandIn[]): Html {
  const rows = all.map((each) => {
    const { score, verdict, cause } = each.mark;
    return html`<tr><th scope="row">${nameOf(each)}</th><td class="number">${score}</td>
      <td>${verdict ?? NEEDS_REVIEW}${cause && html`<span class="quiet">. ${cause}</span>`}</td></tr>`;
  });
  return html`<h2>Everyone</h2><table class="everyone"><thead><tr><th>Student</th><th class="number">Score</th><th>Verdict</th></tr></thead>
    <tbody>${rows}</tbody></table>`;
}

export async function makeReport(facts: ClassFacts): Promise<string> {
  const { all } = facts;
  const title = printable(facts.title);
  const scored = all.filter((each) => !needsReview(each));
  const [first] = scored;
  const page = await html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Class report: ${title}</title><style>${raw(REPORT_STYLE)}</style></head>
<body><main><h1>Class report</h1><p class="quiet">${title}. ${describeClass(all)}</p>
${looks(facts)}
${first && html`<div class="charts">${spread(scored, first.mark.maxScore)}${passRates(scored)}</div>${mistakes(scored)}`}
${lateAndMissing(facts)}
${identical(all)}
${everyone(all)}
</main></body></html>
`;
  return String(page);
}
