/** Runs a built program on one test, in a fresh copy of its folder, and records what it read and what it wrote. */
import { copyFileSync, mkdirSync, type Stats } from 'node:fs';
import { join, relative } from 'node:path';
import { isDiskFull } from '../../core/error-code.ts';
import { type Comparison, compare } from '../../core/exercise/check.ts';
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import { decodeText } from '../../core/text/decode.ts';
import type { TestCase } from '../exercise/kit-folder.ts';
import { HAND_IN_PATH, type RunSettings } from './build.ts';
import { isResultsPath, pathInBox } from './file-names.ts';
import { isSource } from './languages/index.ts';
import type { Program } from './programs.ts';
import { clear, type DiskUse, markUntouched, readPart, walk, wasRead, wasWritten, writeFile } from './sandbox/files.ts';
import { BOX_TEMP } from './sandbox/root.ts';
import type { ProcessResult, SandboxCommand } from './sandbox/sandbox.ts';
import { isWithin } from './sandbox/tools.ts';
import type { ResourceLimits } from './sandbox/watchdog.ts';
import { countResults, isPassed } from './verdict.ts';

/** How a program is given the boards. */
export interface InputMethod {
  /** A file of boards is written under each name. A results path, such as `out/results.txt`, gets an empty file. */
  names: string[];
  /** The paths of the student's board files that are left as handed in. The others get the test's boards. */
  keptFiles: string[];
  args: string[];
  /** Whether the boards get Windows's line ends, in place of those that the test has. */
  hasCrlf: boolean;
  /**
   * Either the boards themselves, with text before and after them, or answers that are typed when the program waits.
   */
  stdin: { kind: 'boards'; before: string; after: string } | { kind: 'typed'; lines: string[] };
}

/** Where a program has put its results. */
export type ResultsLocation = { kind: 'results-file' | 'screen' | 'nowhere' } | { kind: 'other-file'; path: string };

export interface TestRun extends Omit<ProcessResult, 'stdoutPath'> {
  test: TestCase;
  /** The names, out of `InputMethod.names`, of the board files that the program read. */
  namesRead: string[];
  /** The paths of the student's own board files that the program read, and found the test's boards in. */
  replacedFilesRead: string[];
  hasResultsFile: boolean;
  location: ResultsLocation;
  /** Compares the results at `location` with the right ones. */
  comparison: Comparison;
}

const MiB = 1024 ** 2;
const MAX_FILE_BYTES = 8 * MiB;
const MAX_NEW_FILES = 500;
/** How many of the files that a program wrote are searched for results, if `results.txt` has none. */
const MAX_SEARCHED_FILES = 10;

type FoundResults = Pick<TestRun, 'location' | 'comparison'>;

/** Writes the boards under each name. Returns the names, keyed by their files' paths in the box. */
function offerBoards(box: string, folder: string, names: string[], boards: Uint8Array): Map<string, string> {
  const offered = new Map<string, string>();
  for (const name of names) {
    const path = pathInBox(name, folder);
    // Boards under a name such as `Rules.js` could be loaded as code, and the error would look like the student's.
    if (!path || offered.has(path) || isSource(name)) continue;
    try {
      // A name such as `out/results.txt` gets an empty file: the program may need `out/`, or may delete the file first.
      writeFile(join(box, path), isResultsPath(name) ? '' : boards);
      if (!isResultsPath(name)) offered.set(path, name);
    } catch (error) {
      // A name is only a guess, so it is skipped if it is too long for a file or already belongs to a folder.
      if (isDiskFull(error)) throw error;
    }
  }
  return offered;
}

