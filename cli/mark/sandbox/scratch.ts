/** The temporary folder in which hand-ins are built and run. It is removed on exit, also after an error or Ctrl-C. */
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statfsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** With less than this free, a compiler or a program may have failed because the disk was full. */
const MIN_FREE_BYTES = 8 * 1024 ** 2;
const MIN_FREE_FILES = 100;

const EVERYTHING = { recursive: true, force: true };

function remove(folder: string): void {
  try {
    rmSync(folder, EVERYTHING);
  } catch {
    // A student's program may have removed a folder's permissions, or nested folders more deeply than Node can follow.
    spawnSync('/bin/sh', ['-c', 'chmod -R u+rwx "$0"; rm -rf "$0"', folder]);
  }
}

export class Scratch {
  readonly path = realpathSync(mkdtempSync(join(tmpdir(), 'game-suite-mark-')));
  /** How often the disk was found nearly full. If this grows while a hand-in is marked, the disk may be at fault. */
  lowDiskCount = 0;
  #folders = 0;

  constructor() {
    // A program that runs as another user has to pass through this folder to reach its own.
    chmodSync(this.path, 0o711);
    process.on('exit', () => remove(this.path));
  }

  newFolder(): string {
    const folder = join(this.path, String(++this.#folders));
    mkdirSync(folder);
    return folder;
  }

  async withFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
    const folder = this.newFolder();
    try {
      return await use(folder);
    } finally {
      await rm(folder, EVERYTHING).catch(() => remove(folder));
    }
  }

  checkFreeSpace(): void {
    const { bavail, bsize, files, ffree } = statfsSync(this.path);
    if (bavail * bsize < MIN_FREE_BYTES || (files > 0 && ffree < MIN_FREE_FILES)) this.lowDiskCount++;
  }
}
