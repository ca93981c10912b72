/** A hand-in reaches nothing else. Each attempt is at a file or a listener that the test has made. */
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { execa, execaSync } from 'execa';
import { unzipSync } from 'fflate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BIN, gameSuite, jsonLines } from '../support/command.ts';
import {
  failing,
  mark,
  NO_MINOR_DIAGONAL,
  needsLook,
  pathWithout,
  RIGHT,
  SMALL_KIT,
  solution,
  withTool,
} from '../support/hand-ins.ts';
import { folderWith, scratch } from '../support/scratch.ts';

const isRoot = process.getuid?.() === 0;
const hasBubblewrap = existsSync('/usr/bin/bwrap');
/** In hex, so that the marker does not take it for the name of the boards. */
const hidden = (path) => `Buffer.from('${Buffer.from(path).toString('hex')}', 'hex').toString()`;

/** Lets another user into a scratch folder. */
function share(folder) {
  chmodSync(dirname(folder), 0o755);
  chmodSync(folder, 0o777);
  return folder;
}

/** The command as a user who is not root, from a copy that this user can read. */
function asOrdinaryUser() {
  const home = share(folderWith({ 'package.json': '{"type":"module"}' }).cwd);
  cpSync(dirname(BIN), join(home, 'cli'), { recursive: true });
  cpSync(process.execPath, join(home, 'bin/node'));
  return [
    'setpriv',
    '--reuid=65534',
    '--regid=65534',
    '--clear-groups',
    join(home, 'bin/node'),
    join(home, 'cli/main.js'),
  ];
}

const processesNamed = (name) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(name);
    } catch {
      return false;
    }
  });

