/** Runs before each test file. */
import { resolve } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { goOffline } from './offline.ts';
import { removeScratch } from './scratch.ts';
import { FIRST_SEED, SCALE } from './seeds.ts';

goOffline();
// The command notes there which results it wrote.
process.env.XDG_CACHE_HOME = resolve('node_modules/.cache/tests');
// No test needs these certificates, and reading them triples the time that each Node process takes to start.
delete process.env.NODE_EXTRA_CA_CERTS;
fc.configureGlobal({ seed: FIRST_SEED, numRuns: 300 * SCALE });
afterAll(removeScratch);
