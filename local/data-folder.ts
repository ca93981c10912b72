import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const DEFAULT_DATA = '.game-suite';
/** The site's port. The bucket takes the next one. */
export const DEFAULT_PORT = 8040;

export interface Addresses {
  site: string;
  /** Set by `--host`: the addresses at which other devices may find the site, the likeliest first. */
  network?: string[];
  /** Set by `--public-url`: the address at which a proxy offers the site. */
  publicUrl?: string;
  s3: string;
  bucket: string;
  accessKeyId: string;
  secretAccessKey: string;
}

/** The content of running.json. A server writes it so that commands such as `submit` and `backup` can find it. */
export interface Running extends Addresses {
  /** The database's address, with its secret. A server of release 1.0.0 does not write it. */
  dynamodb?: string;
}

/** The address to give to other people. */
export function addressForOthers({ publicUrl, network, site }: Addresses): string {
  return publicUrl ?? network?.[0] ?? site;
}

export type DataPaths = Record<'root' | 'bucket' | 'records' | 'scratch' | 'tables' | 'lock' | 'addresses', string>;

export function dataPaths(folder: string): DataPaths {
  const root = resolve(folder);
  return {
    root,
    bucket: join(root, 'bucket'),
    records: join(root, 'records'),
    scratch: join(root, 'scratch'),
    tables: join(root, 'tables'),
    lock: join(root, 'lock'),
    addresses: join(root, 'running.json'),
  };
}

/** Reads the addresses of the server that uses a data folder. Returns null if no server has left any. */
export function runningAt(folder: string): Running | null {
  try {
    return JSON.parse(readFileSync(dataPaths(folder).addresses, 'utf8'));
  } catch {
    return null;
  }
}
