/**
 * Chooses how to isolate hand-ins. Each mechanism is tested with a probe: a program that tries what a hand-in must not
 * do.
 */
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { printable } from '../../../core/words.ts';
import { Failure, withFileErrors } from '../../failure.ts';
import { NeedsReview } from '../needs-review.ts';
import { writeFile } from './files.ts';
import { isolationsToTry, NO_ISOLATION } from './isolation.ts';
import { Sandbox } from './sandbox.ts';
import type { Scratch } from './scratch.ts';
import type { Toolchain } from './tools.ts';
import type { ResourceLimits } from './watchdog.ts';

interface SandboxOptions {
  tools: Toolchain;
  /** The kit, the hand-ins and the teacher's other files that the command names. */
  secrets: string[];
  /** The environment variables that `--env` passes on. */
  variables: string[];
  /** Set by `--trust`, which turns isolation off. */
  isTrusted: boolean;
  /** See `isolationsToTry`. */
  isOwnContainer: boolean;
}

/**
 * Compilers need these variables to find their own files. The rest of the environment may hold the teacher's secrets.
 */
const PASSED_ON = ['JAVA_HOME', 'DEVELOPER_DIR', 'SDKROOT'];

const MiB = 1024 ** 2;
const LIMITS: ResourceLimits = {
  cpuSeconds: 10,
  memoryBytes: 512 * MiB,
  hasHardMemoryLimit: false,
  fileBytes: MiB,
  disk: { files: 100, bytes: MiB },
};

/**
 * The probe prints a JSON list of the forbidden things that it was able to do. A hidden path may still exist as an
 * empty mount point, so a secret counts as read only if it has content.
 */
const PROBE = `
  const fs = require('fs');
  const { secrets, readOnly, port } = JSON.parse(fs.readFileSync(0, 'utf8'));
  const can = (work) => { try { return work(); } catch { return false; } };
  const hasContent = (path) => can(() => fs.statSync(path).isDirectory()
    ? fs.readdirSync(path).some((name) => hasContent(path + '/' + name))
    : fs.readSync(fs.openSync(path), Buffer.alloc(1)) > 0);
  const found = [
    ...secrets.filter(hasContent).map((path) => 'read ' + path),
    ...readOnly.filter((path) => can(() => !fs.accessSync(path, fs.constants.W_OK))).map((path) => 'write in ' + path),
  ];
  const end = (...more) => { console.log(JSON.stringify([...found, ...more].slice(0, 3))); process.exit(); };
  if (!port) end();
  require('net').connect(port, '127.0.0.1').on('connect', () => end('use the network')).on('error', () => end());
`;

type ProbeResult = { isSafe: true } | { isSafe: false; reason: string };

async function probe(sandbox: Sandbox, secrets: string[], visible: string[]): Promise<ProbeResult> {
  const { scratch, isolation } = sandbox;
  const listener = createServer((socket) => socket.destroy());
  // If even the loopback interface cannot be listened on, the network is not tested.
  const port = await once(listener.listen(0, '127.0.0.1'), 'listening').then(
    () => (listener.address() as AddressInfo).port,
    () => null,
  );
  try {
    return await scratch.withFolder(async (folder): Promise<ProbeResult> => {
      const decoy = join(folder, 'answer');
      writeFile(decoy, 'X wins\n', 0o600);
      const attempts = {
        secrets: [decoy, ...secrets],
        readOnly: isolation.blocksOutsideWrites ? ['/', scratch.path, ...visible] : [],
        port: isolation.blocksNetwork ? port : null,
      };
      const { exitCode, stdout, stderr } = await sandbox.run({
        argv: [process.execPath, '-e', PROBE],
        box: join(folder, 'box'),
        folder: '.',
        stdin: Buffer.from(JSON.stringify(attempts)),
        limits: LIMITS,
      });
      if (exitCode !== 0 || !stdout.startsWith('['))
        return { isSafe: false, reason: stderr || 'the probe did not run' };
      const found: string[] = JSON.parse(stdout);
      if (found.length === 0) return { isSafe: true };
      return { isSafe: false, reason: `a program could ${found.join(', and ')}` };
    });
  } catch (error) {
    const details = error instanceof NeedsReview ? error.details : null;
    return { isSafe: false, reason: details || (error as Error).message };
  } finally {
    listener.close();
  }
}

function refusal(reasons: string[]): Failure {
  const advice =
    process.platform === 'linux'
      ? 'Install bubblewrap (on Debian or Ubuntu: sudo apt install bubblewrap). In a container, it also needs the right to make namespaces.'
      : 'Mark on Linux, with bubblewrap installed.';
  return new Failure(
    [
      'Hand-ins cannot be isolated here, so nothing was marked.',
      ...new Set(reasons),
      advice,
      'With --trust they are marked anyway, and can then read, change and send whatever you can.',
    ].join('\n'),
  );
}

/** Throws a `Failure` if no mechanism passes the probe. */
export async function openSandbox(
  scratch: Scratch,
  { tools, secrets, variables, isTrusted, isOwnContainer }: SandboxOptions,
): Promise<Sandbox> {
  const passed = [...PASSED_ON, ...variables].flatMap((name) =>
    name in process.env ? [[name, process.env[name]]] : [],
  );
  const env = { ...Object.fromEntries(passed), PATH: tools.searchPath.join(delimiter) };
  if (isTrusted) return new Sandbox(NO_ISOLATION, scratch, env);

  const real = (paths: string[]): string[] =>
    paths.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  // The teacher's home and working folders are usually invisible already, as /home/ann is. But one may lie inside a
  // visible folder, as /usr/src/app does, so hide them. Skip one that may hold the tools: a folder at most two levels
  // deep, such as /usr/bin, or one in `tools.visible`.
  const ownFolders = real([homedir(), process.cwd()]).filter(
    (path) => path.split('/').length > 3 && !tools.visible.includes(path),
  );
  const visibility = { visible: tools.visible, hidden: [...real(secrets), ...ownFolders, scratch.path] };
  const reasons: string[] = [];
  const isolations = await withFileErrors('write', scratch.path, () =>
    isolationsToTry(visibility, scratch, isOwnContainer),
  );
  for (const isolation of isolations) {
    const sandbox = new Sandbox(isolation, scratch, env);
    const result = await probe(sandbox, real(secrets), tools.visible);
    if (result.isSafe) return sandbox;
    reasons.push(`  With ${isolation.name}: ${printable(result.reason.split('\n')[0] ?? '')}`);
  }
  scratch.checkFreeSpace();
  if (scratch.lowDiskCount > 0)
    throw new Failure('The temporary disk is full, so nothing was marked. Make room, or set TMPDIR.');
  throw refusal(reasons);
}
