/** Finds the compilers and interpreters, and the folders that must be visible in the sandbox for them to work. */
import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';

export interface Toolchain {
  /** The files and folders that a hand-in may read. */
  visible: string[];
  /** A hand-in's `PATH`. */
  searchPath: string[];
}

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store', '/gnu/store'];
/** What toolchains read in `/etc`. The rest of it is about the machine and its users. */
const SYSTEM_SETTINGS = /^(alternatives|ld\.so\..*|ld-musl.*|java.*|crypto-policies|mono|python.*|perl|R|dotnet)$/;
/** What a tool needs from the folder above its `bin`. The rest, such as `share` in `~/.local`, may be private. */
const INSTALLED = /^(bin|lib(32|64|exec)?|include|conf|release|pyvenv\.cfg|\w+-conda-linux-gnu)$/;

/**
 * A version manager, such as pyenv or rustup, puts a launcher on `PATH` that looks for the real program in the
 * teacher's home folder. These arguments make each tool print a path in its real `bin` folder.
 */
const PRINT_PYTHON = ['-I', '-c', 'import sys; print(sys.executable)'];
const LOCATORS: Record<string, [command: string, ...args: string[]]> = {
  python3: ['python3', ...PRINT_PYTHON],
  python: ['python', ...PRINT_PYTHON],
  node: ['node', '-p', 'process.execPath'],
  ruby: ['ruby', '-e', 'puts RbConfig.ruby'],
  rustc: ['rustup', 'which', 'rustc'],
  cargo: ['rustup', 'which', 'cargo'],
};

const searchFolders = (): string[] => (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));

export const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(join(folder, '/'));

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findOnPath(name: string): string | null {
  return (isAbsolute(name) ? [name] : searchFolders().map((folder) => join(folder, name))).find(isProgram) ?? null;
}

/** The real program's path, even when `PATH` has only a version manager's launcher. Null if it is not installed. */
function locate(name: string): string | null {
  const found = findOnPath(name);
  const [command, ...args] = LOCATORS[name] ?? [];
  if (!found || !command) return found;
  const stdout = spawnSync(command, args, { encoding: 'utf8' }).stdout?.trim() ?? '';
  return isAbsolute(stdout) && isProgram(stdout) ? stdout : found;
}

/** The paths that must be visible for a program outside the system's folders to run. */
function installationOf(program: string): string[] {
  const folder = dirname(program);
  if (basename(folder) !== 'bin') {
    const holdsTeachersFiles = [homedir(), process.cwd()].some((own) => isWithin(own, folder));
    return holdsTeachersFiles ? [program] : [folder];
  }
  const parts = readdirSync(dirname(folder)).filter((name) => INSTALLED.test(name));
  return parts.map((name) => join(dirname(folder), name));
}

/** Any of `names` that is not installed is skipped. `allowed` holds the paths that `--allow` makes visible too. */
export function findTools(names: string[], allowed: string[]): Toolchain {
  const programs = [...new Set(names)].flatMap((name) => {
    const path = locate(name);
    return path ? [{ path, isBehindLauncher: path !== findOnPath(name) }] : [];
  });
  const paths = [process.execPath, ...programs.flatMap(({ path }) => [path, realpathSync(path)])];
  const outsideSystem = paths.filter((path) => !SYSTEM.some((folder) => isWithin(path, folder)));
  const settings = readdirSync('/etc').filter((name) => SYSTEM_SETTINGS.test(name));
  const visible = [
    ...SYSTEM,
    ...settings.map((name) => join('/etc', name)),
    ...outsideSystem.flatMap(installationOf),
    ...allowed,
  ];
  const realFolders = programs.filter(({ isBehindLauncher }) => isBehindLauncher).map(({ path }) => dirname(path));
  return {
    visible: [...new Set(visible)].filter((path) => existsSync(path)),
    searchPath: [...new Set([...realFolders, ...searchFolders(), '/usr/bin', '/bin'])],
  };
}
