/**
 * The building blocks of a route's declaration. One declaration validates the request, gives the server and the site
 * their types, and becomes part of the OpenAPI document.
 */
import { z } from '@hono/zod-openapi';
import { create as contentDisposition } from 'content-disposition';
import type { Context } from 'hono';
import { fileNameFor } from '../../core/names.ts';
import { ErrorBody } from './schemas.ts';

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

/** Answers with a file to download. `name` is escaped, so it cannot break out of the header. */
export function fileAnswer(context: Context, { type, extension }: FileKind, name: string, text: string) {
  return context.body(text, 200, {
    'content-type': `${type}; charset=utf-8`,
    'content-disposition': contentDisposition(fileNameFor(name, extension)),
  });
}
