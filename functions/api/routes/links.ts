/** The routes for the holder of an upload link. The link's token goes in the Authorization header, never in a URL. */
import { createRoute, OpenAPIHono, z } from '@hono/zod-openapi';
import { ID_LENGTH, ID_PATTERN } from '../../../core/ids.ts';
import type { LinkService } from '../../links/service.ts';
import { bearerToken } from '../auth.ts';
import { ApiError } from '../errors.ts';
import { ok } from '../openapi.ts';

/** API Gateway passes on other types as text, which would change the bytes of a file that is not UTF-8. */
const BYTES = 'application/octet-stream';
const FOR_LINKS = { tags: ['Upload links'], security: [{ link: [] }] };

const LinkDetails = z.object({ folder: z.string(), expires: z.string() });
const Receipt = z.object({
  id: z.string().describe('With the link, this reads the results.'),
  key: z.string().describe('Where the file is in the bucket.'),
});
const Progress = z.discriminatedUnion('state', [
  z.object({ state: z.literal('waiting') }),
  z.object({
    state: z.literal('judged'),
    results: z.string().describe('The text of results.txt.'),
    summary: z
      .string()
      .nullable()
      .describe(
        "The tally, and how the file was read. Null for a file in the exercise's plain layout, with nothing skipped.",
      ),
  }),
  z.object({ state: z.literal('refused'), results: z.string().describe('A line for each problem.') }),
]);

export function linkRoutes(links: LinkService) {
  const routes = new OpenAPIHono();
  const description = 'What follows the last slash of an upload link.';
  routes.openAPIRegistry.registerComponent('securitySchemes', 'link', { type: 'http', scheme: 'bearer', description });
  return routes
    .openapi(
      createRoute({
        ...FOR_LINKS,
        method: 'get',
        path: '/link',
        operationId: 'getLink',
        summary: "An upload link's folder and expiry",
        responses: ok(LinkDetails),
      }),
      async (c) => c.json(await links.details(bearerToken(c)), 200),
    )
    .openapi(
      createRoute({
        ...FOR_LINKS,
        method: 'put',
        path: '/uploads/{requestId}',
        operationId: 'uploadByLink',
        summary: 'Upload a board file by link; a repeat adds no second file',
        request: {
          params: z.object({
            requestId: z.string().regex(ID_PATTERN, `must be ${ID_LENGTH} random letters and digits`),
          }),
          query: z.object({
            name: z.string().describe("The student's name."),
            file: z.string().default('').describe("The file's name."),
          }),
          body: { required: true, content: { [BYTES]: { schema: { type: 'string', format: 'binary' } } } },
        },
        responses: ok(Receipt),
      }),
      async (c) => {
        if (c.req.header('content-type') !== BYTES) throw new ApiError('invalid', `Send the file as ${BYTES}.`);
        const content = new Uint8Array(await c.req.arrayBuffer());
        const upload = { ...c.req.valid('param'), ...c.req.valid('query'), content };
        return c.json(await links.upload(bearerToken(c), upload), 200);
      },
    )
    .openapi(
      createRoute({
        ...FOR_LINKS,
        method: 'get',
        path: '/results/{id}',
        operationId: 'getUploadResults',
        summary: 'The results of your upload; repeat while it is `waiting`',
        request: { params: z.object({ id: z.string() }) },
        responses: ok(Progress),
      }),
      async (c) => c.json(await links.progress(bearerToken(c), c.req.valid('param').id), 200),
    );
}
