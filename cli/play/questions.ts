/** The questions behind the menu's entries. An empty answer means “go back”, and is returned as null. */
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Setup } from '../../core/match/actions.ts';
import { RULES } from '../../core/rules/position.ts';
import { KINDS, type Kind, type Side, sideName } from '../../core/rules/types.ts';
import { LEVELS } from '../../core/solver/types.ts';
import { printable } from '../../core/words.ts';
import { Failure } from '../failure.ts';
import { type Dialogue, isQuit, Quit } from './dialogue.ts';
import { completeFileName, pathFor, SAVES_FOLDER } from './paths.ts';

const MAX_LISTED = 20;

async function choose<T extends string>(
  dialogue: Dialogue,
  what: string,
  options: readonly T[],
  nameOf: (option: T) => string,
): Promise<T | null> {
  const listed = options.map((option, index) => `${index + 1} ${nameOf(option)}`).join(', ');
  for (;;) {
    const typed = (await dialogue.ask(`${what}: ${listed}? `)).toLowerCase();
    if (isQuit(typed)) throw new Quit();
    if (typed === '' || typed === '0') return null;
    const chosen = options[Number(typed) - 1] ?? options.find((option) => option.toLowerCase() === typed);
    if (chosen) return chosen;
    dialogue.print(`Type a number from 1 to ${options.length}, or just Enter to go back.`);
  }
}

export async function askForComputerGame(dialogue: Dialogue): Promise<({ kind: Kind } & Setup) | null> {
  const kind = await choose(dialogue, 'Game', KINDS, (each) => RULES[each].title);
  const computer = kind && (await choose(dialogue, 'Level', LEVELS, String));
  const side = kind && computer && (await choose(dialogue, 'Your side', RULES[kind].sides, sideName));
  return kind && computer && side ? { kind, computer, side } : null;
}

export function askForSide(dialogue: Dialogue, player: string): Promise<Side | null> {
  return choose(dialogue, `${player} plays`, ['X', 'O'], (side) => (side === 'X' ? 'X and Odd' : 'O and Even'));
}

/** Asks until `load` succeeds with the name that was typed. */
export async function askForFileToLoad<T>(
  dialogue: Dialogue,
  what: string,
  load: (name: string) => Promise<T>,
): Promise<T | null> {
  const names = dialogue.isTerminal ? completeFileName('') : [];
  if (names.length > 0) {
    const more = names.length > MAX_LISTED ? [`  and ${names.length - MAX_LISTED} more`] : [];
    dialogue.print(
      `In ${SAVES_FOLDER}/ (Tab completes a name):`,
      ...names.slice(0, MAX_LISTED).map((name) => `  ${printable(name)}`),
      ...more,
    );
  }
  for (;;) {
    const name = await dialogue.askFileName(`${what} to load (Enter to go back): `);
    if (name === '') return null;
    try {
      return await load(name);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      dialogue.print(error.message);
    }
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * `ownPath` is the file that was loaded or last saved to, which Enter chooses. Replacing any other file needs a yes.
 */
export async function askWhereToSave(dialogue: Dialogue, ownPath: string | null): Promise<string | null> {
  for (;;) {
    const name = await dialogue.askFileName(
      `File name (Enter ${ownPath ? `for ${printable(ownPath)}` : 'to go back'}): `,
    );
    if (name === '') return ownPath;
    const path = pathFor(name);
    const isOwn = ownPath !== null && resolve(path) === resolve(ownPath);
    if (isOwn || !isFile(path) || (await dialogue.confirm(`${printable(path)} exists. Replace it?`))) return path;
  }
}
