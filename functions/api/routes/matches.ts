import { createRoute, OpenAPIHono, z } from '@hono/zod-openapi';
import { makeProfile } from '../../../core/files/profile.ts';
import { makeSave } from '../../../core/files/save.ts';
import { positionOf } from '../../../core/rules/game.ts';
import { caller, callerIfAny } from '../auth.ts';
import type { MatchService } from '../match-service.ts';
import {
  body,
  created,
  file,
  fileAnswer,
  KEY_IS_OPTIONAL,
  NEEDS_KEY,
  NO_CONTENT,
  ok,
  PROFILE_FILE,
  SAVE_FILE,
} from '../openapi.ts';
import { ById, Cursor, Match, MatchCopy, MatchId, Name, NewMatch, pageOf } from '../schemas.ts';
import { matchView } from '../view.ts';

export function matchRoutes(service: MatchService) {
  const own = { security: NEEDS_KEY, request: { params: ById } };
  const open = { security: KEY_IS_OPTIONAL, request: { params: ById } };
  return new OpenAPIHono()
    .openapi(
      createRoute({
        method: 'post',
        path: '/matches',
        operationId: 'startMatch',
        summary: 'Start a match',
        security: NEEDS_KEY,
        request: { body: body(NewMatch) },
        responses: created(Match),
      }),
      async (c) => c.json(matchView(await service.create(caller(c), c.req.valid('json')), caller(c)), 201),
    )
    .openapi(
      createRoute({
        method: 'get',
        path: '/matches',
        operationId: 'listMatches',
        summary: 'Your matches, latest played first',
        security: NEEDS_KEY,
        request: { query: Cursor },
        responses: ok(pageOf(Match)),
      }),
      async (c) => {
        const { items, cursor } = await service.list(caller(c), c.req.valid('query').cursor);
        return c.json({ items: items.map((match) => matchView(match, caller(c))), cursor }, 200);
      },
    )
    .openapi(
      createRoute({
        method: 'get',
        path: '/matches/{id}',
        operationId: 'getMatch',
        summary: 'One of your matches, or any online match',
        ...open,
        responses: ok(Match),
      }),
      async (c) => c.json(matchView(await service.read(callerIfAny(c), c.req.valid('param').id), callerIfAny(c)), 200),
    )
    .openapi(
      createRoute({
        method: 'put',
        path: '/matches/{id}',
        operationId: 'mergeMatch',
        summary: "Merge a device's copy of a match at one screen, and add its new games to their profiles",
        security: NEEDS_KEY,
        request: { params: z.object({ id: MatchId }), body: body(MatchCopy) },
        responses: ok(Match),
      }),
      async (c) =>
        c.json(matchView(await service.merge(caller(c), c.req.valid('param').id, c.req.valid('json')), caller(c)), 200),
    )
    .openapi(
      createRoute({
        method: 'delete',
        path: '/matches/{id}',
        operationId: 'deleteMatch',
        summary: 'Delete a match; online, resign and leave it',
        ...own,
        responses: NO_CONTENT,
      }),
      async (c) => {
        await service.delete(caller(c), c.req.valid('param').id);
        return c.body(null, 204);
      },
    )
    .openapi(
      createRoute({
        method: 'post',
        path: '/matches/{id}/join',
        operationId: 'joinMatch',
        summary: 'Take the free seat of an online match',
        security: NEEDS_KEY,
        request: { params: ById, body: body(z.object({ name: Name.optional() })) },
        responses: ok(Match),
      }),
      async (c) =>
        c.json(
          matchView(await service.join(caller(c), c.req.valid('param').id, c.req.valid('json').name), caller(c)),
          200,
        ),
    )
    .openapi(
      createRoute({
        method: 'get',
        path: '/matches/{id}/game.csv',
        operationId: 'getMatchGameFile',
        summary: 'The game as a file',
        ...open,
        responses: file(SAVE_FILE),
      }),
      async (c) => {
        const { state } = await service.read(callerIfAny(c), c.req.valid('param').id);
        return fileAnswer(c, SAVE_FILE, 'game', makeSave(positionOf(state.game)));
      },
    )
    .openapi(
      createRoute({
        method: 'get',
        path: '/matches/{id}/profile.txt',
        operationId: 'getMatchProfileFile',
        summary: 'The profile as a file',
        ...open,
        responses: file(PROFILE_FILE),
      }),
      async (c) => {
        const { state } = await service.read(callerIfAny(c), c.req.valid('param').id);
        return fileAnswer(c, PROFILE_FILE, 'profile', makeProfile(state.profile));
      },
    );
}
