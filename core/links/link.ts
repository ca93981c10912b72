/** An upload link: the site's address with a token in its fragment, where no server or proxy sees it. */
import { MAX_UPLOAD_BYTES } from '../limits.ts';

export const DEFAULT_LINK_DAYS = 30;

export const UPLOAD_TOO_LARGE = `A file that is uploaded by link can have at most ${MAX_UPLOAD_BYTES / 2 ** 20} MiB.`;

export interface UploadLink {
  /** The site's origin. */
  site: string;
  token: string;
}

export function makeLink({ site, token }: UploadLink): string {
  return `${site}/#/upload/${token}`;
}

/** Returns null for text that is not an upload link. */
export function parseLink(text: string): UploadLink | null {
  const url = URL.canParse(text) ? new URL(text) : null;
  const token = /^#\/upload\/([\w.-]+)$/.exec(url?.hash ?? '')?.[1];
  return url?.protocol.startsWith('http') && token ? { site: url.origin, token } : null;
}
