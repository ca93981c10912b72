/** The `exercise` command, which writes a kit (a statement and tests) and can pack it for Gradescope or Kattis. */
import { existsSync, readdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { makeKit } from '../core/exercise/kit.ts';
import { makeStatement, statementAsMarkdown } from '../core/exercise/statement.ts';
import { counted, printable } from '../core/words.ts';
import { makeAutograder } from './exercise/autograder.ts';
import { readWhole, writeFileWhole } from './exercise/files.ts';
import { makeKattisPackage, refuseBadKattisName } from './exercise/kattis.ts';
import {
  filesOfTest,
  isSample,
  randomSeed,
  readSeed,
  readTests,
  SEED_PATH,
  STATEMENT_NAME,
  type TestCase,
  testsOfSeed,
} from './exercise/kit-folder.ts';
import { EXIT, Failure, say, withFileErrors } from './failure.ts';

interface Options {
  seed?: number;
  extra?: boolean;
  gradescope?: string;
  kattis?: string;
}

interface Kit {
  tests: TestCase[];
  statement: Uint8Array | null;
}

const statementText = (isExtra: boolean): string => statementAsMarkdown(makeStatement({ isExtra }));

/** Writing into a folder with a different kit would overwrite the teacher's edits, or mix old tests with new ones. */
async function refuseIfAnotherKit(folder: string, files: Map<string, string>): Promise<void> {
  const data = join(folder, 'data');
  const inData = existsSync(data) ? await withFileErrors('read', data, () => readdir(data, { recursive: true })) : [];
  const otherTests = inData.filter((path) => path.endsWith('.in')).map((path) => join('data', path));
  for (const path of new Set([...files.keys(), ...otherTests])) {
    const whole = join(folder, path);
    if (existsSync(whole) && String(await readWhole(whole)) !== files.get(path)) {
      throw new Failure(`${printable(whole)} is already there, and is not of this kit. Name a new folder.`);
    }
  }
}

async function writeKit(folder: string, seed: number, isExtra: boolean): Promise<void> {
  const tests = makeKit(seed, isExtra);
  const files = new Map([
    [STATEMENT_NAME, statementText(isExtra)],
    [SEED_PATH, `${seed}\n`],
    ...tests.flatMap(filesOfTest),
  ]);
  await refuseIfAnotherKit(folder, files);
  for (const [path, text] of files) await writeFileWhole(join(folder, path), text);

  const samples = tests.filter(({ name }) => isSample(name)).length;
  const shown = (path: string): string => printable(join(folder, path));
  say(`Hand out ${shown(STATEMENT_NAME)} and the ${counted(samples, 'sample')} in ${shown('data/sample')}.`);
  say(`Keep ${shown('data/secret')} to yourself: it has ${counted(tests.length - samples, 'test')}, and their seed.`);
}

async function readKit(folder: string): Promise<Kit> {
  const path = join(folder, STATEMENT_NAME);
  return { tests: await readTests(folder), statement: existsSync(path) ? await readWhole(path) : null };
}

async function kitWithoutFolder(seed: number, isExtra: boolean): Promise<Kit> {
  say(
    `The secret tests are those of --seed ${seed}. With that and a folder, "exercise" writes the statement and samples.`,
  );
  return { tests: await testsOfSeed(seed, isExtra), statement: Buffer.from(statementText(isExtra)) };
}

export async function run(folder: string | undefined, options: Options): Promise<void> {
  const { extra = false, gradescope, kattis } = options;
  const isPacking = gradescope !== undefined || kattis !== undefined;
  if (!folder && !isPacking)
    throw new Failure('Name a folder for the kit, such as: game-suite exercise kit', EXIT.usage);
  if (kattis) refuseBadKattisName(kattis);
  if (kattis && existsSync(kattis) && (await withFileErrors('read', kattis, () => readdirSync(kattis))).length > 0) {
    throw new Failure(`${printable(kattis)} is already there. Name a new folder.`);
  }

  const seed = options.seed ?? (folder ? await readSeed(folder) : null) ?? randomSeed();
  // An existing kit is packed unchanged, so that the package includes any tests that the teacher has added.
  const isPackedAsItStands =
    folder && isPacking && options.seed === undefined && !extra && existsSync(join(folder, 'data'));
  if (folder && !isPackedAsItStands) await writeKit(folder, seed, extra);
  if (!isPacking) return;

  const { tests, statement } = folder ? await readKit(folder) : await kitWithoutFolder(seed, extra);
  if (gradescope) {
    await writeFileWhole(gradescope, makeAutograder(tests, statement));
    say(`Upload ${printable(gradescope)} as the autograder, and set the assignment's points to ${tests.length}.`);
  }
  if (kattis) {
    for (const [path, text] of makeKattisPackage(tests)) await writeFileWhole(join(kattis, path), text);
    say(`${printable(kattis)} is a package for Kattis. Check it with: verifyproblem ${printable(kattis)}`);
  }
}
