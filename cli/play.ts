/** The console game's menu. Its first three entries, and the order of their questions, are the Java program's. */
import { type Setup, withSetup } from '../core/match/actions.ts';
import { type MatchState, matchResult, newMatch, type Opening } from '../core/match/match.ts';
import { newGame, upTo } from '../core/rules/game.ts';
import { otherKind, RULES, startPosition } from '../core/rules/position.ts';
import type { Kind, Side } from '../core/rules/types.ts';
import type { Level } from '../core/solver/types.ts';
import { Dialogue, isQuit, Quit } from './play/dialogue.ts';
import { playGame } from './play/game.ts';
import { pathFor } from './play/paths.ts';
import { loadProfile } from './play/profile-file.ts';
import { ProfileMenu } from './play/profile-menu.ts';
import { askForComputerGame, askForFileToLoad, askForSide } from './play/questions.ts';
import { describeLoss, reviewGame } from './play/review.ts';
import { readSave } from './play/save-file.ts';
import { Scoreboard } from './play/scoreboard.ts';

interface Options {
  game: Kind;
  first: 'X' | 'O' | 'random';
  computer?: Level;
  side?: Side;
  /** The name or path of the profile's file, from `--profile`. */
  profile?: string;
}

type MenuEntry = [key: string, label: string, choose: () => Promise<void>];

class Menu {
  #lastMatch: MatchState | null = null;
  /** Whether the first player has O and Even, in place of X and Odd. */
  #areSidesSwapped: boolean;

  constructor(
    private readonly dialogue: Dialogue,
    private readonly options: Options,
    private readonly score: Scoreboard,
    private readonly profileMenu: ProfileMenu,
  ) {
    this.#areSidesSwapped = options.side === 'O' || options.side === 'even';
  }

  /** Ends only by throwing `Quit`. */
  async run(): Promise<never> {
    const { dialogue } = this;
    dialogue.print('Welcome to TicTacToe!');
    if (this.score.file) this.score.show();
    for (;;) {
      const [games, others] = [this.#numberedEntries(), this.#letteredEntries()];
      const list = (entries: MenuEntry[]): string[] => entries.map(([key, label]) => `  ${key}  ${label}`);
      dialogue.print('', ...list(games), '', ...list(others), '');

      const typed = (await dialogue.ask('Choose: ')).toLowerCase();
      if (isQuit(typed)) throw new Quit();
      const entry = [...games, ...others].find(([key]) => key === typed);
      if (entry) await entry[2]();
      else dialogue.print(`Type a number from 1 to ${games.length}. Or type one of the letters, or q to quit.`);
    }
  }

  #numberedEntries(): MenuEntry[] {
    const { game } = this.options;
    const last = this.#lastMatch;
    const entries: MenuEntry[] = [
      ['1', `Start a new game of ${RULES[game].title}`, () => this.#start(game)],
      ['2', 'Load a game from a file', () => this.#load()],
      ['3', 'Exit', () => Promise.reject(new Quit())],
      ['4', `Start a new game of ${RULES[otherKind(game)].title}`, () => this.#start(otherKind(game))],
      ['5', 'Play against the computer', () => this.#playComputer()],
    ];
    if (last?.game.moves.length) entries.push(['6', 'Review the last game', () => this.#review(last)]);
    return entries;
  }

  /**
   * When a game ends before a piped script expects it to, the script's remaining moves reach the menu. So these entries
   * have letters that mean nothing in a game: as 7, 8 and 9 they could load or overwrite a profile by accident.
   */
  #letteredEntries(): MenuEntry[] {
    const { score, profileMenu } = this;
    const sides = `${score.totals[0].name} plays ${this.#areSidesSwapped ? 'O and Even' : 'X and Odd'}`;
    const entries: MenuEntry[] = [
      ['c', `Choose sides (${sides})`, () => this.#chooseSides()],
      ['l', 'Load a profile', () => profileMenu.load()],
      ['w', 'Save the profile', () => profileMenu.save()],
    ];
    if (score.file) entries.push(['z', 'Unload the profile, and start at zero', () => profileMenu.unload()]);
    return entries;
  }

  async #chooseSides(): Promise<void> {
    const side = await askForSide(this.dialogue, this.score.totals[0].name);
    if (side) this.#areSidesSwapped = side === 'O';
  }

  #usualSetup(kind: Kind): Setup {
    return { computer: this.options.computer, side: RULES[kind].sides[this.#areSidesSwapped ? 1 : 0] };
  }

  #start(kind: Kind, setup = this.#usualSetup(kind)): Promise<void> {
    const { first } = this.options;
    const starter = first === 'random' ? (Math.random() < 0.5 ? 'X' : 'O') : first;
    return this.#play({ game: newGame(startPosition(kind, kind === 'classic' ? starter : undefined)), ...setup });
  }

  async #playComputer(): Promise<void> {
    const chosen = await askForComputerGame(this.dialogue);
    if (chosen) await this.#start(chosen.kind, chosen);
  }

  async #load(): Promise<void> {
    const save = await askForFileToLoad(this.dialogue, 'File', async (name) => ({
      path: pathFor(name),
      ...(await readSave(pathFor(name))),
    }));
    if (!save) return;
    const { kind } = save.game.start;
    this.dialogue.print(`Loaded a game of ${RULES[kind].title}.${save.notice ? ` ${save.notice}` : ''}`);
    await this.#play({ ...this.#usualSetup(kind), ...save }, save.path);
  }

  async #review({ game, computer, sides: [side] }: MatchState): Promise<void> {
    const count = await reviewGame(this.dialogue, game);
    if (count !== null) await this.#play({ game: upTo(game, count), computer: computer ?? undefined, side });
  }

  async #play(opening: Opening & Setup, file: string | null = null): Promise<void> {
    const { dialogue, score } = this;
    const start = { ...withSetup(newMatch(opening), opening), profile: score.totals };
    // A game that is already over when it is loaded was counted when it was played.
    const counts = !matchResult(start);
    if (counts) score.startGame(start.game.start.kind, start.computer);
    const match = await playGame(dialogue, start, file, (winner) =>
      score.addGame({ winner, computer: start.computer }),
    );
    this.#lastMatch = match;
    if (!matchResult(match)) return;

    const loss = describeLoss(match.game);
    if (loss) dialogue.print(loss);
    if (counts) score.show();
  }
}

export async function run(options: Options): Promise<void> {
  const profileFile = options.profile === undefined ? null : await loadProfile(options.profile);
  const dialogue = new Dialogue();
  const score = new Scoreboard(dialogue, profileFile);
  const profileMenu = new ProfileMenu(dialogue, score);
  const unlessQuit = (error: unknown): void => {
    if (!(error instanceof Quit)) throw error;
  };
  try {
    await new Menu(dialogue, options, score, profileMenu).run().catch(unlessQuit);
    await profileMenu.offerToSave().catch(unlessQuit);
  } finally {
    dialogue.close();
    profileMenu.reportLostGames();
  }
  dialogue.print('Goodbye!');
}
