/** Builds a program in a box of its own. Each test then gets a fresh copy of that. */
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
  /** Of processor time, for one test. */
  seconds: number;
  memoryBytes: number;
}

export type BuildResult =
  | { isBuilt: true /** What the compiler warned of. */; output: string }
  | { isBuilt: false; output: string; exitCode: number };

/** Where in a box the hand-in is. Programs that were run from a build folder open `../../boards.txt`, so it has room above. */
export const HAND_IN_PATH = join('home', 'student', HAND_IN_FOLDER);

const MiB = 1024 ** 2;
const MAX_BUILD_SECONDS = 60;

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
    const ending = await sandbox.run({ argv, box, folder, stdin: new Uint8Array(), limits });
    if (ending.stopReason || /out of memory|memory exhausted|OutOfMemoryError/i.test(ending.stderr)) {
      throw new NeedsReview('Its build took more time, memory or room than is allowed, and was stopped.');
    }
    if (ending.exitCode === 0) return { isBuilt: true, output: outputOf(ending) };
    failures.push(ending);
  }
  // Where there is a second attempt, it is the one that forgives most.
  const telling = failures[1] ?? failures[0];
  return telling
    ? { isBuilt: false, output: outputOf(telling), exitCode: telling.exitCode }
    : { isBuilt: true, output: '' };
}
