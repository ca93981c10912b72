/** The file system that a hand-in sees on Linux: an empty root with the tools mounted on it, and one folder to write in. */
import { chmodSync, lstatSync, mkdirSync, realpathSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { walk } from './files.ts';
import { isWithin } from './tools.ts';

/** Where a program finds its box, which is the folder that holds its copy and its temporary files. */
export const BOX = '/sandbox';
export const BOX_TEMP = 'tmp';

export interface Mount {
  /** That of a `writable` mount is relative to the box. */
  source: string;
  target: string;
  kind: 'read-only' | 'writable' | 'device';
}

/** What a hand-in may read, and what it must not even though it lies inside that. */
export interface Visibility {
  visible: string[];
  hidden: string[];
}

const DEVICES = ['null', 'zero', 'random', 'urandom'].map((name) => `/dev/${name}`);
const STREAMS = { fd: '', stdin: '/0', stdout: '/1', stderr: '/2' };

/** From the outermost in, and without those that would change nothing. */
function layersOf({ visible, hidden }: Visibility): { path: string; isVisible: boolean }[] {
  const wanted = [
    ...visible.map((path) => ({ path, isVisible: true })),
    ...hidden.map((path) => ({ path, isVisible: false })),
  ];
  const layers: typeof wanted = [];
  for (const layer of wanted.sort((a, b) => a.path.length - b.path.length)) {
    const isVisibleSoFar = layers.findLast(({ path }) => isWithin(layer.path, path))?.isVisible ?? false;
    if (layer.isVisible !== isVisibleSoFar) layers.push(layer);
  }
  return layers;
}

/** Makes the empty root in `folder`, and gives the mounts that fill it, in order. The first is the root itself. */
export function makeRoot(folder: string, view: Visibility): Mount[] {
  const wanted = layersOf(view);
  // Each mount takes time, so a link such as /bin, which leads into /usr, stays a link.
  const isInAnother = (path: string): boolean =>
    wanted.some((each) => each.isVisible && each.path !== path && isWithin(realpathSync(path), each.path));
  const links = wanted.filter(({ path }) => dirname(path) === '/' && isInAnother(path));
  const layers = wanted.filter((layer) => !links.includes(layer));
  for (const { path } of links) symlinkSync(relative('/', realpathSync(path)), join(folder, path));
  // A tool that is installed under /tmp would be covered by a writable one.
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
    // A hidden path is covered by its own empty mount point.
    ...layers.map(
      ({ path, isVisible }): Mount => ({
        source: isVisible ? path : join(folder, path),
        target: path,
        kind: 'read-only',
      }),
    ),
  ];
}
