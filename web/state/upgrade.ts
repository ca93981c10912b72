/**
 * Migrates the records that older releases left in the browser. Old records are deleted after they have been converted.
 */
import type { Session } from './session.ts';
import { upgradeFormat1 } from './upgrade-1.ts';
import { upgradeFormat2 } from './upgrade-2.ts';

export async function upgrade(session: Session): Promise<void> {
  upgradeFormat2(session);
  await upgradeFormat1(session);
}
