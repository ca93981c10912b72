/**
 * Tells a broken compiler or interpreter from a broken hand-in, by building and running a program that does nothing.
 */
import { join } from 'node:path';
import { quoted } from '../../core/words.ts';
import { build, type RunSettings } from './build.ts';
import type { Language } from './languages/language.ts';
import { DiskFull, NeedsReview } from './needs-review.ts';
import { programOf } from './programs.ts';

type ToolchainStatus = { works: true } | { works: false; output: string };

export class ToolchainCheck {
  readonly #statuses = new Map<Language, Promise<ToolchainStatus>>();

  constructor(private readonly settings: RunSettings) {}

  /** Throws `NeedsReview` if no program in this language can run here. Each language is tried only once. */
  async requireWorking(language: Language): Promise<void> {
    const pending = this.#statuses.get(language) ?? this.#tryEmptyProgram(language);
    this.#statuses.set(language, pending);
    const status = await pending.catch((error: unknown) => {
      // An error such as a full disk says nothing about the tools, so the next hand-in tries them again.
      this.#statuses.delete(language);
      throw error;
    });
    if (status.works) return;
    const firstLine = quoted(status.output.split('\n')[0] ?? '', 160);
    throw new NeedsReview(`${language.name} fails here even on an empty program: ${firstLine}. See --allow and --env.`);
  }

  #tryEmptyProgram(language: Language): Promise<ToolchainStatus> {
    const { scratch } = this.settings.sandbox;
    const empty = programOf(language, language.emptyProgram, []);
    return scratch.withFolder(async (folder) => {
      const box = join(folder, 'box');
      const lowDiskCountBefore = scratch.lowDiskCount;
      let result = await build(empty, box, this.settings);
      // The program needs no boards, so its run command can be given to `build` as one more build command.
      if (result.isBuilt) result = await build({ ...empty, files: [], builds: [empty.run] }, box, this.settings);
      if (result.isBuilt) return { works: true };
      if (scratch.lowDiskCount > lowDiskCountBefore) throw new DiskFull();
      return { works: false, output: result.output };
    });
  }
}
