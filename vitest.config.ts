import { defineConfig } from 'vitest/config';

/** A project for each folder of `test/`, with what only it needs. `npm test -- --project core` runs one. */
const PROJECTS = {
  core: {},
  exhaustive: {},
  web: {},
  library: {},
  cli: {},
  aws: {},
  local: {},
  faults: {},
  infra: { globalSetup: 'test/infra/shared-assemblies.ts' },
  browser: { globalSetup: 'test/support/shared-browser.ts' },
};

/** Files named `*.long.test.ts` hold the long proofs, fault runs and simulated months. `npm run test:all` adds them. */
export default defineConfig(({ mode }) => ({
  // The decoder that the build gives to the command and the functions.
  resolve: { alias: { '@exodus/bytes/encoding-browser.js': '@exodus/bytes/encoding-lite.js' } },
  test: {
    projects: Object.entries(PROJECTS).map(([name, own]) => ({
      extends: true,
      test: {
        name,
        include: [`test/${name}/**/*.test.ts`],
        exclude: mode === 'all' ? [] : ['**/*.long.test.ts'],
        ...own,
      },
    })),
    // Vitest would leave a core free, and so on two cores run one file at a time. Most of these tests wait on a process.
    maxWorkers: '100%',
    // A worker keeps its modules from one file to the next. Loading the AWS SDK or Playwright anew takes seconds.
    isolate: false,
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000 * Number(process.env.TEST_SCALE ?? 1),
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000 } },
  },
}));