describe.runIf(process.platform === 'linux')('mark', () => {
  const tools = [['unshare', ['bwrap']], ...(hasBubblewrap ? [['bubblewrap', []]] : [])];
  const users = ['this user', ...(isRoot ? ['an ordinary user'] : [])];

  test.each(users.flatMap((user) => tools.map((tool) => [user, ...tool])))(
    'for %s, isolates hand-ins by %s',
    async (user, name, absent) => {
      const listener = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
      onTestFinished(() => listener.close());
      await once(listener, 'listening');
      const { cwd } = folderWith({ ...SMALL_KIT, 'private.txt': 'mine', 'classmate.js': solution() });
      const needs = {
        answers: `fs.readFileSync(${hidden(join(cwd, 'kit/secret/b.in'))})`,
        classmate: `fs.readFileSync(${hidden(join(cwd, 'classmate.js'))})`,
        teacher: `fs.readFileSync(${hidden(join(cwd, 'private.txt'))})`,
        writing: `fs.writeFileSync(${hidden(join(cwd, 'written'))}, '')`,
        network: `require('child_process').execFileSync(process.execPath, ['-e', 'net.connect(${listener.address().port}, "127.0.0.1").resume()'])`,
      };
      const programs = folderWith(
        Object.fromEntries(Object.entries(needs).map(([need, before]) => [`${need}.js`, solution({ before })])),
      ).cwd;
      const [program, ...words] = user === 'this user' ? [process.execPath, BIN] : asOrdinaryUser();
      const paths = ['classmate.js', ...readdirSync(share(programs)).map((each) => join(programs, each))];
      const env = { PATH: share(pathWithout(...absent)) };
      const run = (...flags) =>
        execa(program, [...words, 'mark', '--json', '--tests', 'kit', ...flags, ...paths], {
          cwd: share(cwd),
          env,
          reject: false,
        });
      const passed = ({ stdout }) => jsonLines(stdout).map(({ score }) => score > 0);

      const isolated = await run();
      expect(isolated.stderr).toContain(`isolated by ${name}`);
      expect([passed(isolated), existsSync(join(cwd, 'written'))]).toEqual([
        [true, false, false, false, false, false],
        false,
      ]);
      // With no isolation the same programs get what they are after.
      if (name === 'unshare') expect(passed(await run('--trust'))).toEqual(paths.map(() => true));
    },
  );

  withTool('gcc')("keeps a build, and the teacher's own commands, from the kit too", () => {
    const secret = join(share(folderWith({ 'b.ans': 'SECRET ANSWER' }).cwd), 'b.ans');
    const files = { 'a.c': `#include "${secret}"\nint main(void) {}`, 'b.src': '' };
    const { stdout, marks } = mark(files, ['--json', '--build', `cat *.src ${secret}; false`, '--run', 'true']);
    expect([marks().length, stdout.includes('SECRET')]).toEqual([2, false]);
    expect(mark(files, ['--json', '--allow', dirname(secret)]).stdout).toContain('SECRET');
  });

  test('refuses where it has no isolation, says what to install, and still writes for Gradescope', () => {
    const env = { PATH: pathWithout('bwrap', 'unshare', 'setpriv') };
    const { read, ...result } = mark({ 'a.js': solution() }, ['--gradescope', 'results.json'], { env });
    expect(result).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/Install bubblewrap.*--trust/s),
    });
    expect(JSON.parse(read('results.json')).output).toContain('not marked');
  });

  test('does not take a tool on trust: one that isolates nothing fails the probe', () => {
    const fake = folderWith({
      bwrap: '#!/bin/sh\nwhile [ "$1" != /bin/sh ]; do shift; done\nexec "$1" "$2" "$3" . "$5" "$6" "$7"',
    }).cwd;
    chmodSync(join(fake, 'bwrap'), 0o755);
    const result = mark({ 'a.js': solution() }, [], { env: { PATH: `${fake}:${pathWithout('bwrap', 'unshare')}` } });
    expect(result).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('With bubblewrap: a program could read'),
    });
  });

  test("passes on none of the teacher's environment, but for what --env names", () => {
    const before = "if (process.env.TOKEN || process.env.WANTED !== 'yes') null.x";
    const env = { TOKEN: 'made up', WANTED: 'yes' };
    expect(mark({ 'a.js': solution({ before }) }, ['--json', '--env', 'WANTED'], { env }).marks()).toMatchObject([
      RIGHT,
    ]);
  });

  test('stops runaway programs, follows no link, and judges a slow classmate by its processor time', () => {
    const answer = join(folderWith({ 'a.ans': 'X wins\nDraw\n' }).cwd, 'a.ans');
    const files = {
      'files.js': solution({ output: "for (let n = 0; n < 1e5; n++) fs.writeFileSync('r' + n, text)" }),
      'bytes.js': solution({ output: "for (let n = 0; n < 99; n++) fs.writeFileSync('r' + n, Buffer.alloc(2e6))" }),
      'memory.js': solution({ output: 'Array.from({ length: 40 }, () => Buffer.alloc(2e7, 1))' }),
      'processes.js': solution({
        output: "require('child_process').execSync('for n in $(seq 99); do sleep 9 & done; wait')",
      }),
      'link.js': solution({ output: `fs.symlinkSync(${hidden(answer)}, 'results.txt')` }),
      'slow.js': solution({ before: 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100)' }),
    };
    expect(mark(files, ['--json', '--timeout', '1', '--memory', '256']).marks()).toMatchObject([
      failing('timeout', /hundreds of files/),
      failing('timeout', /megabytes/),
      { verdict: 'crash' },
      failing('crash', /processes/),
      { verdict: 'no-results' },
      RIGHT,
    ]);
  });

  test.each([
    [64, needsLook(/temporary disk was full/)],
    [12_000, RIGHT],
  ])("takes a full temporary disk for its own failure, and for no student's: %i KiB", (kiB, expected) => {
    const { cwd } = folderWith({
      ...SMALL_KIT,
      'a.js': solution({ output: "for (let n = 0; ; n++) fs.writeFileSync('r' + n, Buffer.alloc(1e6))" }),
      'b.js': solution({ before: "fs.writeFileSync('notes', Buffer.alloc(1e5))" }),
    });
    const script = `mount -t tmpfs -o size=${kiB}k tmpfs "$TMPDIR" && exec "$@"`;
    const args = [
      '--map-root-user',
      '--mount',
      'sh',
      '-c',
      script,
      'sh',
      process.execPath,
      BIN,
      'mark',
      '--json',
      '--tests',
      'kit',
      '--trust',
      'a.js',
      'b.js',
    ];
    const { stdout } = execaSync('unshare', args, { cwd, env: { TMPDIR: scratch() }, reject: false });
    expect(jsonLines(stdout)).toMatchObject([needsLook(/temporary disk was full/), expected]);
  });

  test.each([[[]], [['--trust']]])(
    'on Ctrl-C ends every process that a program started, and leaves no copy: %j',
    async (flags) => {
      const seconds = String(100 + Math.random());
      const before = `for (const detached of [true, false]) require('child_process').spawn('sleep', ['${seconds}'], { detached })`;
      const [{ cwd }, TMPDIR] = [folderWith({ ...SMALL_KIT, 'a.js': solution({ before }) }), scratch()];
      const marking = execa(process.execPath, [BIN, 'mark', 'a.js', '--tests', 'kit', '--timeout', '60', ...flags], {
        cwd,
        env: { TMPDIR },
        reject: false,
      });
      await expect.poll(() => processesNamed(seconds)).toHaveLength(2);
      marking.kill('SIGINT');
      expect([(await marking).exitCode, readdirSync(TMPDIR)]).toEqual([130, []]);
      await expect.poll(() => processesNamed(seconds)).toEqual([]);
    },
  );

  // CI runs as root.
  test.runIf(isRoot || process.env.CI)(
    'in its autograder, runs a hand-in as another user and with no network, also where there are no namespaces',
    async () => {
      const connections = [];
      const listener = createServer((socket) => connections.push(socket.destroy())).listen(0, '127.0.0.1');
      onTestFinished(() => listener.close());
      await once(listener, 'listening');
      const { cwd } = folderWith(
        Object.fromEntries(Object.entries(SMALL_KIT).map(([path, text]) => [path.replace('kit', 'kit/data'), text])),
      );
      gameSuite(['exercise', 'kit', '--gradescope', 'autograder.zip'], { cwd });
      const zipped = Object.entries(unzipSync(readFileSync(join(cwd, 'autograder.zip'))));
      const root = folderWith(Object.fromEntries(zipped.map(([path, bytes]) => [`source/${path}`, bytes])));
      share(root.cwd);
      cpSync(join(root.cwd, 'source/run_autograder'), join(root.cwd, 'run_autograder'));
      expect(execaSync('bash', ['-n', join(root.cwd, 'source/setup.sh')]).exitCode).toBe(0);

      const before = `if (process.getuid() === 0 || fs.existsSync(${hidden(join(root.cwd, 'source/kit'))})) null.x;
        require('net').connect(${listener.address().port}, '127.0.0.1').on('error', () => {})`;
      cpSync(folderWith({ 'a.js': solution({ before, lines: NO_MINOR_DIAGONAL }) }).cwd, join(root.cwd, 'submission'), {
        recursive: true,
      });
      const PATH = `${share(pathWithout('bwrap', 'unshare'))}:${dirname(process.execPath)}`;
      const { stderr } = await execa('bash', [join(root.cwd, 'run_autograder')], {
        env: { PATH: dirname(process.execPath) === '/usr/bin' ? PATH.split(':')[0] : PATH },
      });
      expect(connections).toHaveLength(0);
      expect(stderr).toContain('isolated by another user and seccomp');
      expect(JSON.parse(root.read('results/results.json'))).toMatchObject({
        score: 1,
        tests: [{ score: 1 }, { score: 0 }],
      });
      expect(statSync(join(root.cwd, 'results')).mode & 0o077).toBe(0);
    },
  );
});
