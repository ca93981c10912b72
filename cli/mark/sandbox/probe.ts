/** Finds a way to isolate hand-ins, and proves it with a program that tries what they must not be able to do. */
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

interface Needs {
  tools: Toolchain;
  /** The kit, the hand-ins and the teacher's other files that the command names. */
  secrets: string[];
  /** The names of more environment variables to pass on. */
  variables: string[];
  isTrusted: boolean;
  isOwnContainer: boolean;
}

/** What compilers need to find themselves. The rest of the environment may hold the teacher's secrets. */
const PASSED_ON = ['JAVA_HOME', 'DEVELOPER_DIR', 'SDKROOT'];

const MiB = 1024 ** 2;
const LIMITS: ResourceLimits = {
  cpuSeconds: 10,
  memoryBytes: 512 * MiB,
  hasHardMemoryLimit: false,
  fileBytes: MiB,
  disk: { files: 100, bytes: MiB },
};

/** Prints a list of what it could do. A folder or file that is covered by an empty one has nothing to read. */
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

/** Why this sandbox will not do, or null if it will. */
async function probe(sandbox: Sandbox, secrets: string[], visible: string[]): Promise<string | null> {
  const { scratch, isolation } = sandbox;
  const listener = createServer((socket) => socket.destroy());
  // With no loopback interface there is no network to close.
  const port = await once(listener.listen(0, '127.0.0.1'), 'listening').then(
    () => (listener.address() as AddressInfo).port,
    () => null,
  );
  try {
    return await scratch.withFolder(async (folder) => {
      const decoy = join(folder, 'answer');
      writeFile(decoy, 'X wins\n', 0o600);
      const attempts = {
        secrets: [decoy, ...secrets],
        readOnly: isolation.isComplete ? ['/', scratch.path, ...visible] : [],
        port: isolation.isComplete ? port : null,
      };
      const { exitCode, stdout, stderr } = await sandbox.run({
        argv: [process.execPath, '-e', PROBE],
        box: join(folder, 'box'),
        folder: '.',
        stdin: Buffer.from(JSON.stringify(attempts)),
        limits: LIMITS,
      });
      if (exitCode !== 0 || !stdout.startsWith('[')) return stderr || 'the probe did not run';
      const found: string[] = JSON.parse(stdout);
      return found.length > 0 ? `a program could ${found.join(', and ')}` : null;
    });
  } catch (error) {
    return (error instanceof NeedsReview && error.details) || (error as Error).message;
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

/** Throws a `Failure` if no way of isolation passes the probe. */
export async function openSandbox(
  scratch: Scratch,
  { tools, secrets, variables, isTrusted, isOwnContainer }: Needs,
): Promise<Sandbox> {
  const passed = [...PASSED_ON, ...variables].flatMap((name) =>
    name in process.env ? [[name, process.env[name]]] : [],
  );
  const env = { ...Object.fromEntries(passed), PATH: tools.searchPath.join(delimiter) };
  if (isTrusted) return new Sandbox(NO_ISOLATION, scratch, env);

  const real = (paths: string[]): string[] =>
    paths.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  // The teacher's folders may lie among the tools, as /usr/src/app does. Those such as /usr/bin are the tools.
  const ownFolders = real([homedir(), process.cwd()]).filter(
    (path) => path.split('/').length > 3 && !tools.visible.includes(path),
  );
  const view = { visible: tools.visible, hidden: [...real(secrets), ...ownFolders, scratch.path] };
  const reasons: string[] = [];
  const isolations = await withFileErrors('write', scratch.path, () => isolationsToTry(view, scratch, isOwnContainer));
  for (const isolation of isolations) {
    const sandbox = new Sandbox(isolation, scratch, env);
    const reason = await probe(sandbox, real(secrets), tools.visible);
    if (!reason) return sandbox;
    reasons.push(`  With ${isolation.name}: ${printable(reason.split('\n')[0] ?? '')}`);
  }
  scratch.checkFreeSpace();
  if (scratch.lowDiskCount > 0)
    throw new Failure('The temporary disk is full, so nothing was marked. Make room, or set TMPDIR.');
  throw refusal(reasons);
}
