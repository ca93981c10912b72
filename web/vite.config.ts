import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { defineConfig, type Plugin } from 'vite';
import { ASSETS_FOLDER } from '../functions/site.ts';

const root = fileURLToPath(new URL('.', import.meta.url));

const SERVICE_WORKER = 'service-worker';

/**
 * Builds the service worker with a list of every other file in `folder`. A new release thus always changes its bytes.
 */
export async function buildServiceWorker(folder: string): Promise<void> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && entry.name !== `${SERVICE_WORKER}.js`,
  );
  const entries = files.map(({ parentPath, name }) => {
    const path = join(parentPath, name);
    const url = `/${relative(folder, path).replaceAll(sep, '/')}`;
    const hash = createHash('sha256').update(readFileSync(path)).digest('base64');
    // With `integrity`, an install fails, and is tried again later, if a cache on the way still has an old file.
    return { url, revision: url.startsWith(`/${ASSETS_FOLDER}/`) ? null : hash, integrity: `sha256-${hash}` };
  });
  await build({
    entryPoints: [join(root, `${SERVICE_WORKER}.ts`)],
    outdir: folder,
    bundle: true,
    minify: true,
    define: { SITE_FILES: JSON.stringify(entries), 'process.env.NODE_ENV': '"production"' },
  });
}

const serviceWorker: Plugin = { name: SERVICE_WORKER, writeBundle: ({ dir = '' }) => buildServiceWorker(dir) };

export default defineConfig({
  root,
  plugins: [serviceWorker],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    assetsDir: ASSETS_FOLDER,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
  worker: { format: 'es' },
});
