import type { Match } from '../api/schemas.ts';

/** The page's first message, which it repeats as a heartbeat. A player sends their `key`; a watcher need not. */
export interface Subscribe {
  action: 'subscribe';
  match: string;
  key?: string | undefined;
}

export type Push =
  /** The same match goes to every subscriber, so its `you` is null. */
  | { type: 'match'; match: Match }
  /** No more pushes will come on this connection: `full` asks the page to poll. */
  | { type: 'refused'; reason: 'full' | 'not-found' | 'malformed' };
