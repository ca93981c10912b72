import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { makeSave } from '../../core/files/save.ts';
import type { MatchState } from '../../core/match/match.ts';
import { positionOf } from '../../core/rules/game.ts';
import { printable } from '../../core/words.ts';
import { EXIT, Failure } from '../failure.ts';
import type { Dialogue } from './dialogue.ts';
import { askWhereToSave } from './questions.ts';
import { type KnownFile, knownFile, writeSave } from './save-file.ts';

type SaveOutcome = 'saved' | 'skipped' | 'failed';

const textOf = ({ game }: MatchState): string => makeSave(positionOf(game));

/** Saves one game: when the player asks, after every move if autosave is on, and on leaving. */
export class Saver {
  #autosave: KnownFile | null = null;
  /** The game's text as it was last saved or loaded. */
  #saved: string;
  #hasFailed = false;
  #hasAutosaveFailed = false;

  /** `own` is the file that the game was loaded from or last saved to. It is replaced without asking. */
  private constructor(
    private readonly dialogue: Dialogue,
    match: MatchState,
    private own: KnownFile | null,
  ) {
    this.#saved = textOf(match);
  }

  static async open(dialogue: Dialogue, match: MatchState, path: string | null): Promise<Saver> {
    return new Saver(dialogue, match, path === null ? null : await knownFile(path));
  }

  async offerAutosave(match: MatchState): Promise<void> {
    if (!(await this.dialogue.confirm('Turn on autosave?', { mayQuit: true }))) return;
    this.#autosave = await this.#askForFile();
    if (this.#autosave) await this.afterChange(match);
    else this.dialogue.print('Autosave is off.');
  }

  async afterChange(match: MatchState): Promise<void> {
    if (this.#autosave) this.#hasAutosaveFailed = (await this.#write(this.#autosave, match)) === 'failed';
  }

  async saveAs(match: MatchState): Promise<SaveOutcome> {
    const file = await this.#askForFile();
    if (!file) {
      this.dialogue.print('Not saved.');
      return 'skipped';
    }
    const outcome = await this.#write(file, match);
    if (outcome === 'saved') this.dialogue.print(`Saved to ${printable(file.path)}.`);
    return outcome;
  }

  /** Offers to save the game if it has unsaved moves. */
  async offerToSave(match: MatchState): Promise<SaveOutcome> {
    const hasUnsavedMoves = textOf(match) !== this.#saved;
    const wantsSave = hasUnsavedMoves && (await this.dialogue.confirm('Save the game before you leave?'));
    return wantsSave ? this.saveAs(match) : 'skipped';
  }

  /** Makes the command fail if the last attempt to save this game failed. */
  close(): void {
    if (this.#hasFailed) process.exitCode = EXIT.failed;
  }

  /** If another program has changed the game's own file, the player must confirm before that file is replaced. */
  async #askForFile(): Promise<KnownFile | null> {
    const { own } = this;
    const isStillOwn = own && isDeepStrictEqual(await knownFile(own.path), own);
    const path = await askWhereToSave(this.dialogue, isStillOwn ? own.path : null);
    if (path === null) return null;
    return isStillOwn && path === own.path ? own : knownFile(path);
  }

  async #write(file: KnownFile, match: MatchState): Promise<SaveOutcome> {
    try {
      this.own = await writeSave(file, match);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.dialogue.print(`${error.message} The game is not saved; type s to save it somewhere else.`);
      this.#hasFailed = true;
      return 'failed';
    }
    // Saving by hand to another file does not move autosave there, unless autosave has stopped working.
    if (this.#autosave && (this.#hasAutosaveFailed || resolve(this.#autosave.path) === resolve(file.path))) {
      this.#autosave = this.own;
      this.#hasAutosaveFailed = false;
    }
    this.#hasFailed = false;
    this.#saved = textOf(match);
    return 'saved';
  }
}
