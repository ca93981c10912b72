/** The questions and messages for loading, saving and unloading a profile, and for leaving with unsaved games. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { counted, printable } from '../../core/words.ts';
import { EXIT, Failure } from '../failure.ts';
import type { Dialogue } from './dialogue.ts';
import { existingPathFor } from './paths.ts';
import { loadProfile } from './profile-file.ts';
import { askForFileToLoad, askWhereToSave } from './questions.ts';
import { type Scoreboard, WILL_TRY_AGAIN } from './scoreboard.ts';

const SAVE_ELSEWHERE = 'Type w to save it somewhere else.';

export class ProfileMenu {
  constructor(
    private readonly dialogue: Dialogue,
    private readonly score: Scoreboard,
  ) {}

  async load(): Promise<void> {
    const { dialogue, score } = this;
    const chosen = await askForFileToLoad(dialogue, 'Profile', (name) => {
      if (existsSync(existingPathFor(name))) return loadProfile(name);
      throw new Failure(`Cannot load ${printable(existingPathFor(name))}: there is no such file.`);
    });
    if (!chosen) return;
    const addsUnsaved = score.unsavedCount > 0 && (await dialogue.confirm(`Add ${this.#describeUnsaved()} to it?`));
    score.file = chosen;
    if (addsUnsaved) await score.writeUnsaved(WILL_TRY_AGAIN);
    else score.discardUnsaved();
    score.show();
  }

  /** The file becomes the loaded profile, so later games are added to it. */
  async save(): Promise<void> {
    const { dialogue, score } = this;
    const loadedPath = score.file?.path ?? null;
    const path = await askWhereToSave(dialogue, loadedPath);
    if (path === null) return dialogue.print('Not saved.');
    const isLoadedFile = loadedPath !== null && resolve(path) === resolve(loadedPath);
    const outcome = await (isLoadedFile ? score.writeUnsaved(SAVE_ELSEWHERE) : score.writeTo(path, SAVE_ELSEWHERE));
    if (outcome === 'done') dialogue.print(`Saved to ${printable(path)}. Each game that ends is added to it.`);
  }

  async unload(): Promise<void> {
    const { dialogue, score } = this;
    const wouldLoseGames = score.unsavedCount > 0 && (await score.writeUnsaved(SAVE_ELSEWHERE)) === 'failed';
    if (wouldLoseGames && !(await dialogue.confirm(`Give up ${this.#describeUnsaved()}?`))) return;
    score.file = null;
    score.discardUnsaved();
    score.show();
  }

  /** Offers to save on quitting, as the Java program does. A piped script is not asked, as it has no answer ready. */
  async offerToSave(): Promise<void> {
    const { dialogue, score } = this;
    if (score.unsavedCount > 0) await score.writeUnsaved('');
    while (dialogue.canAsk && score.unsavedCount > 0) {
      if (!(await dialogue.confirm('Save the profile before you leave?'))) return;
      await this.save();
    }
  }

  /** Makes the command fail if a game could not be added to the loaded profile. */
  reportLostGames(): void {
    if (!this.score.file || this.score.unsavedCount === 0) return;
    this.dialogue.print(`The profile is without ${this.#describeUnsaved()}.`);
    process.exitCode = EXIT.failed;
  }

  #describeUnsaved(): string {
    const count = this.score.unsavedCount;
    return count === 1 ? 'the last game' : `the last ${counted(count, 'game')}`;
  }
}
