/** Runs a built program on one test, in a fresh copy, and records what was seen. */
import { copyFileSync, mkdirSync, type Stats } from 'node:fs';
import { join, relative } from 'node:path';
import { type Comparison, compare } from '../../core/exercise/check.ts';
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import { decodeText } from '../../core/text/decode.ts';
import { isDiskFull } from '../../local/errors.ts';
import type { TestCase } from '../exercise/kit-folder.ts';
import { HAND_IN_PATH, type RunSettings } from './build.ts';
import { isResultsPath, pathInBox } from './file-names.ts';
import type { Program } from './programs.ts';
import { clear, type DiskUse, markUntouched, readPart, walk, wasRead, wasWritten, writeFile } from './sandbox/files.ts';
import { BOX_TEMP } from './sandbox/root.ts';
import type { ProcessResult, SandboxCommand } from './sandbox/sandbox.ts';
import { isWithin } from './sandbox/tools.ts';
import type { ResourceLimits } from './sandbox/watchdog.ts';

/** How a program is given the boards. */
export interface InputMethod {
  /** The boards are put in a file under each of these names. */
  names: string[];
  args: string[];
  /** The boards themselves, between other text, or lines that are typed when the program waits for one. */
  stdin: { kind: 'boards'; before: string; after: string } | { kind: 'typed'; lines: string[] };
}

/** Where a program has put its results. `other-file` has the file's path. */
export type ResultsLocation = { kind: 'results-file' | 'screen' | 'nowhere' } | { kind: 'other-file'; path: string };

export interface TestRun extends Omit<ProcessResult, 'stdoutPath'> {
  test: TestCase;
  /** Those of the way's names under which it read the boards. */
  namesRead: string[];
  hasResultsFile: boolean;
  location: ResultsLocation;
  /** Of its results, wherever they are. */
  comparison: Comparison;
}

const MiB = 1024 ** 2;
const MAX_FILE_BYTES = 8 * MiB;
const MAX_NEW_FILES = 500;
const MAX_SEARCHED_FILES = 10;

export const countResults = ({ got }: Comparison): number => got.filter((meaning) => meaning !== null).length;

/** Gives the name under which each file was offered, by its path in the box. */
function offerBoards(box: string, folder: string, names: string[], boards: Uint8Array): Map<string, string> {
  const offered = new Map<string, string>();
  for (const name of names) {
    const path = pathInBox(name, folder);
    if (!path || offered.has(path)) continue;
    try {
      // A program may need its results' folder to be there, or the file itself in order to remove it.
      writeFile(join(box, path), isResultsPath(name) ? '' : boards);
      if (!isResultsPath(name)) offered.set(path, name);
    } catch (error) {
      // A name is only a guess, and may be too long, or that of a folder.
      if (isDiskFull(error)) throw error;
    }
  }
  return offered;
}

function limitsFor(
  { input }: TestCase,
  way: InputMethod,
  copied: DiskUse,
  program: Program,
  { seconds, memoryBytes }: RunSettings,
): ResourceLimits {
  // A teacher's own test may have so many boards that the right results need more room.
  const fileBytes = Math.max(MAX_FILE_BYTES, Math.ceil(input.length / MiB) * 2 * MiB);
  const disk = {
    files: copied.files + way.names.length + MAX_NEW_FILES,
    bytes: copied.bytes + way.names.length * input.length + 2 * fileBytes,
  };
  return { cpuSeconds: seconds, memoryBytes, hasHardMemoryLimit: program.language !== null, fileBytes, disk };
}

const noResults = ({ file }: TestCase): Pick<TestRun, 'location' | 'comparison'> => ({
  location: { kind: 'nowhere' },
  comparison: compare(file, ''),
});

/** The results are those in `results.txt`. If that has none, they are the first that are found in another file or on the screen. */
function findResults(
  test: TestCase,
  box: string,
  folder: string,
  written: [string, Stats][],
  stdoutPath: string,
): Pick<TestRun, 'location' | 'comparison'> {
  const compareFile = (path: string): Comparison =>
    compare(test.file, decodeText(readPart(path, maxResultsBytes(test))));
  const resultsFiles = written.filter(([path]) => isResultsPath(path)).map(([path]) => compareFile(join(box, path)));
  const results = resultsFiles.find(({ count }) => count > 0);
  if (results) return { location: { kind: 'results-file' }, comparison: results };

  const others = written.filter(([path]) => !/(^|\/)\./.test(path)).slice(0, MAX_SEARCHED_FILES);
  const elsewhere: [ResultsLocation, string][] = others.map(([path]) => [
    { kind: 'other-file', path: relative(folder, path) },
    join(box, path),
  ]);
  elsewhere.push([{ kind: 'screen' }, stdoutPath]);
  const found = elsewhere.map(([location, path]) => ({ location, comparison: compareFile(path) }));
  return (
    found.find(({ comparison }) => comparison.verdict === 'right' || comparison.verdict === 'format') ??
    found.find(({ comparison }) => countResults(comparison) > 0) ??
    noResults(test)
  );
}

