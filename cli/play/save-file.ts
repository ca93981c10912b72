/**
 * A save on disk. The file itself must keep the Java program's shape, so a game against the computer, or with the
 * sides swapped, has a hidden companion beside it, `.NAME.json`, with the level, the first player's side and the moves.
 */
import { readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { makeSave } from '../../core/files/save.ts';
import type { Setup } from '../../core/match/actions.ts';
import type { MatchState, Opening } from '../../core/match/match.ts';
import { openingOf } from '../../core/match/opening.ts';
import { type Game, positionOf } from '../../core/rules/game.ts';
import { RULES } from '../../core/rules/position.ts';
import { LEVELS } from '../../core/solver/types.ts';
import { printable } from '../../core/words.ts';
import { Failure } from '../failure.ts';
import { loadSmallFile } from '../io/input.ts';
import { writeDurably } from './paths.ts';
import { readIfThere, updateFile } from './shared-file.ts';

const COMPANION_FORMAT = 1;

function companionOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.json`);
}

/** What a file held when this console last read or wrote it; null if there was no such file. */
export interface KnownFile {
  path: string;
  content: Buffer | null;
}

export async function knownFile(path: string): Promise<KnownFile> {
  return { path, content: await readIfThere(path).catch(() => null) };
}

/** Refuses to write if another program has changed the file since this console last read or wrote it. */
export async function writeSave({ path, content: known }: KnownFile, match: MatchState): Promise<KnownFile> {
  const content = await updateFile(path, (old) => {
    if (old && !isDeepStrictEqual(old, known))
      throw new Failure(`Cannot write ${printable(path)}: another console or program has changed it.`);
    return Buffer.from(makeSave(positionOf(match.game)));
  });
  await writeCompanion(path, match);
  return { path, content };
}

async function writeCompanion(path: string, { game, computer, sides: [side] }: MatchState): Promise<void> {
  if (computer || side !== RULES[game.start.kind].sides[0])
    await writeDurably(companionOf(path), `${JSON.stringify({ format: COMPANION_FORMAT, computer, side, game })}\n`);
  else await rm(companionOf(path), { force: true }).catch(() => {});
}

export async function readSave(path: string): Promise<Opening & Setup> {
  const opening = await loadSmallFile(path, openingOf);
  return { ...opening, ...(await readCompanion(path, opening.game)) };
}

/**
 * Returns null if there is no companion, or if it no longer matches the save because another program has changed that.
 */
async function readCompanion(path: string, saved: Game): Promise<(Opening & Setup) | null> {
  try {
    const { computer, side, game: history } = JSON.parse(await readFile(companionOf(path), 'utf8'));
    const { game } = openingOf(history);
    const isOfThisSave =
      makeSave(positionOf(game)) === makeSave(saved.start) && RULES[game.start.kind].sides.includes(side);
    if (isOfThisSave && computer === null) return { game, side, turnIsOpen: false };
    return isOfThisSave && LEVELS.includes(computer) ? { game, computer, side, turnIsOpen: false } : null;
  } catch {
    return null;
  }
}
