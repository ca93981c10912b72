/** A class of 30, marked by `mark` and by a plain shell loop: the median of three runs each, taken in turn. */
import { cpSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import type { HandInMark } from '../cli/mark/marker.ts';
import { assertValid, inScratch, milliseconds, percentile, table, times } from './measure.ts';

const COPIES = 10;
const ROUNDS = 3;

/** What a teacher would write. It knows how each program takes its input, has no limits, and names no mistakes. */
const SHELL_LOOP = `
for handin in class/*; do
  rm -rf work && cp -r "$handin" work && cd work
  case "$handin" in
    *cpp) g++ -o main main.cpp; run=./main ;;
    *java) javac Winners.java; run="java Winners boards.txt" ;;
    *python) run="python3 winners.py" ;;
  esac
  score=0
  for test in ../kit/data/*/*.in; do
    cp "$test" boards.txt
    $run < boards.txt
    cmp -s results.txt "\${test%.in}.ans" && score=$((score + 1))
  done
  echo $score
  cd ..
done`;

export function run(): Promise<void> {
  return inScratch(async (cwd) => {
    const gameSuite = (...args: string[]) => execa(process.execPath, [resolve('dist/cli/main.js'), ...args], { cwd });
    await gameSuite('exercise', 'kit');
    for (const language of readdirSync('examples/class')) {
      for (let copy = 0; copy < COPIES; copy++) {
        cpSync(join('examples/class', language), join(cwd, 'class', `${copy}${language}`), { recursive: true });
      }
    }
    const handIns = readdirSync(join(cwd, 'class')).map((name) => join('class', name));

    const [loop, mark]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      let [loopOutput, markOutput] = ['', ''];
      loop.push(
        await milliseconds(async () => {
          loopOutput = (await execa('sh', ['-c', SHELL_LOOP], { cwd })).stdout;
        }),
      );
      mark.push(
        await milliseconds(async () => {
          markOutput = (await gameSuite('mark', '--json', '--tests', 'kit', ...handIns)).stdout;
        }),
      );
      // The loop passes only the exact results.
      const scores = markOutput
        .split('\n')
        .map((line) => (JSON.parse(line) as HandInMark).tests.filter(({ verdict }) => verdict === 'right').length);
      assertValid(scores.join('\n') === loopOutput, 'the two give different scores');
    }

    const row = table(`${handIns.length} hand-ins in C++, Java and Python`, 'Time', 'Time against the loop');
    const report = (name: string, runs: number[]): void =>
      row(name, `${(percentile(runs, 0.5) / 1000).toFixed(1)} s`, times(percentile(runs, 0.5) / percentile(loop, 0.5)));
    report('a serial shell loop', loop);
    report('`game-suite mark`', mark);
  });
}
