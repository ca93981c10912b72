/** The command line. `commands/` declares the subcommands, and each one's code is loaded only when it runs. */
import { Command, CommanderError } from 'commander';
import { description, version } from '../package.json';
import { addJudgingCommands } from './commands/judging.ts';
import { addOperatingCommands } from './commands/operating.ts';
import { examples } from './commands/options.ts';
import { addPlayingCommands } from './commands/playing.ts';
import { addTeachingCommands } from './commands/teaching.ts';
import { addUploadingCommands } from './commands/uploading.ts';
import { EXIT, Failure, say } from './failure.ts';

function createProgram(): Command {
  const program = new Command('game-suite')
    .description(description)
    .version(version)
    .showHelpAfterError('(add --help for usage)')
    .exitOverride()
    .addHelpText('after', examples('judge boards.txt', 'play', 'serve', 'judge --help'));

  addJudgingCommands(program);
  addUploadingCommands(program);
  addTeachingCommands(program);
  addPlayingCommands(program);
  addOperatingCommands(program);
  return program;
}

/** Runs the subcommand that `args` name. An expected failure becomes a message and `process.exitCode`. */
export async function runProgram(args: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
    } else if (error instanceof Failure) {
      say(error.message);
      process.exitCode = error.exitCode;
    } else throw error;
  }
}
