/** The console game, played from a pipe. */
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { BIN } from './command.ts';
import { inProcess } from './in-process.ts';
import { folderWith } from './scratch.ts';

/** The answers that start a game at one screen and let X win it. */
export const X_WINS = '1/n/1/4/2/5/3';
export const US = 'Ann 2 0 0 2\nBob 0 2 0 2\n';

/** Such as `2 1 0 3`: the first player's wins, losses, ties and games. */
export const firstRow = (file) =>
  file
    .split('\n')
    .find((line) => /\d/.test(line))
    .split(/ +/)
    .slice(-4)
    .join(' ');

/** Answers are separated by slashes here, so a path in one is written with a backslash. */
const typed = (answers) => `${answers.replaceAll('/', '\n').replaceAll('\\', '/')}\n`;

export async function play(answers, { files = {}, args = [], exitCode = 0, folder = folderWith(files) } = {}) {
  const { status, stdout, stderr } = await inProcess(['play', ...args], { cwd: folder.cwd, input: typed(answers) });
  expect([status, stderr]).toEqual([exitCode, '']);
  return { ...folder, out: stdout };
}

/** A console whose input stays open, so that it ends only when it is told to. */
export function openConsole({ cwd }, ...args) {
  return follow(execa(process.execPath, [BIN, 'play', ...args], { cwd, reject: false }));
}

/** The `script` runs in the console's process before it starts. */
export function openWithScript({ cwd }, script, ...args) {
  const module = `data:text/javascript,${encodeURIComponent(script)}`;
  return follow(execa(process.execPath, ['--import', module, BIN, 'play', ...args], { cwd, reject: false }));
}

/** A console that takes its pipes for a terminal. */
export const openTerminal = (folder, ...args) =>
  openWithScript(folder, 'process.stdin.isTTY = process.stdout.isTTY = true', ...args);

function follow(child) {
  onTestFinished(() => void child.kill('SIGKILL'));
  let out = '';
  child.stdout.on('data', (text) => {
    out += text;
  });
  return {
    type: (answers) => child.stdin.write(typed(answers)),
    shows: (text) => expect.poll(() => out).toContain(text),
    kill: (signal) => child.kill(signal),
    ended: child.then(({ exitCode }) => ({ exitCode, out })),
  };
}
