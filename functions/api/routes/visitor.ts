import { createRoute, OpenAPIHono, z } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import type { Profile } from '../../../core/profile.ts';
import { type Visitor, visitorOf } from '../../store/ids.ts';
import type { Visitors } from '../../store/visitors.ts';
import { keepKeyInCookie, readCookie, removeCookie } from '../cookie.ts';
import { ApiError } from '../errors.ts';
import type { ItemService } from '../item-service.ts';
import type { MatchService } from '../match-service.ts';
import { Overview, type SaveContent } from '../schemas.ts';
import { matchView, profileView, saveView } from '../view.ts';
import { body, caller, callersKey, NEEDS_KEY, ok } from './route.ts';

/** How long one request goes on deleting. It is well inside the function's timeout. */
const MAX_ERASE_MS = 5000;

export interface Services {
  matches: MatchService;
  saves: ItemService<SaveContent>;
  profiles: ItemService<Profile>;
  visitors: Visitors;
}

const OverviewRequest = z.object({
  keyIsNew: z
    .boolean()
    .optional()
    .describe('You have just made your key up, and would rather have the one in the cookie.'),
});

/** A client that keeps changes for later sends this header, so that it does not store again what was deleted. */
export function refuseDeletedKeys(visitors: Visitors): MiddlewareHandler {
  return async (c, next) => {
    const stores = c.req.method === 'POST' || c.req.method === 'PUT';
    if (stores && c.req.header('if-not-deleted') && (await visitors.isDeleted(caller(c))))
      throw new ApiError('deleted', 'Everything under this key has been deleted.');
    await next();
  };
}

/** Another device may be adding things meanwhile, so this goes on until it finds nothing. False if time ran out first. */
async function erase({ matches, saves, profiles }: Services, visitor: Visitor, deadline: number): Promise<boolean> {
  while (Date.now() < deadline) {
    const hadItems = [await saves.deleteAll(visitor), await profiles.deleteAll(visitor)].includes(true);
    if ((await matches.leaveAll(visitor, deadline)) && !hadItems) return true;
  }
  return false;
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
        // A device gives up a key that is noted as deleted. So the note waits until the key is no longer needed.
        if (await erase(services, visitor, deadline)) await visitors.noteAsDeleted(visitor);
        const done = await erase(services, visitor, deadline);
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
