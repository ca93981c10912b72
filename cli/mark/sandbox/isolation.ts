/** The mechanisms that can confine a program to its box. `probe.ts` takes the first that works on this machine. */
import { randomInt } from 'node:crypto';
import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BOX, type Mount, makeRoot, type Visibility } from './root.ts';
import type { Scratch } from './scratch.ts';
import { findOnPath, isWithin } from './tools.ts';

export interface Isolation {
  /** The name that completes the message "isolated by ...". */
  name: string;
  /** The command line that is put before a program's own. It is started with the box as its working folder. */
  prefix(box: string): string[];
  /** With Linux namespaces, the program sees its box at `BOX`, and all its processes die when the first one exits. */
  hasNamespaces: boolean;
  /** What the mechanism promises besides hiding the teacher's files. `probe.ts` tests each promise. */
  blocksNetwork: boolean;
  blocksOutsideWrites: boolean;
  /** The user as whom programs run, if that is not the teacher. */
  user: number | null;
}

export const NO_ISOLATION: Isolation = {
  name: 'nothing',
  prefix: () => [],
  hasNamespaces: false,
  blocksNetwork: false,
  blocksOutsideWrites: false,
  user: null,
};

const BLOCKS_ALL = { blocksNetwork: true, blocksOutsideWrites: true };

/**
 * A range of user ids that systems do not give to accounts. They are below 65,536, so they exist in a container too.
 */
const UNUSED_USERS = [60_600, 61_100] as const;

/**
 * A tool's path with links resolved, so that it is also valid inside the sandbox. Null if the tool is not installed.
 */
function pathOf(tool: string): string | null {
  const found = findOnPath(tool);
  return found && realpathSync(found);
}

/** A command prefix that switches to `user`, or drops root's capabilities if `user` is null. Null without `setpriv`. */
function dropRoot(user: number | null): string[] | null {
  const setpriv = pathOf('setpriv');
  const how = user === null ? ['--bounding-set=-all'] : [`--reuid=${user}`, `--regid=${user}`, '--clear-groups'];
  return setpriv ? [setpriv, ...how, '--inh-caps=-all', '--no-new-privs', '--pdeathsig=keep'] : null;
}

const BWRAP_OPTIONS = { 'read-only': '--ro-bind', writable: '--bind', device: '--dev-bind' };

function bubblewrap(mounts: Mount[], user: number | null): Isolation | null {
  const bwrap = pathOf('bwrap');
  const asUser = user === null ? [] : dropRoot(user);
  if (!bwrap || !asUser) return null;
  const privileges = user === null ? ['--unshare-user-try'] : ['--cap-add', 'CAP_SETUID', '--cap-add', 'CAP_SETGID'];
  const prefix = (box: string): string[] => [
    ...[bwrap, '--unshare-pid', '--unshare-net', '--unshare-ipc', '--as-pid-1', '--die-with-parent'],
    ...['--cap-drop', 'ALL', ...privileges],
    ...mounts.flatMap(({ source, target, kind }) => [
      BWRAP_OPTIONS[kind],
      kind === 'writable' ? join(box, source) : source,
      target,
    ]),
    ...['--proc', '/proc', '--remount-ro', '/proc', '--chdir', '/'],
    ...asUser,
  ];
  return { name: 'bubblewrap', prefix, hasNamespaces: true, ...BLOCKS_ALL, user };
}

const FSTAB_OPTIONS = { 'read-only': 'rbind,ro,nosuid,nodev', writable: 'bind', device: 'bind' };

