/** All of a visitor's data as one zip, whose files open again on the site and in the console. */
import { strToU8, zipSync } from 'fflate';
import { makeProfile } from '../../core/files/profile.ts';
import { makeSave } from '../../core/files/save.ts';
import { fileNameFor, freeName } from '../../core/names.ts';
import { localDate } from '../../core/puzzle/calendar.ts';
import { type Game, positionOf } from '../../core/rules/game.ts';
import { RULES } from '../../core/rules/position.ts';
import type { Match } from '../../functions/api/schemas.ts';
import { ownScore } from '../score/score.ts';
import { RetryableError } from '../state/api.ts';
import { session } from '../state/browser.ts';
import { withRetries } from '../state/foreground.ts';
import { puzzleProgress } from '../state/puzzle.ts';
import { OVERVIEW } from '../state/remote.ts';
import type { MatchView } from '../state/types.ts';
import { download } from '../ui/files.tsx';
import { toast } from '../ui/toasts.tsx';

const { remote } = session;

/** Fetches the matches after the first page, which the device does not keep. */
async function olderMatches(): Promise<Match[]> {
  await withRetries(session, () => remote.read(OVERVIEW));
  const matches: Match[] = [];
  let cursor = remote.cursor.value;
  while (cursor) {
    const query = { cursor };
    const page = await withRetries(session, () => remote.call((api) => api.matches.$get({ query })));
    matches.push(...page.items);
    cursor = page.cursor;
  }
  return matches;
}

function filesOf(matches: MatchView[]): Record<string, Uint8Array> {
  const files: Record<string, Uint8Array> = {};
  // Windows and macOS take names that differ only in case for the same file.
  const taken = new Set<string>();
  function add(folder: string, name: string, extension: string, text: string): void {
    const pathOf = (each: string): string => `${folder}/${fileNameFor(each, extension)}`;
    const path = pathOf(freeName(name, (each) => taken.has(pathOf(each).toLowerCase())));
    taken.add(path.toLowerCase());
    files[path] = strToU8(text);
  }
  const saveOf = (game: Game): string => makeSave(positionOf(game));

  const [saves, profiles] = [session.items.saves.value, session.items.profiles.value];
  for (const { name, content } of saves) add('saves', name, '.csv', saveOf(content.game));
  for (const { name, content } of profiles) add('profiles', name, '.txt', makeProfile(content, { keepsNames: true }));
  for (const match of matches) {
    const name = `${localDate(new Date(match.updatedAt))} ${RULES[match.kind].title}`;
    add('matches', name, '.csv', saveOf(match.game));
    add('matches', name, '.txt', makeProfile(ownScore(match), { keepsNames: true }));
  }
  // The formats above cannot hold a game's moves, the computer's level or the puzzle's streak.
  files['everything.json'] = strToU8(JSON.stringify({ saves, profiles, matches, puzzle: puzzleProgress() }, null, 2));
  return files;
}

/**
 * If the server cannot be reached, the zip has what is on this device, which may be the only copy of its pending games.
 */
export async function downloadEverything(): Promise<void> {
  const older = await olderMatches().catch((error: unknown) => {
    if (!(error instanceof RetryableError)) throw error;
    toast(`${error.message} The download has only what is on this device.`);
    return [];
  });
  const matches = new Map([...older, ...session.matches.value].map((match) => [match.id, match]));
  const zip = zipSync(filesOf([...matches.values()]));
  download(`game-suite-${localDate(new Date())}.zip`, new Blob([zip as Uint8Array<ArrayBuffer>]));
}
