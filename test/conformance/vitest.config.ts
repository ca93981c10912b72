import { existsSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import usual from '../../vitest.config.ts';
import { PORTS, tool, urlOf } from './tools.ts';

const { setupFiles, hookTimeout, expect } = usual({ mode: 'test' }).test;

function project(name, paths, env = {}) {
  // vitest passes over a project whose tests have moved.
  for (const path of paths) if (!existsSync(path)) throw new Error(`${path} is missing.`);
  const include = paths.map((path) => (path.endsWith('/') ? `${path}*.test.ts` : path));
  return { test: { name, include, env, setupFiles, expect, hookTimeout, testTimeout: 300_000 } };
}

export default defineConfig({
  test: {
    globalSetup: ['test/conformance/servers.ts', 'test/infra/shared-assemblies.ts'],
    // The first three are tests of `npm run test:all`, with the real thing in place of a stand-in.
    projects: [
      project('MinIO', ['test/aws/bucket.test.ts', 'test/aws/conditions.test.ts', 'test/aws/judge.test.ts'], {
        TEST_S3_ENDPOINT: urlOf(PORTS.minio),
      }),
      project('DynamoDB Local', ['test/aws/games/', 'test/aws/conditions.test.ts', 'test/aws/judge.test.ts'], {
        TEST_DYNAMODB_ENDPOINT: urlOf(PORTS.dynamodb),
      }),
      project('Node 24', ['test/infra/rehearsal.long.test.ts', 'test/infra/cap.long.test.ts'], {
        TEST_LAMBDA_NODE: tool('node'),
      }),
      project('tools', ['test/conformance/']),
    ],
  },
});