/** No more than this is read of any output. A results file that is longer can only come from a loop that never ends. */
const maxResultsBytes = ({ input }: TestCase): number => Math.max(MiB, 4 * input.length);

/** The files in a box after a run. */
function filesIn(box: string, maxFiles: number): [string, Stats][] {
  const files: [string, Stats][] = [];
  for (const [path, stats] of walk(box)) {
    if (stats.isFile()) files.push([path, stats]);
    if (files.length > maxFiles) break;
  }
  return files;
}

function stdinFor({ stdin }: InputMethod, { input }: TestCase): SandboxCommand['stdin'] {
  return stdin.kind === 'typed'
    ? stdin.lines
    : Buffer.concat([Buffer.from(stdin.before), input, Buffer.from(stdin.after)]);
}

export class Runner {
  /** What the build has left of the hand-in. Links are not copied, as the boards could be written through one. */
  readonly #built: [string, Stats][];
  /** The folders that stay from one run to the next, from `folder`. */
  readonly #kept: Set<string>;
  readonly #box: string;

  /** `builtBox` is where the program was built, and `folder` is an empty one for its runs. */
  constructor(
    private readonly program: Program,
    private readonly builtBox: string,
    private readonly folder: string,
    private readonly settings: RunSettings,
  ) {
    this.#built = [...walk(builtBox)].filter(([path]) => isWithin(path, HAND_IN_PATH) || isWithin(HAND_IN_PATH, path));
    const folders = this.#built.filter(([, stats]) => stats.isDirectory()).map(([path]) => path);
    this.#kept = new Set(['.', BOX_TEMP, ...folders].map((path) => join('box', path)));
    this.#box = join(folder, 'box');
    for (const path of this.#kept) mkdirSync(join(folder, path), { recursive: true });
  }

  async run(test: TestCase, way: InputMethod): Promise<TestRun> {
    try {
      return await this.#runInCopy(test, way, this.#copyBuilt());
    } finally {
      clear(this.folder, this.#kept);
    }
  }

  #copyBuilt(): DiskUse {
    let bytes = 0;
    for (const [path, stats] of this.#built) {
      bytes += stats.size;
      if (stats.isDirectory()) mkdirSync(join(this.#box, path), { recursive: true });
      if (!stats.isFile()) continue;
      copyFileSync(join(this.builtBox, path), join(this.#box, path));
      markUntouched(join(this.#box, path));
    }
    return { files: this.#built.length, bytes };
  }

  async #runInCopy(test: TestCase, way: InputMethod, copied: DiskUse): Promise<TestRun> {
    const { program, settings } = this;
    const box = this.#box;
    const folder = join(HAND_IN_PATH, program.folder);
    const limits = limitsFor(test, way, copied, program, settings);
    const offered = offerBoards(box, folder, way.names, test.input);
    if (test.oldResults) writeFile(join(box, folder, RESULTS_NAME), test.oldResults);
    const command = {
      argv: [...program.run, ...way.args],
      box,
      folder,
      env: program.env,
      stdin: stdinFor(way, test),
      limits,
    };
    const { stdoutPath, ...ending } = await settings.sandbox.run(command);

    const files = filesIn(box, limits.disk.files);
    const written = files.filter(([, stats]) => wasWritten(stats));
    const read = files.filter(([, stats]) => wasRead(stats) && !wasWritten(stats));
    const isEndless = written.some(
      ([path, { size }]) => size >= (isResultsPath(path) ? maxResultsBytes(test) : limits.fileBytes),
    );
    return {
      ...ending,
      ...(isEndless ? noResults(test) : findResults(test, box, folder, written, stdoutPath)),
      stopReason: isEndless ? 'output' : ending.stopReason,
      test,
      namesRead: read.flatMap(([path]) => offered.get(path) ?? []),
      hasResultsFile: written.some(([path]) => isResultsPath(path)),
    };
  }
}
