import { defineConfig } from 'vitest/config';

const BROWSER_TESTS = 'test/browser/**/*.test.ts';

/** `npm test` leaves out the files named `*.long.test.ts`, and `npm run test:all` runs them too. */
export default defineConfig(({ mode }) => {
  // Each project gets this list itself. What it inherits comes from a second reading of this file, in the default mode.
  const leftOut = mode === 'all' ? [] : ['**/*.long.test.ts'];
  return {
    // The decoder that the build gives to the command and the functions.
    resolve: { alias: { '@exodus/bytes/encoding-browser.js': '@exodus/bytes/encoding-lite.js' } },
    test: {
      // There are only two projects, because each one transforms and loads the source anew.
      projects: [
        {
          extends: true,
          test: {
            name: 'node',
            include: ['test/**/*.test.ts'],
            exclude: [BROWSER_TESTS, 'test/conformance/**', ...leftOut],
            globalSetup: 'test/infra/shared-assemblies.ts',
          },
        },
        {
          extends: true,
          test: {
            name: 'browser',
            include: [BROWSER_TESTS],
            exclude: leftOut,
            globalSetup: 'test/support/shared-browser.ts',
          },
        },
      ],
      // Vitest would leave a core free, and so on two cores run one file at a time.
      maxWorkers: '100%',
      // A worker keeps its modules from one file to the next. Loading the AWS SDK or Playwright anew takes seconds.
      isolate: false,
      setupFiles: ['test/support/setup.ts'],
      testTimeout: 120_000 * Number(process.env.TEST_SCALE ?? 1),
      hookTimeout: 180_000,
      expect: { poll: { timeout: 20_000 } },
    },
  };
});
