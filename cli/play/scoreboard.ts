/** The console's running score. While a profile is loaded, each finished game is also added to the profile's file. */
import { profileNotice } from '../../core/files/profile.ts';
import { emptyProfile, type Profile, playingRows } from '../../core/profile.ts';
import type { Kind } from '../../core/rules/types.ts';
import type { Level } from '../../core/solver/types.ts';
import { printable } from '../../core/words.ts';
import { Failure } from '../failure.ts';
import { drawScore } from '../terminal/score.ts';
import type { Dialogue } from './dialogue.ts';
import { addGamesTo, type FinishedGame, type ProfileFile, saveProfileAs, withGames } from './profile-file.ts';

export const WILL_TRY_AGAIN = 'The score is kept, and will be written after the next game.';

export class Scoreboard {
  /** The finished games that are in no file yet. With no profile loaded, they are the whole score. */
  #unsaved: FinishedGame[] = [];
  #lastGame: { kind: Kind; computer: Level | null } | null = null;

  /** `file` is the loaded profile, if there is one. */
  constructor(
    private readonly dialogue: Dialogue,
    public file: ProfileFile | null,
  ) {}

  get totals(): Profile {
    return withGames(this.file?.stored ?? emptyProfile(), this.#unsaved);
  }

  get unsavedCount(): number {
    return this.#unsaved.length;
  }

  show(): void {
    const { file, totals } = this;
    const rows = playingRows(totals, this.#lastGame?.computer);
    this.dialogue.print('', file ? `Profile ${printable(file.path)}:` : 'Score:', drawScore(rows));
    const notice = profileNotice(totals);
    if (notice) this.dialogue.print(notice);
  }

  /**
   * With no profile loaded, another kind of game resets the score, as in the Java program. So does another opponent.
   */
  startGame(kind: Kind, computer: Level | null): void {
    const isSwitch = kind !== this.#lastGame?.kind || computer !== this.#lastGame.computer;
    this.#lastGame = { kind, computer };
    if (isSwitch && !this.file && this.#unsaved.length > 0) {
      this.discardUnsaved();
      this.dialogue.print(
        'The game or the opponent has changed and no profile is loaded, so the score starts at zero.',
      );
    }
  }

  async addGame(game: FinishedGame): Promise<void> {
    this.#unsaved.push(game);
    await this.writeUnsaved(WILL_TRY_AGAIN);
  }

  discardUnsaved(): void {
    this.#unsaved = [];
  }

  /**
   * Adds the unsaved games to the loaded profile's file, if there is one. A failure is printed, followed by `advice`.
   */
  async writeUnsaved(advice: string): Promise<'done' | 'failed'> {
    return this.file ? this.#adopt(addGamesTo(this.file, this.#unsaved), advice) : 'done';
  }

  /**
   * Writes the totals to another file, which becomes the loaded profile. A failure is printed, followed by `advice`.
   */
  writeTo(path: string, advice: string): Promise<'done' | 'failed'> {
    return this.#adopt(saveProfileAs(path, this.file, this.#unsaved), advice);
  }

  /** Waits for a write that includes the unsaved games, and makes the written file the loaded profile. */
  async #adopt(writing: Promise<ProfileFile>, advice: string): Promise<'done' | 'failed'> {
    try {
      this.file = await writing;
      this.discardUnsaved();
      return 'done';
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.dialogue.print(`${error.message} ${advice}`.trim());
      return 'failed';
    }
  }
}
