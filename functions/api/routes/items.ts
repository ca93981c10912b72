/** Saves and stored profiles, which have most of their routes in common. */
import { createRoute, OpenAPIHono, z } from '@hono/zod-openapi';
import { makeProfile } from '../../../core/files/profile.ts';
import { makeSave } from '../../../core/files/save.ts';
import { openingOf } from '../../../core/match/opening.ts';
import { mergeWatermarks } from '../../../core/match/tally.ts';
import { addGames, oneGame, type Profile, withName } from '../../../core/profile.ts';
import { positionOf } from '../../../core/rules/game.ts';
import { RULES } from '../../../core/rules/position.ts';
import { idFor, type Visitor } from '../../store/ids.ts';
import type { NamedItem } from '../../store/named-items.ts';
import { caller } from '../auth.ts';
import { ApiError } from '../errors.ts';
import type { ItemService } from '../item-service.ts';
import { body, created, file, fileAnswer, NEEDS_KEY, NO_CONTENT, ok, PROFILE_FILE, SAVE_FILE } from '../openapi.ts';
import {
  ById,
  Cursor,
  GameReport,
  KeptAs,
  Name,
  NewProfile,
  NewSave,
  pageOf,
  profileOf,
  Save,
  type SaveContent,
  Seat,
  ShortId,
  StoredProfile,
} from '../schemas.ts';
import { profileView, saveView } from '../view.ts';

/**
 * A profile remembers the latest sequence number of this many devices, in order to recognise a game that is sent again.
 */
const MAX_DEVICES = 50;
/**
 * A profile also remembers this many request ids, since two tabs of one device may number the same game differently.
 */
const MAX_REQUESTS = 20;

const Rename = z.object({ name: Name });
const IfRevision = z.object({ revision: ShortId.optional().describe('Delete it only if it is still this revision.') });

function saveContent({ game: source, computer = null, side = null }: z.infer<typeof NewSave>): SaveContent {
  const { game } = openingOf(source);
  for (const each of [computer?.side, side]) {
    if (each && !RULES[game.start.kind].sides.includes(each))
      throw new ApiError('invalid', `${each} is not a side in this game.`);
  }
  return { game, computer, side };
}

/**
 * Adds a reported game to a profile, unless the profile has the game already. The new totals and the note of the game
 * are in one item, so they are written together or not at all.
 */
function withGame(visitor: Visitor, old: NamedItem<Profile>, finished: GameReport): NamedItem<Profile> {
  const { device, sequence, winner, computer, requestId } = finished;
  const { devices = [], requests = [] } = old.added ?? {};
  const request = idFor(visitor, requestId);
  if (requests.includes(request) || devices.some((each) => each.id === device && each.sequence >= sequence)) return old;
  return {
    ...old,
    content: addGames(old.content, oneGame(winner), computer),
    added: {
      devices: [...devices.filter(({ id }) => id !== device), { id: device, sequence }].slice(-MAX_DEVICES),
      requests: [...requests, request].slice(-MAX_REQUESTS),
    },
  };
}

/** Declares the routes that saves and profiles both have. */
function commonRoutes<Noun extends string, Input extends z.ZodType, Shape extends z.ZodRawShape>(
  noun: Noun,
  input: Input,
  view: z.ZodObject<Shape>,
  fileKind: typeof SAVE_FILE | typeof PROFILE_FILE,
) {
  const security = NEEDS_KEY;
  const one = `/${noun}s/{id}` as const;
  const title = noun === 'save' ? 'Save' : 'Profile';
  const byId = { params: ById };
  return {
    list: {
      method: 'get',
      path: `/${noun}s`,
      operationId: `list${title}s`,
      summary: `Your ${noun}s, by name`,
      security,
      request: { query: Cursor },
      responses: ok(pageOf(view)),
    },
    put: {
      method: 'post',
      path: `/${noun}s`,
      operationId: `store${title}`,
      summary: `Store a ${noun}`,
      security,
      request: { body: body(input) },
      responses: created(view.extend({ keptAs: KeptAs })),
    },
    get: {
      method: 'get',
      path: one,
      operationId: `get${title}`,
      summary: `A ${noun}; its id is its name in base64url`,
      security,
      request: byId,
      responses: ok(view),
    },
    file: {
      method: 'get',
      path: `${one}/file`,
      operationId: `get${title}File`,
      summary: `A ${noun} as a file`,
      security,
      request: byId,
      responses: file(fileKind),
    },
    rename: {
      method: 'post',
      path: `${one}/rename`,
      operationId: `rename${title}`,
      summary: `Rename a ${noun}`,
      security,
      request: { ...byId, body: body(Rename) },
      responses: ok(view),
    },
    delete: {
      method: 'delete',
      path: one,
      operationId: `delete${title}`,
      summary: `Delete a ${noun}`,
      security,
      request: { ...byId, query: IfRevision },
      responses: NO_CONTENT,
    },
  } as const;
}

