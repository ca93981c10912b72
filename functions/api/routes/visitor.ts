import { createRoute, OpenAPIHono, z } from '@hono/zod-openapi';
import type { Profile } from '../../../core/profile.ts';
import { type Visitor, visitorOf } from '../../store/ids.ts';
import type { Visitors } from '../../store/visitors.ts';
import { caller, callersKey } from '../auth.ts';
import { keepKeyInCookie, readCookie, removeCookie } from '../cookie.ts';
import type { ItemService } from '../item-service.ts';
import type { MatchService } from '../match-service.ts';
import { body, NEEDS_KEY, ok } from '../openapi.ts';
import { Overview, type SaveContent } from '../schemas.ts';
import { matchView, profileView, saveView } from '../view.ts';

/** How long one request may spend on deleting. This is well inside the Lambda's timeout. */
const MAX_ERASE_MS = 5000;

export interface Services {
  matches: MatchService;
  saves: ItemService<SaveContent>;
  profiles: ItemService<Profile>;
  visitors: Visitors;
}

type Erasure = 'done' | 'out of time';

const OverviewRequest = z.object({
  keyIsNew: z
    .boolean()
    .optional()
    .describe('You have just made your key up, and would rather have the one in the cookie.'),
});

/**
 * Deletes the visitor's data. Another device may be adding more meanwhile, so this repeats until a pass finds nothing.
 */
async function erase({ matches, saves, profiles }: Services, visitor: Visitor, deadline: number): Promise<Erasure> {
  while (Date.now() < deadline) {
    const deletedItems = (await saves.deleteAll(visitor)) + (await profiles.deleteAll(visitor));
    const { leftCount, isComplete } = await matches.leaveAll(visitor, deadline);
    if (isComplete && leftCount === 0 && deletedItems === 0) return 'done';
  }
  return 'out of time';
}

export function visitorRoutes(services: Services) {
  const { matches, saves, profiles, visitors } = services;
  return new OpenAPIHono()
    .openapi(
      createRoute({
        method: 'delete',
        path: '/visitor',
        operationId: 'deleteVisitor',
        summary: 'Delete all your data; repeat until `done`',
        security: NEEDS_KEY,
        responses: ok(z.object({ done: z.boolean() })),
      }),
      async (c) => {
        const [visitor, deadline] = [caller(c), Date.now() + MAX_ERASE_MS];
        // A device discards its key on learning that the key is deleted. So the tombstone is written only once the data
        // is gone, when the key is no longer needed to finish the job. The second pass removes what arrived just before
        // the tombstone.
        if ((await erase(services, visitor, deadline)) === 'done') await visitors.markDeleted(visitor);
        const done = (await erase(services, visitor, deadline)) === 'done';
        if (done) removeCookie(c);
        return c.json({ done }, 200);
      },
    )
    .openapi(
      createRoute({
        method: 'post',
        path: '/visitor/overview',
        operationId: 'getOverview',
        summary: 'Your latest matches, saves and profiles, with your key put in the cookie',
        security: NEEDS_KEY,
        request: { body: body(OverviewRequest) },
        responses: ok(Overview),
      }),
      async (c) => {
        const given = callersKey(c);
        // A browser that has lost its storage proposes a new key. If its cookie still has the old key, it gets that
        // back.
        const inCookie = c.req.valid('json').keyIsNew && readCookie(c)?.key;
        const key = inCookie && !(await visitors.isDeleted(visitorOf(inCookie))) ? inCookie : given;
        const visitor = visitorOf(key);
        const [page, ownSaves, ownProfiles] = await Promise.all([
          matches.list(visitor),
          saves.all(visitor),
          profiles.all(visitor),
        ]);
        keepKeyInCookie(c, key);
        const latest = { items: page.items.map((match) => matchView(match, visitor)), cursor: page.cursor };
        return c.json(
          { key, matches: latest, saves: ownSaves.map(saveView), profiles: ownProfiles.map(profileView) },
          200,
        );
      },
    );
}
