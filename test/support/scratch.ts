import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

let root = null;

/** An empty folder that goes when the test file is done. */
export function scratch() {
  root ??= mkdtempSync(join(tmpdir(), 'game-suite-test-'));
  return mkdtempSync(join(root, 'dir-'));
}

export function removeScratch() {
  if (root) rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  root = null;
}

export const quietLog = { info() {}, warn() {}, error() {} };

/** A scratch folder with these files in it. */
export function folderWith(files) {
  const cwd = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  return { cwd, read: (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : null) };
}
