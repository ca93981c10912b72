/** Decides which `Host` headers the site accepts. */
import type { IncomingMessage } from 'node:http';
import { printable } from '../core/words.ts';
import { hasLoopbackHost } from './http.ts';

export interface Hosts {
  /** The site is open to the local network, whose devices may know this machine by any name. */
  isShared?: boolean;
  /** The origin at which a proxy offers the site. */
  publicUrl?: string | undefined;
}

/** Ports are not compared, since some proxies leave them out of the header. */
function hasPublicHost({ headers }: IncomingMessage, publicUrl: string): boolean {
  return headers.host?.replace(/:\d+$/, '').toLowerCase() === new URL(publicUrl).hostname;
}

/** Returns the reason to refuse a request for its host name, or null if the name is allowed. */
export function hostRefusal(request: IncomingMessage, { isShared, publicUrl }: Hosts): string | null {
  if (isShared || hasLoopbackHost(request) || (publicUrl && hasPublicHost(request, publicUrl))) return null;
  const host = printable((request.headers.host ?? '').slice(0, 100));
  const remedy = publicUrl
    ? `Its address is ${publicUrl}`
    : 'If that is its name behind a proxy, start "game-suite serve" with --public-url and its address.';
  return `This server does not answer to the name "${host}". ${remedy}`;
}

/** Returns `https` if the visitor reached the proxy that way, in which case the API marks its cookie `Secure`. */
export function protocolOf(request: IncomingMessage, { publicUrl }: Hosts): 'http' | 'https' {
  const isPublicHttps = publicUrl?.startsWith('https:') && hasPublicHost(request, publicUrl);
  return isPublicHttps || request.headers['x-forwarded-proto'] === 'https' ? 'https' : 'http';
}
