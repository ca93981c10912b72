/** Lets any page open the dialog that saves and loads games and profiles. */
import { signal } from '@preact/signals';
import type { ListName } from './types.ts';

export interface DialogRequest {
  list: ListName;
  mode: 'save' | 'load';
  /** The match whose game or score is to be saved. */
  matchId?: string | undefined;
  /** True when the dialog was opened from that match's page. A profile that is loaded then applies to the match too. */
  isInMatch?: boolean;
}

/** Setting this opens the dialog. It is null while the dialog is closed. */
export const dialogRequest = signal<DialogRequest | null>(null);
