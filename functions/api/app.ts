import { OpenAPIHono } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { MAX_BODY_BYTES } from '../../core/limits.ts';
import type { Profile } from '../../core/profile.ts';
import type { Log } from '../aws/runtime.ts';
import type { BucketClient } from '../aws/s3.ts';
import type { Table } from '../aws/table.ts';
import { LinkService } from '../links/service.ts';
import type { Pusher } from '../live/pusher.ts';
import { API_PATH } from '../site.ts';
import { Matches } from '../store/matches.ts';
import { NamedItems } from '../store/named-items.ts';
import { Visitors } from '../store/visitors.ts';
import { refuseDeletedKeys } from './auth.ts';
import { ApiError, toApiError } from './errors.ts';
import { ItemService } from './item-service.ts';
import { MatchService } from './match-service.ts';
import { actionRoutes } from './routes/actions.ts';
import { healthRoutes } from './routes/health.ts';
import { profileRoutes, saveRoutes } from './routes/items.ts';
import { linkRoutes } from './routes/links.ts';
import { matchRoutes } from './routes/matches.ts';
import { type Services, visitorRoutes } from './routes/visitor.ts';
import type { SaveContent } from './schemas.ts';

export interface ApiParts {
  table: Table;
  pusher: Pusher;
  matchIdleDays: number;
  log: Log;
  /** The judge's bucket, which upload links write to. */
  bucket: BucketClient;
  /**
   * Lets the host explain a failure that it understands better than the SDK does, such as a full disk. It returns the
   * message for the client, or null for any other error.
   */
  explainOutage?: (error: unknown) => string | null;
}

const smallBodies = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError() {
    throw new ApiError('too-large', `A request can be at most ${MAX_BODY_BYTES / 1024} KiB.`);
  },
});

/** Reads every body as JSON, whatever its content type says, and an empty body as `{}`. */
const jsonBodies: MiddlewareHandler = async ({ req }, next) => {
  if (req.method === 'POST' || req.method === 'PUT') {
    const headers = new Headers(req.raw.headers);
    headers.set('content-type', 'application/json');
    req.raw = new Request(req.url, { method: req.method, headers, body: (await req.raw.text()) || '{}' });
  }
  await next();
};

const privateAnswers: MiddlewareHandler = (context, next) => {
  context.header('cache-control', 'no-store');
  context.header('x-content-type-options', 'nosniff');
  return next();
};

/** The routes are chained, and their return types inferred, so that the site's client knows each route's types. */
function routesFor(services: Services) {
  return new OpenAPIHono()
    .route('/', matchRoutes(services.matches))
    .route('/', actionRoutes(services.matches))
    .route('/', saveRoutes(services.saves))
    .route('/', profileRoutes(services.profiles))
    .route('/', visitorRoutes(services));
}

export type Routes = ReturnType<typeof routesFor>;

export function createApi({ table, pusher, matchIdleDays, log, bucket, explainOutage }: ApiParts): OpenAPIHono {
  const app = new OpenAPIHono({
    defaultHook(result) {
      const [issue] = result.success ? [] : result.error.issues;
      if (!issue) return;
      throw new ApiError(
        'invalid',
        issue.code === 'custom' ? issue.message : `${issue.path.join('.') || 'The body'}: ${issue.message}`,
      );
    },
  });

  const saves = new ItemService(new NamedItems<SaveContent>(table, 'save'));
  const profiles = new ItemService(new NamedItems<Profile>(table, 'profile'));
  const matches = new MatchService(new Matches(table, matchIdleDays), profiles, pusher);
  const visitors = new Visitors(table);
  app.use(privateAnswers);
  // These routes come before the middleware for visitors' requests, because an upload is large, is not JSON and has no
  // key.
  app.route(API_PATH, linkRoutes(new LinkService(bucket, table)));
  app.route(API_PATH, healthRoutes({ table, bucket, log }));
  app.use(smallBodies, jsonBodies, refuseDeletedKeys(visitors));
  app.route(API_PATH, routesFor({ matches, saves, profiles, visitors }));

  app.openAPIRegistry.registerComponent('securitySchemes', 'key', { type: 'http', scheme: 'bearer' });
  app.doc31(`${API_PATH}/openapi.json`, { openapi: '3.1.0', info: { title: 'Game Suite', version: '1' } });

  app.notFound(() => {
    throw new ApiError('not-found', 'There is no such route.');
  });
  app.onError((error, context) => {
    const outage = explainOutage?.(error);
    const { code, message, status } = outage ? new ApiError('unavailable', outage) : toApiError(error);
    if (status >= 500)
      log.error('A request failed', { method: context.req.method, route: context.req.routePath, error });
    return context.json({ code, message }, status);
  });
  return app;
}
