/** What the routes share. A route is declared once, for validation, for the types at both ends and for OpenAPI. */
import { z } from '@hono/zod-openapi';
import { create as contentDisposition } from 'content-disposition';
import type { Context } from 'hono';
import { fileNameFor } from '../../../core/names.ts';
import { KEY_PATTERN, type Visitor, visitorOf } from '../../store/ids.ts';
import { ApiError } from '../errors.ts';
import { ErrorBody } from '../schemas.ts';

type Json<Schema> = { 'application/json': { schema: Schema } };
type Answer<Schema> = { description: string; content: Json<Schema> };

export const NEEDS_KEY = [{ key: [] }];
/** For a route that uses a visitor's key if there is one. */
export const KEY_IS_OPTIONAL: Record<string, string[]>[] = [{ key: [] }, {}];

export function body<Schema extends z.ZodType>(schema: Schema): { required: true; content: Json<Schema> } {
  return { required: true, content: { 'application/json': { schema } } };
}

function answer<Schema extends z.ZodType>(schema: Schema, description = 'Done'): Answer<Schema> {
  return { description, content: { 'application/json': { schema } } };
}

const REFUSED = { default: answer(ErrorBody, 'Refused or failed') };

export function ok<Schema extends z.ZodType>(schema: Schema): { 200: Answer<Schema> } & typeof REFUSED {
  return { 200: answer(schema), ...REFUSED };
}

export function created<Schema extends z.ZodType>(schema: Schema): { 201: Answer<Schema> } & typeof REFUSED {
  return { 201: answer(schema), ...REFUSED };
}

export const NO_CONTENT = { 204: { description: 'Done' }, ...REFUSED };

export const SAVE_FILE = { type: 'text/csv', extension: '.csv' } as const;
export const PROFILE_FILE = { type: 'text/plain', extension: '.txt' } as const;
type FileKind = typeof SAVE_FILE | typeof PROFILE_FILE;

export function file({ type }: FileKind): { 200: { description: string } } & typeof REFUSED {
  const download = { description: 'Done', content: { [type]: { schema: z.string() } } };
  return { 200: download, ...REFUSED };
}

/** A download. Whatever is in `name` stays inside the header's value. */
export function fileAnswer(context: Context, { type, extension }: FileKind, name: string, text: string) {
  return context.body(text, 200, {
    'content-type': `${type}; charset=utf-8`,
    'content-disposition': contentDisposition(fileNameFor(name, extension)),
  });
}

function keyIfAny({ req }: Context): string | null {
  const given = /^Bearer +(.*)$/i.exec(req.header('authorization') ?? '')?.[1] ?? '';
  return KEY_PATTERN.test(given) ? given : null;
}

/** Refuses a caller without a key. */
export function callersKey(context: Context): string {
  const key = keyIfAny(context);
  if (key) return key;
  throw new ApiError(
    'unauthorized',
    'Send "Authorization: Bearer KEY", where KEY is a random secret of 22 to 256 characters.',
  );
}

/** Refuses a caller without a key. */
export function caller(context: Context): Visitor {
  return visitorOf(callersKey(context));
}

export function callerIfAny(context: Context): Visitor | null {
  const key = keyIfAny(context);
  return key && visitorOf(key);
}
