import { createRoute, OpenAPIHono, z } from '@hono/zod-openapi';
import { VERSION } from '../../../core/version.ts';
import type { Log } from '../../aws/runtime.ts';
import type { BucketClient } from '../../aws/s3.ts';
import type { Table } from '../../aws/table.ts';
import { RECORD_PREFIX, readRecord } from '../../links/record.ts';
import { ok } from '../openapi.ts';

const StoreHealth = z.enum(['ok', 'failing']);
const Health = z.object({ version: z.string(), table: StoreHealth, bucket: StoreHealth });

export function healthRoutes({ table, bucket, log }: { table: Table; bucket: BucketClient; log: Log }) {
  async function healthOf(store: string, read: Promise<unknown>): Promise<z.infer<typeof StoreHealth>> {
    try {
      await read;
      return 'ok';
    } catch (error) {
      log.error(`The ${store} does not answer`, { error });
      return 'failing';
    }
  }

  const answers = ok(Health);
  return new OpenAPIHono().openapi(
    createRoute({
      tags: ['Operating'],
      method: 'get',
      path: '/health',
      operationId: 'getHealth',
      summary: 'The version, and whether the stores answer',
      responses: { ...answers, 503: { ...answers[200], description: 'A store does not answer' } },
    }),
    async (c) => {
      // Neither key exists. A store that replies “not found” is working.
      const stores = await Promise.all([
        healthOf('table', table.get({ pk: 'health', sk: 'health' })),
        healthOf('bucket', readRecord(bucket, `health/${RECORD_PREFIX}none`)),
      ]);
      const health = { version: VERSION, table: stores[0], bucket: stores[1] };
      return stores.includes('failing') ? c.json(health, 503) : c.json(health, 200);
    },
  );
}
