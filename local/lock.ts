import { ClassicLevel } from 'classic-level';
import { type DataPaths, runningAt } from './data-folder.ts';
import { FolderInUse, StartError } from './errors.ts';
import { makeFolder, OWNER_ONLY } from './folders.ts';

/**
 * Opens an empty LevelDB only for its lock. The operating system releases that when the process ends, even by a kill,
 * whereas a lock file would be left behind.
 */
export async function lockDataFolder({ root, lock }: DataPaths): Promise<{ close(): Promise<void> }> {
  try {
    // An existing folder keeps its mode, since it may hold other things too, as with `--data .`.
    makeFolder(root, OWNER_ONLY);
    const holder = new ClassicLevel(lock);
    await holder.open();
    return holder;
  } catch (error) {
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    if (code !== 'LEVEL_LOCKED') throw new StartError(`The data folder ${root} cannot be used: ${message}`);
    const site = runningAt(root)?.site;
    throw new FolderInUse(
      `The data folder ${root} is in use by another game-suite${site ? ` (at ${site})` : ''}. Stop that one, or choose another folder with --data.`,
    );
  }
}