function boardsFor({ hasCrlf }: InputMethod, { input }: TestCase): Uint8Array {
  if (!hasCrlf) return input;
  // Latin-1 maps each byte to one character, so no other byte changes.
  return Buffer.from(Buffer.from(input).toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
}

function limitsFor(
  input: Uint8Array,
  method: InputMethod,
  copied: DiskUse,
  program: Program,
  { seconds, memoryBytes }: RunSettings,
): ResourceLimits {
  // A teacher's own test may have so many boards that the right results need more room.
  const fileBytes = Math.max(MAX_FILE_BYTES, Math.ceil(input.length / MiB) * 2 * MiB);
  const ownBoardBytes = program.boardFiles.reduce((sum, { bytes }) => sum + bytes.length, 0);
  const disk = {
    files: copied.files + method.names.length + MAX_NEW_FILES,
    bytes: copied.bytes + ownBoardBytes + method.names.length * input.length + 2 * fileBytes,
  };
  return { cpuSeconds: seconds, memoryBytes, hasHardMemoryLimit: program.language !== null, fileBytes, disk };
}

const noResults = ({ file }: TestCase): FoundResults => ({
  location: { kind: 'nowhere' },
  comparison: compare(file, ''),
});

/**
 * Takes the results from `results.txt`. If that has none, it looks in the other files that were written, and on the
 * screen.
 */
function findResults(test: TestCase, box: string, folder: string, written: string[], stdoutPath: string): FoundResults {
  const compareFile = (path: string): Comparison =>
    compare(test.file, decodeText(readPart(path, maxResultsBytes(test))), { isSecret: !test.isSample });
  for (const path of written.filter(isResultsPath)) {
    const comparison = compareFile(join(box, path));
    if (comparison.count > 0) return { location: { kind: 'results-file' }, comparison };
  }

  const isHidden = (path: string): boolean => /(^|\/)\./.test(path);
  const otherFiles = written.filter((path) => !isHidden(path)).slice(0, MAX_SEARCHED_FILES);
  const found: FoundResults[] = otherFiles.map((path) => ({
    location: { kind: 'other-file', path: relative(folder, path) },
    comparison: compareFile(join(box, path)),
  }));
  found.push({ location: { kind: 'screen' }, comparison: compareFile(stdoutPath) });
  return (
    found.find(({ comparison }) => isPassed(comparison.verdict)) ??
    found.find(({ comparison }) => countResults(comparison) > 0) ??
    noResults(test)
  );
}

/** No more than this is read of any output. A results file that is longer can only come from a loop that never ends. */
const maxResultsBytes = ({ input }: TestCase): number => Math.max(MiB, 4 * input.length);

/** The files in a box. A runaway program may have made any number, so beyond `maxFiles` only board files are listed. */
function filesIn(box: string, maxFiles: number, offered: Map<string, string>): [string, Stats][] {
  const files: [string, Stats][] = [];
  for (const [path, stats] of walk(box)) {
    if (stats.isFile() && (files.length <= maxFiles || offered.has(path))) files.push([path, stats]);
  }
  return files;
}

function stdinFor({ stdin }: InputMethod, input: Uint8Array): SandboxCommand['stdin'] {
  return stdin.kind === 'typed'
    ? stdin.lines
    : Buffer.concat([Buffer.from(stdin.before), input, Buffer.from(stdin.after)]);
}

export class Runner {
  /** The hand-in's files and folders after the build, by their paths in the box. */
  readonly #built: [string, Stats][];
  /** The folders that are emptied between runs and not removed. Their paths are relative to `folder`. */
  readonly #kept: Set<string>;
  readonly #box: string;

  /** `builtBox` is where the program was built, and `folder` is an empty folder for its runs. */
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

  async run(test: TestCase, method: InputMethod): Promise<TestRun> {
    try {
      return await this.#runInCopy(test, method, this.#copyBuilt());
    } finally {
      clear(this.folder, this.#kept);
    }
  }

  #copyBuilt(): DiskUse {
    let bytes = 0;
    for (const [path, stats] of this.#built) {
      bytes += stats.size;
      if (stats.isDirectory()) mkdirSync(join(this.#box, path), { recursive: true });
      // A link is not copied, because the marker could later write the boards through it to a place outside the box.
      if (!stats.isFile()) continue;
      copyFileSync(join(this.builtBox, path), join(this.#box, path));
      markUntouched(join(this.#box, path));
    }
    return { files: this.#built.length, bytes };
  }

  async #runInCopy(test: TestCase, method: InputMethod, copied: DiskUse): Promise<TestRun> {
    const { program, settings } = this;
    const box = this.#box;
    const folder = join(HAND_IN_PATH, program.folder);
    const input = boardsFor(method, test);
    const limits = limitsFor(input, method, copied, program, settings);
    const offered = offerBoards(box, folder, method.names, input);
    for (const { path, bytes } of program.boardFiles.filter((file) => method.keptFiles.includes(file.path))) {
      writeFile(join(box, HAND_IN_PATH, path), bytes);
      offered.delete(join(HAND_IN_PATH, path));
    }
    if (test.oldResults) writeFile(join(box, folder, RESULTS_NAME), test.oldResults);
    const command = {
      argv: [...program.run, ...method.args],
      box,
      folder,
      env: program.env,
      stdin: stdinFor(method, input),
      limits,
    };
    const { stdoutPath, ...result } = await settings.sandbox.run(command);

    const files = filesIn(box, limits.disk.files, offered);
    const written = files.filter(([, stats]) => wasWritten(stats));
    const read = files.filter(([, stats]) => wasRead(stats) && !wasWritten(stats));
    const offeredAndRead = read.map(([path]) => path).filter((path) => offered.has(path));
    const isEndless = written.some(
      ([path, { size }]) => size >= (isResultsPath(path) ? maxResultsBytes(test) : limits.fileBytes),
    );
    const writtenPaths = written.map(([path]) => path);
    return {
      ...result,
      ...(isEndless ? noResults(test) : findResults(test, box, folder, writtenPaths, stdoutPath)),
      stopReason: isEndless ? 'output' : result.stopReason,
      test,
      namesRead: offeredAndRead.flatMap((path) => offered.get(path) ?? []),
      replacedFilesRead: program.boardFiles
        .map(({ path }) => path)
        .filter((path) => offeredAndRead.includes(join(HAND_IN_PATH, path))),
      hasResultsFile: writtenPaths.some(isResultsPath),
    };
  }
}
