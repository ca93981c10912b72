/** The time and memory of a whole class in each platform's form, and the memory for the worst that one student can write. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { zipSync } from 'fflate';
import { MAX_CHECKED_BYTES } from '../core/limits.ts';
import { assertValid, inScratch, milliseconds, peakMiB, table, times } from './measure.ts';

const SIZES = [75, 300] as const;
const BOARDS = 'XXX\nOOX\nOXO\n\nXOX\nXOO\nOXX\nq\n';

/** Digits in a name would be taken for a student number. */
const surnameOf = (id: number): string => String(id).replace(/\d/g, (digit) => 'abcdefghij'.charAt(Number(digit)));

interface Form {
  pathOf(id: number): string;
  head: string;
  rowOf(id: number): string;
}

const FORMS: Record<string, Form> = {
  Moodle: {
    pathOf: (id) => `Student S${id}_${id}_assignsubmission_file/main.py`,
    head: 'Identifier,Full name,Grade,Maximum Grade',
    rowOf: (id) => `Participant ${id},Student S${id},,50.00`,
  },
  Canvas: {
    pathOf: (id) => `${surnameOf(id)}_${id}_9${id}_main.py`,
    head: 'Student,ID,Section,Lab (1)\nPoints Possible,,,50',
    rowOf: (id) => `Student,${id},A,`,
  },
  Blackboard: {
    pathOf: (id) => `Lab_s${id}_attempt_2026-12-01-10-15-00_main.py`,
    head: 'Username,Lab [Total Pts: 50 Score] |1',
    rowOf: (id) => `s${id},`,
  },
  Brightspace: {
    pathOf: (id) => `${id}-1 - Student ${surnameOf(id)} - Dec 1, 2026 1015 AM - main.py`,
    head: 'Last Name,First Name,Lab Points Grade <Numeric MaxPoints:50>',
    rowOf: (id) => `${surnameOf(id)},Student,`,
  },
  'GitHub Classroom': {
    pathOf: (id) => `lab-submissions/lab-s${id}/main.py`,
    head: 'Username,Mark',
    rowOf: (id) => `s${id},`,
  },
};

const filledWith = (text: string): Buffer => Buffer.alloc(MAX_CHECKED_BYTES, text, 'latin1');

const WORST_RESULTS: Record<string, () => Buffer> = {
  'right results, over and over': () => filledWith('X wins\nDraw\n'),
  'one letter to a line': () => filledWith('X\n'),
  'only line ends': () => filledWith('\n'),
  'results with no line ends': () => filledWith('Draw'),
  'every line different': () => Buffer.from(Array.from({ length: 1.8e6 }, (_, at) => `${at}x\n`).join('')),
  'bytes that are not text': () => filledWith('\xff'),
};

const RUNAWAYS: Record<string, string> = {
  'files without end': 'open("in.txt").read()\nfor n in range(10**6): open(f"{n}.txt", "w").write("Draw")',
  '7.5 MB on the screen': 'open("in.txt").read()\nprint("X\\n" * 3750000)',
};

export function run(): Promise<void> {
  return inScratch(async (cwd) => {
    const [hook, status] = [join(cwd, 'peak.cjs'), join(cwd, 'status')];
    const copyStatus = `fs.writeFileSync(${JSON.stringify(status)}, fs.readFileSync('/proc/self/status'))`;
    writeFileSync(hook, `const fs = require('fs'); process.on('exit', () => { try { ${copyStatus} } catch {} });`);
    const gameSuite = (...args: string[]) =>
      execa(process.execPath, ['-r', hook, resolve('dist/cli/main.js'), ...args], { cwd, reject: false });
    mkdirSync(join(cwd, 'kit'));
    writeFileSync(join(cwd, 'kit/a.in'), BOARDS);

    const memoryRow = table('Input', 'Peak memory');
    for (const [name, make] of Object.entries(WORST_RESULTS)) {
      writeFileSync(join(cwd, 'results.txt'), make());
      assertValid(
        (await gameSuite('check', '--json', 'kit/a.in', 'results.txt')).stdout.includes('verdict'),
        `check failed on ${name}`,
      );
      memoryRow(`\`check\`, 16 MiB: ${name}`, peakMiB(status));
    }
    for (const [name, code] of Object.entries(RUNAWAYS)) {
      writeFileSync(join(cwd, 'runaway.py'), code);
      assertValid(
        (await gameSuite('mark', '--json', 'runaway.py')).stdout.includes('"score":0'),
        `${name} was not marked`,
      );
      memoryRow(`\`mark\`: ${name}`, peakMiB(status));
    }

    console.log();
    const program = readFileSync('examples/class/python/winners.py');
    const row = table(
      'Download',
      `Time for ${SIZES[1]}`,
      `Against ${SIZES[0]}`,
      `Peak memory for ${SIZES.join(' and ')}`,
    );
    for (const [platform, { pathOf, head, rowOf }] of Object.entries(FORMS)) {
      const measure = async (size: number): Promise<{ time: number; memory: string }> => {
        const ids = Array.from({ length: size }, (_, at) => 1000 + at);
        writeFileSync(join(cwd, 'download.zip'), zipSync(Object.fromEntries(ids.map((id) => [pathOf(id), program]))));
        writeFileSync(join(cwd, 'grades.csv'), [head, ...ids.map(rowOf), ''].join('\n'));
        const outputs = ['--gradebook', 'grades.csv', '--feedback', 'feedback.zip', '--report', 'class.html'];
        const time = await milliseconds(async () => {
          const { exitCode, stderr } = await gameSuite('mark', 'download.zip', '--tests', 'kit', ...outputs);
          assertValid(
            exitCode === 0 && stderr.includes(`has ${size} marks`),
            `not every student from ${platform} got a mark`,
          );
        });
        return { time, memory: peakMiB(status) };
      };
      const [small, large] = [await measure(SIZES[0]), await measure(SIZES[1])];
      row(
        platform,
        `${(large.time / 1000).toFixed(1)} s`,
        times(large.time / small.time),
        `${small.memory}, ${large.memory}`,
      );
    }
  });
}