export function saveRoutes(saves: ItemService<SaveContent>) {
  const routes = commonRoutes('save', NewSave, Save, SAVE_FILE);
  return new OpenAPIHono()
    .openapi(routes.list, async (c) => {
      const { items, cursor } = await saves.page(caller(c), c.req.valid('query').cursor);
      return c.json({ items: items.map(saveView), cursor }, 200);
    })
    .openapi(routes.put, async (c) => {
      const request = c.req.valid('json');
      const content = saveContent(request);
      const { item, keptAs } = await saves.put(caller(c), request, () => ({ content }));
      return c.json({ ...saveView(item), keptAs }, 201);
    })
    .openapi(routes.get, async (c) => c.json(saveView(await saves.get(caller(c), c.req.valid('param').id)), 200))
    .openapi(routes.file, async (c) => {
      const { name, content } = await saves.get(caller(c), c.req.valid('param').id);
      return fileAnswer(c, SAVE_FILE, name, makeSave(positionOf(content.game)));
    })
    .openapi(routes.rename, async (c) =>
      c.json(saveView(await saves.rename(caller(c), c.req.valid('param').id, c.req.valid('json').name)), 200),
    )
    .openapi(routes.delete, async (c) => {
      await saves.delete(caller(c), c.req.valid('param').id, c.req.valid('query').revision);
      return c.body(null, 204);
    });
}

export function profileRoutes(profiles: ItemService<Profile>) {
  const routes = commonRoutes('profile', NewProfile, StoredProfile, PROFILE_FILE);
  const change = { method: 'post', security: NEEDS_KEY, responses: ok(StoredProfile) } as const;
  return new OpenAPIHono()
    .openapi(routes.list, async (c) => {
      const { items, cursor } = await profiles.page(caller(c), c.req.valid('query').cursor);
      return c.json({ items: items.map(profileView), cursor }, 200);
    })
    .openapi(routes.put, async (c) => {
      const request = c.req.valid('json');
      const content = profileOf(request.profile);
      const { item, keptAs } = await profiles.put(caller(c), request, (old) => ({
        content,
        counted: mergeWatermarks(old?.counted, request.counted),
      }));
      return c.json({ ...profileView(item), keptAs }, 201);
    })
    .openapi(routes.get, async (c) => c.json(profileView(await profiles.get(caller(c), c.req.valid('param').id)), 200))
    .openapi(routes.file, async (c) => {
      const { name, content } = await profiles.get(caller(c), c.req.valid('param').id);
      return fileAnswer(c, PROFILE_FILE, name, makeProfile(content));
    })
    .openapi(routes.rename, async (c) =>
      c.json(profileView(await profiles.rename(caller(c), c.req.valid('param').id, c.req.valid('json').name)), 200),
    )
    .openapi(routes.delete, async (c) => {
      await profiles.delete(caller(c), c.req.valid('param').id, c.req.valid('query').revision);
      return c.body(null, 204);
    })
    .openapi(
      createRoute({
        ...change,
        path: '/profiles/{id}/games',
        operationId: 'addGameToProfile',
        summary: 'Add a finished game to a profile, once',
        request: { params: ById, body: body(GameReport) },
      }),
      async (c) => {
        const visitor = caller(c);
        const item = await profiles.update(visitor, c.req.valid('param').id, (old) =>
          withGame(visitor, old, c.req.valid('json')),
        );
        return c.json(profileView(item), 200);
      },
    )
    .openapi(
      createRoute({
        ...change,
        path: '/profiles/{id}/name',
        operationId: 'nameProfilePlayer',
        summary: "Name one of a profile's players",
        request: { params: ById, body: body(z.object({ seat: Seat, name: Name })) },
      }),
      async (c) => {
        const { seat, name } = c.req.valid('json');
        const item = await profiles.update(caller(c), c.req.valid('param').id, (old) => ({
          ...old,
          content: withName(old.content, seat, name),
        }));
        return c.json(profileView(item), 200);
      },
    );
}
