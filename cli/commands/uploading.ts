/** The subcommands that put files in the bucket, or let others do so. */
import { type Command, Option } from 'commander';
import { MAX_LINK_DAYS } from '../../core/limits.ts';
import { DEFAULT_LINK_DAYS } from '../../core/links/link.ts';
import { EXIT } from '../failure.ts';
import { examples, siteAddress, wholeNumber, withBucketOptions } from './options.ts';

const BUCKET_HELP = 'a deployed bucket, reached with your AWS credentials';

export function addUploadingCommands(program: Command): void {
  withBucketOptions(program.command('submit'), BUCKET_HELP)
    .description('put a board file through the bucket, and print its results')
    .argument('<file>', 'a board file')
    .option('--key <key>', 'where to put it, in place of a new folder; end with / for a folder')
    .addOption(
      new Option('--link <link>', "your teacher's upload link; it needs no credentials").conflicts([
        'bucket',
        'endpoint',
        'key',
      ]),
    )
    .option('--name <name>', 'your name, with --link')
    .addHelpText(
      'after',
      examples(
        'submit boards.txt            to the local system',
        'submit boards.txt --link "LINK" --name Ada',
        'submit boards.txt --bucket my-bucket --key week-3/',
      ),
    )
    .action(async (file, options, command: Command) => {
      if (options.link !== undefined) return (await import('../submit-by-link.ts')).run(file, options);
      if (options.name !== undefined) command.error('error: --name goes with --link', { exitCode: EXIT.usage });
      return (await import('../submit.ts')).run(file, options);
    });

  withBucketOptions(program.command('link'), BUCKET_HELP)
    .description('make a link with which students upload to a folder of the bucket')
    .argument('[folder]', 'where their files go; with --list or --revoke, look only under it')
    .option('--days <number>', `how long it lasts (default: ${DEFAULT_LINK_DAYS})`, wholeNumber(1, MAX_LINK_DAYS))
    .option('--site <url>', "the site's address, if it is not the one that the system knows", siteAddress)
    .addOption(new Option('--list', 'list the links').conflicts(['days', 'site', 'revoke']))
    .addOption(new Option('--revoke <link>', 'end a link, given whole or by its id').conflicts(['days', 'site']))
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples('link 7b/', 'link 7b/ --days 7 --bucket my-bucket', 'link --list', 'link --revoke "LINK"'),
    )
    .action(async (folder, options) => (await import('../link.ts')).run(folder, options));
}
