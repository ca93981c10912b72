import { departuresFromExactFormat, STOP_LINE, tidyReport } from '../core/exercise/exact-format.ts';
import { judge } from '../core/judge/judge.ts';
import { BoardFileRefusal } from '../core/judge/problems.ts';
import { describeSummary } from '../core/judge/summary.ts';
import { EMPTY } from '../core/rules/grid.ts';
import { counted, printable } from '../core/words.ts';
import { CHUNK_BYTES, loadBoardFile } from './exercise/files.ts';
import { EXIT, exitOnSignals, say } from './failure.ts';
import { nameOfInput, readChunks, statInput, withBoardFileErrors } from './io/input.ts';
import { refuseToOverwrite, STANDARD, writeWhole } from './io/output.ts';

interface Options {
  output?: string;
  check?: boolean;
}

async function checkFormat(path: string): Promise<void> {
  const { bytes, file } = await loadBoardFile(path);
  const name = nameOfInput(path);
  const departures = departuresFromExactFormat(bytes);
  if (departures.length > 0) {
    console.log(new BoardFileRefusal(departures).lines(name).join('\n'));
    say(`${printable(name)} is not fit to hand out. Without --check, tidy prints it in the exact format.`);
    process.exitCode = EXIT.failed;
    return;
  }
  say(`${printable(name)}: ${counted(file.boards.length, 'board')} in the exact format.`);
  const unfinished = file.boards.filter((board) => board.includes(EMPTY)).length;
  if (unfinished > 0) {
    say(`There are empty cells on ${counted(unfinished, 'board')}. The exercise shows none, so tell your students.`);
  }
}

async function tidy(path: string, output: string): Promise<void> {
  const name = printable(nameOfInput(path));
  const input = await statInput(path);
  await refuseToOverwrite(name, input, output);
  exitOnSignals();
  const summary = await writeWhole(output, async (write) => {
    const read = await withBoardFileErrors(path, () =>
      judge(readChunks(path, CHUNK_BYTES), write, { report: tidyReport(), isInteractive: !input.isFile() }),
    );
    await write(Buffer.from(STOP_LINE));
    return read;
  });
  say(`${name}: ${describeSummary(summary)}${output === STANDARD ? '' : ` -> ${printable(output)}`}`);
}

export function run(path: string, { check, output = STANDARD }: Options): Promise<void> {
  return check ? checkFormat(path) : tidy(path, output);
}
