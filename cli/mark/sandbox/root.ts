/**
 * The file system that a hand-in sees on Linux: an empty root with the tools mounted on it, and one folder to write in.
 */
import { chmodSync, lstatSync, mkdirSync, realpathSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { walk } from './files.ts';
import { isWithin } from './tools.ts';

/**
 * The path at which a program sees its box: the one writable folder, with the hand-in's copy and the temporary files.
 */
export const BOX = '/sandbox';
export const BOX_TEMP = 'tmp';

export interface Mount {
  /** For a `writable` mount this is relative to the box, because each command has a different box. */
  source: string;
  target: string;
  kind: 'read-only' | 'writable' | 'device';
}

/** A hand-in may read the `visible` paths, except for the `hidden` paths inside them, such as a kit in `/usr/src`. */
export interface Visibility {
  visible: string[];
  hidden: string[];
}

const DEVICES = ['null', 'zero', 'random', 'urandom'].map((name) => `/dev/${name}`);
const STREAMS = { fd: '', stdin: '/0', stdout: '/1', stderr: '/2' };

/** A path that is mounted to show it, or covered to hide it. */
interface Layer {
  path: string;
  isVisible: boolean;
}

/** Sorts parents first, and drops the paths that change nothing, such as a visible `/usr/bin` in a visible `/usr`. */
function layersOf({ visible, hidden }: Visibility): Layer[] {
  const wanted = [
    ...visible.map((path) => ({ path, isVisible: true })),
    ...hidden.map((path) => ({ path, isVisible: false })),
  ];
  const layers: Layer[] = [];
  for (const layer of wanted.sort((a, b) => a.path.length - b.path.length)) {
    const isVisibleSoFar = layers.findLast(({ path }) => isWithin(layer.path, path))?.isVisible ?? false;
    if (layer.isVisible !== isVisibleSoFar) layers.push(layer);
  }
  return layers;
}

/**
 * Creates the root's empty mount points in `folder`. Returns the mounts to make, in order, starting with the root
 * itself.
 */
export function makeRoot(folder: string, visibility: Visibility): Mount[] {
  const wanted = layersOf(visibility);
  // Each mount slows every run, so a link such as /bin, which leads into /usr, is recreated as a link and not mounted.
  const isInAnother = (path: string): boolean =>
    wanted.some((each) => each.isVisible && each.path !== path && isWithin(realpathSync(path), each.path));
  const links = wanted.filter(({ path }) => dirname(path) === '/' && isInAnother(path));
  const layers = wanted.filter((layer) => !links.includes(layer));
  for (const { path } of links) symlinkSync(relative('/', realpathSync(path)), join(folder, path));
  // The box's temporary folder is mounted at /dev/shm and /tmp, unless that would cover a tool that is installed there.
  const temporary = ['/dev/shm', '/tmp'].filter((target) => !layers.some(({ path }) => isWithin(path, target)));
  for (const path of [BOX, '/proc', '/dev', ...temporary]) mkdirSync(join(folder, path), { recursive: true });
  for (const [name, end] of Object.entries(STREAMS)) symlinkSync(`/proc/self/fd${end}`, join(folder, 'dev', name));
  for (const path of [...DEVICES, ...layers.map((layer) => layer.path)]) {
    const isFolder = statSync(path).isDirectory();
    mkdirSync(join(folder, isFolder ? path : dirname(path)), { recursive: true });
    if (!isFolder) writeFileSync(join(folder, path), '');
  }
  // Whatever the teacher's umask is, another user has to get through these folders.
  for (const [path, stats] of [['.', lstatSync(folder)] as const, ...walk(folder)]) {
    if (stats.isDirectory()) chmodSync(join(folder, path), 0o755);
  }
  return [
    { source: folder, target: '/', kind: 'read-only' },
    { source: '.', target: BOX, kind: 'writable' },
    ...temporary.map((target): Mount => ({ source: BOX_TEMP, target, kind: 'writable' })),
    ...DEVICES.map((path): Mount => ({ source: path, target: path, kind: 'device' })),
    // A hidden path is covered with the empty file or folder that was made for it above.
    ...layers.map(
      ({ path, isVisible }): Mount => ({
        source: isVisible ? path : join(folder, path),
        target: path,
        kind: 'read-only',
      }),
    ),
  ];
}