/** In an fstab, a space or another special character in a path is written as an octal escape, such as `\040`. */
function fstabField(path: string): string {
  return path.replace(/[\s\\#]/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`);
}

/**
 * Does bubblewrap's job with util-linux, in four steps: enter new namespaces, make the mounts, change to the new root,
 * and drop privileges. The mounts are listed in an fstab, because one `mount --all` is much faster than a command for
 * each.
 */
function unshare(mounts: Mount[], user: number | null, scratch: Scratch): Isolation | null {
  const [unshare, mount, asUser] = [pathOf('unshare'), pathOf('mount'), dropRoot(user)];
  if (!unshare || !mount || !asUser) return null;
  const root = scratch.newFolder();
  const lines = mounts.map(
    ({ source, target, kind }) =>
      `${fstabField(source)} ${fstabField(join(root, target))} none ${FSTAB_OPTIONS[kind]}\n`,
  );
  writeFileSync(`${root}.fstab`, `${lines.join('')}proc ${fstabField(root)}/proc proc ro,nosuid,nodev,noexec\n`);
  const prefix = [
    ...[unshare, ...(user === null ? ['--map-root-user'] : []), '--mount', '--pid', '--net', '--ipc', '--kill-child'],
    ...['/bin/sh', '-c', '"$0" --no-mtab --all --fstab "$1" && shift && exec "$@"', mount, `${root}.fstab`],
    ...[unshare, `--root=${root}`, '--wd=/'],
    ...asUser,
  ];
  return { name: 'unshare', prefix: () => prefix, hasNamespaces: true, ...BLOCKS_ALL, user };
}

/** The folders in which macOS keeps its users' files. */
const MAC_USER_FOLDERS = ['/Users', '/Volumes', '/private/tmp', '/private/var/folders'];

function sandboxExec({ visible, hidden }: Visibility): Isolation {
  const below = (paths: string[]): string => paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(' ');
  const denied = [...MAC_USER_FOLDERS, ...hidden];
  const uncovered = visible.filter((path) => denied.some((folder) => isWithin(path, folder)));
  // The last rule that fits a path decides.
  const profile = (box: string): string => `(version 1) (allow default)
    (deny network* file-write* appleevent-send lsopen signal) (allow signal (target same-sandbox))
    (deny file-read-data ${below(denied)})
    (allow file-read-data ${below(['/usr/lib', ...uncovered])})
    (allow file-read-data file-write* ${below([box, '/dev/null', '/dev/fd'])} (prefix ${JSON.stringify(`${box}.`)}))`;
  const prefix = (box: string): string[] => ['/usr/bin/sandbox-exec', '-p', profile(box)];
  return { name: 'sandbox-exec', prefix, hasNamespaces: false, ...BLOCKS_ALL, user: null };
}

/**
 * A Python script that runs the command in its arguments under a seccomp filter. The kernel then refuses to make a
 * socket for that command and its children, with the error "Network is unreachable". Node cannot install such a filter.
 * Debian and Ubuntu always have libseccomp, because apt needs it.
 */
const WITHOUT_SOCKETS = `
import ctypes, errno, os, signal, sys
seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
ALLOW, REFUSE = 0x7FFF0000, 0x00050000 | errno.ENETUNREACH
rules = ctypes.c_void_p(seccomp.seccomp_init(ALLOW))
# io_uring can make a socket without the system call of that name.
for call in (b"socket", b"io_uring_setup"):
    if seccomp.seccomp_rule_add(rules, REFUSE, seccomp.seccomp_syscall_resolve_name(call), 0) != 0:
        sys.exit("seccomp refused a rule")
if seccomp.seccomp_load(rules) != 0:
    sys.exit("seccomp refused the filter")
# Python ignores these signals, and the command would inherit that.
for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
    signal.signal(ignored, signal.SIG_DFL)
os.execv(sys.argv[1], sys.argv[1:])
`;

/** Isolation without namespaces: run as `user`. The first choice also blocks the network, but needs seccomp. */
function anotherUser(user: number): Isolation[] {
  const asUser = dropRoot(user);
  if (!asUser) return [];
  // The Python on `PATH` may be in root's home folder, which the other user cannot read.
  const filtered = [...asUser, '/usr/bin/python3', '-I', '-S', '-c', WITHOUT_SOCKETS];
  return [
    { ...NO_ISOLATION, name: 'another user and seccomp', prefix: () => filtered, blocksNetwork: true, user },
    { ...NO_ISOLATION, name: 'another user, with the network open', prefix: () => asUser, user },
  ];
}

/**
 * The mechanisms that are installed here, best first. If the marker runs as root, those that switch to an unused user
 * come first. `isOwnContainer` means that the machine holds only one hand-in and the tests, as on Gradescope. Switching
 * user is then accepted as a last resort, even without namespaces.
 */
export function isolationsToTry(visibility: Visibility, scratch: Scratch, isOwnContainer: boolean): Isolation[] {
  if (process.platform === 'darwin') return [sandboxExec(visibility)];
  const mounts = makeRoot(scratch.newFolder(), visibility);
  const otherUser = process.getuid?.() === 0 ? randomInt(...UNUSED_USERS) : null;
  const users = otherUser === null ? [null] : [otherUser, null];
  const isolations = users.flatMap((user) => [bubblewrap(mounts, user), unshare(mounts, user, scratch)]);
  if (isOwnContainer && otherUser !== null) isolations.push(...anotherUser(otherUser));
  return isolations.filter((each) => each !== null);
}

/** The path of the box as the program sees it. */
export const boxAsSeen = ({ hasNamespaces }: Isolation, box: string): string => (hasNamespaces ? BOX : box);
