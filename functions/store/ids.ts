import { createHash } from 'node:crypto';
import { ID_LENGTH, randomId } from '../../core/ids.ts';

/** A visitor's key: 128 bits take at least 22 characters. */
export const KEY_PATTERN = /^[\w.~+/=-]{22,256}$/;

/** The hash of a key. The key itself is never stored. */
export type Visitor = string;

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}

export function visitorPartition(visitor: Visitor): string {
  return `visitor#${visitor}`;
}

export function visitorOf(key: string): Visitor {
  return sha256(key);
}

/**
 * Derives an id from a client's `requestId`, so that a retry gets the same id. The visitor is part of the hash, so
 * nobody else can guess the id. With no `requestId`, the id is random.
 */
export function idFor(visitor: Visitor, requestId: string | undefined): string {
  return requestId === undefined ? randomId() : sha256(`${visitor} ${requestId}`).slice(0, ID_LENGTH);
}
