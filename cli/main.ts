#!/usr/bin/env node
import { errorCode } from '../core/error-code.ts';
import { EXIT, say } from './failure.ts';
import { runProgram } from './program.ts';

// The SDK is bundled, so its warning about later releases and Node 20 does not apply.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

process.stderr.on('error', () => {});
process.stdout.on('error', (error) => {
  // It is no error when the next command in a pipe, such as `head`, stops reading.
  if (errorCode(error) === 'EPIPE') process.exit();
  say(`Cannot write to standard output: ${error.message}`);
  process.exit(EXIT.failed);
});

await runProgram(process.argv.slice(2));
