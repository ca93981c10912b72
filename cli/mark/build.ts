/** Builds a program in a box, which is a sandboxed command's own folder. Each test gets a fresh copy of that box. */
import { join } from 'node:path';
import { HAND_IN_FOLDER } from './languages/language.ts';
import { NeedsReview } from './needs-review.ts';
import type { Program } from './programs.ts';
import { writeFile } from './sandbox/files.ts';
import { BOX } from './sandbox/root.ts';
import type { ProcessResult, Sandbox } from './sandbox/sandbox.ts';
import type { ResourceLimits } from './sandbox/watchdog.ts';

export interface RunSettings {
  sandbox: Sandbox;
  /** The processor time that a program may use in one test. */
  seconds: number;
  memoryBytes: number;
}

/** `output` is what the compiler printed. After a successful build it may hold warnings. */
export type BuildResult = { isBuilt: true; output: string } | { isBuilt: false; output: string; exitCode: number };

/** The hand-in's folder in a box. It is nested, because a program written in an IDE may open `../../boards.txt`. */
export const HAND_IN_PATH = join('home', 'student', HAND_IN_FOLDER);

const MiB = 1024 ** 2;
const MAX_BUILD_SECONDS = 60;

/** The compiler's messages, without the folders that the marker has put before the student's file names. */
function outputOf({ stderr, stdout }: ProcessResult): string {
  return `${stderr}\n${stdout}`
    .replaceAll(`${BOX}/${HAND_IN_PATH}/`, '')
    .replace(/(?<![\w.])\.\/(\.sources\/)?|\.sources\//g, '')
    .trim();
}

export async function build(
  program: Program,
  box: string,
  { sandbox, memoryBytes }: RunSettings,
): Promise<BuildResult> {
  for (const { path, bytes, mode } of program.files) writeFile(join(box, HAND_IN_PATH, path), bytes, mode);
  const limits: ResourceLimits = {
    cpuSeconds: MAX_BUILD_SECONDS,
    memoryBytes,
    hasHardMemoryLimit: program.language !== null,
    fileBytes: 128 * MiB,
    disk: { files: 5000, bytes: 256 * MiB },
  };
  const folder = program.language ? HAND_IN_PATH : join(HAND_IN_PATH, program.folder);
  const failures: ProcessResult[] = [];
  for (const argv of program.builds) {
    const result = await sandbox.run({ argv, box, folder, stdin: new Uint8Array(), limits });
    if (result.stopReason || /out of memory|memory exhausted|OutOfMemoryError/i.test(result.stderr)) {
      throw new NeedsReview('Its build took more time, memory or room than is allowed, and was stopped.');
    }
    if (result.exitCode === 0) return { isBuilt: true, output: outputOf(result) };
    failures.push(result);
  }
  // Report the second command's errors. For C and C++, that is the most lenient compiler on the largest set of files.
  // For Java, it is the command that lists the helper files too.
  const failure = failures[1] ?? failures[0];
  if (failure) return { isBuilt: false, output: outputOf(failure), exitCode: failure.exitCode };
  // There was no build command.
  return { isBuilt: true, output: '' };
}
