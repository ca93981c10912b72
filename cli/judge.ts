/** `game-suite judge`: judges board files, or folders of them, and writes the results beside each. */
import type { Stats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isBoardFileName, isResultsName, RESULTS_NAME, RESULTS_SUFFIX } from '../core/files/results-names.ts';
import { judge } from '../core/judge/judge.ts';
import { describeSummary } from '../core/judge/summary.ts';
import type { Side } from '../core/rules/types.ts';
import { printable } from '../core/words.ts';
import { EXIT, exitOnSignals, Failure, say, withFileErrors } from './failure.ts';
import { nameOfInput, readChunks, statInput, withBoardFileErrors } from './io/input.ts';
import { refuseToOverwrite, STANDARD, statOutput, writeWhole } from './io/output.ts';
import { withProgress } from './io/progress.ts';
import { keepOthersResults } from './judge/keep.ts';
import { createReport, explainFormat, jsonFormat } from './judge/reports.ts';

interface Options {
  output?: string;
  json?: boolean;
  explain?: boolean;
  first?: Side;
}

const CHUNK_BYTES = 2 * 1024 * 1024;
/** A report is ten times the size of its input, so the input is read in smaller chunks to keep memory low. */
const REPORT_CHUNK_BYTES = 16 * 1024;

async function outputFor(
  file: string,
  input: Stats,
  { output, json, explain }: Options,
  isOneOfSeveral: boolean,
): Promise<string> {
  if (output !== undefined) return (await statOutput(output))?.isDirectory() ? join(output, RESULTS_NAME) : output;
  // A pipe has no folder to put results.txt in, so its results go to standard output, as reports do.
  if (json || explain || file === STANDARD || input.isFIFO()) return STANDARD;
  return isOneOfSeveral ? file + RESULTS_SUFFIX : join(dirname(file), RESULTS_NAME);
}

async function judgeFile(file: string, options: Options, isOneOfSeveral: boolean): Promise<void> {
  const name = nameOfInput(file);
  const input = await statInput(file);
  const output = await outputFor(file, input, options, isOneOfSeveral);
  await refuseToOverwrite(name, input, output);

  const format = options.json ? jsonFormat : options.explain ? explainFormat : null;
  const report = format ? createReport(format(isOneOfSeveral ? name : undefined), options.first) : undefined;
  const chunks = withProgress(readChunks(file, report ? REPORT_CHUNK_BYTES : CHUNK_BYTES), name, input.size);
  const beforeReplacing = async (draft: string, target: string): Promise<void> => {
    // Only a results file is kept. If the user named some other file with -o, they chose to replace it.
    const kept = isResultsName(basename(target)) && (await keepOthersResults(draft, target));
    if (kept) say(`${printable(output)}: not written by this command, so it is kept as ${printable(basename(kept))}`);
  };
  const summary = await withBoardFileErrors(file, () =>
    writeWhole(output, (write) => judge(chunks, write, { report, isInteractive: !input.isFile() }), {
      beforeReplacing,
    }),
  );
  say(`${printable(name)}: ${describeSummary(summary)}${output === STANDARD ? '' : ` -> ${printable(output)}`}`);
}

/** Lists the board files in a folder and its subfolders, by the same rule that the bucket uses. */
async function boardFilesIn(folder: string): Promise<string[]> {
  const entries = await withFileErrors('read', folder, () => readdir(folder, { withFileTypes: true }));
  entries.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const files: string[] = [];
  for (const entry of entries.filter(({ name }) => isBoardFileName(name))) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) files.push(...(await boardFilesIn(path)));
    else if (entry.isFile()) files.push(path);
    else say(`${printable(path)}: skipped, as it is a link or a device`);
  }
  return files;
}

/** Runs `work`, and reports its failure instead of throwing it, so that one bad file does not stop the rest. */
async function continueOnFailure(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Failure) || error.exitCode === EXIT.usage) throw error;
    say(error.message);
    process.exitCode = EXIT.failed;
  }
}

function refuseOutputOption({ output }: Options): void {
  if (output === undefined) return;
  throw new Failure('-o takes one file. Several each get NAME.results.txt beside them.', EXIT.usage);
}

export async function run(paths: string[], options: Options): Promise<void> {
  const several = paths.length > 1;
  if (several) refuseOutputOption(options);
  exitOnSignals();

  async function judgePath(path: string): Promise<void> {
    if (several && isResultsName(basename(path))) return say(`${printable(path)}: skipped, as it is a results file`);
    if (!(await statInput(path)).isDirectory()) return judgeFile(path, options, several);
    refuseOutputOption(options);
    const files = await boardFilesIn(path);
    if (files.length === 0) throw new Failure(`${printable(path)}: there are no board files in this folder.`);
    for (const file of files) await continueOnFailure(() => judgeFile(file, options, true));
  }
  for (const path of paths) await continueOnFailure(() => judgePath(path));
}
