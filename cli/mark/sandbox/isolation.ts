/** The system's ways to keep a program from everything but its box. `probe.ts` finds the first that works. */
import { randomInt } from 'node:crypto';
import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BOX, type Mount, makeRoot, type Visibility } from './root.ts';
import type { Scratch } from './scratch.ts';
import { findOnPath, isWithin } from './tools.ts';

export interface Isolation {
  /** As in "isolated by bubblewrap". */
  name: string;
  /** The words that go before a command. They are run in the box. */
  prefix(box: string): string[];
  /** Whether the program has namespaces of its own. Its box is then at `BOX`, and its processes all end with the first. */
  hasNamespaces: boolean;
  /** Whether it also closes the network, and every folder to writing. */
  isComplete: boolean;
  /** The user as whom programs run, if that is not the teacher. */
  user: number | null;
}

export const NO_ISOLATION: Isolation = {
  name: 'nothing',
  prefix: () => [],
  hasNamespaces: false,
  isComplete: false,
  user: null,
};

/** No system gives these numbers to accounts, and a container can still map them. */
const UNUSED_USERS = [60_600, 61_100] as const;

/** A tool's real path, which also holds inside the new root. Null if it is not installed. */
function pathOf(tool: string): string | null {
  const found = findOnPath(tool);
  return found && realpathSync(found);
}

/** The words that give up root: for another user, or else for a root with no privileges. */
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
  return { name: 'bubblewrap', prefix, hasNamespaces: true, isComplete: true, user };
}

const FSTAB_OPTIONS = { 'read-only': 'rbind,ro,nosuid,nodev', writable: 'bind', device: 'bind' };

/** One `mount --all` makes every mount, which takes a fraction of the time of a command for each. */
function unshare(mounts: Mount[], user: number | null, scratch: Scratch): Isolation | null {
  const [unshare, mount, asUser] = [pathOf('unshare'), pathOf('mount'), dropRoot(user)];
  if (!unshare || !mount || !asUser) return null;
  const root = scratch.newFolder();
  const field = (path: string): string =>
    path.replace(/[\s\\#]/g, (each) => `\\${each.charCodeAt(0).toString(8).padStart(3, '0')}`);
  const lines = mounts.map(
    ({ source, target, kind }) => `${field(source)} ${field(join(root, target))} none ${FSTAB_OPTIONS[kind]}\n`,
  );
  writeFileSync(`${root}.fstab`, `${lines.join('')}proc ${field(root)}/proc proc ro,nosuid,nodev,noexec\n`);
  const words = [
    ...[unshare, ...(user === null ? ['--map-root-user'] : []), '--mount', '--pid', '--net', '--ipc', '--kill-child'],
    ...['/bin/sh', '-c', '"$0" --no-mtab --all --fstab "$1" && shift && exec "$@"', mount, `${root}.fstab`],
    ...[unshare, `--root=${root}`, '--wd=/'],
    ...asUser,
  ];
  return { name: 'unshare', prefix: () => words, hasNamespaces: true, isComplete: true, user };
}

/** Where macOS keeps what belongs to its users. */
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
  return { name: 'sandbox-exec', prefix, hasNamespaces: false, isComplete: true, user: null };
}

function anotherUser(user: number): Isolation | null {
  const words = dropRoot(user);
  return words && { name: 'another user', prefix: () => words, hasNamespaces: false, isComplete: false, user };
}

/**
 * The ways that are installed here, the best first. Root gives way to another user wherever it can. `isOwnContainer` says
 * that the machine holds nothing but this one hand-in and the kit, as on Gradescope, where another user is enough.
 */
export function isolationsToTry(view: Visibility, scratch: Scratch, isOwnContainer: boolean): Isolation[] {
  if (process.platform === 'darwin') return [sandboxExec(view)];
  const mounts = makeRoot(scratch.newFolder(), view);
  const other = process.getuid?.() === 0 ? [randomInt(...UNUSED_USERS)] : [];
  const inNamespaces = [...other, null].flatMap((user) => [bubblewrap(mounts, user), unshare(mounts, user, scratch)]);
  return [...inNamespaces, ...(isOwnContainer ? other.map(anotherUser) : [])].filter((each) => each !== null);
}

/** The path by which a program knows its box. */
export const boxAsSeen = ({ hasNamespaces }: Isolation, box: string): string => (hasNamespaces ? BOX : box);
