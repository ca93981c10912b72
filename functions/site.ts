/** How the site is served. CloudFront and the local server both take it from here. */

export const API_PATH = '/api';
/** The WebSocket's path, and also the name of its API's stage, so that CloudFront can pass the path on unchanged. */
export const LIVE_STAGE = 'live';

/** Files in this folder have a hash of their content in their names, so they can be cached for ever. */
export const ASSETS_FOLDER = 'assets';
export const ASSET_CACHING = 'public, max-age=31536000, immutable';
export const PAGE_CACHING = 'no-cache';

/** `'self'` covers the site's own WebSocket in every browser that the site is built for. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "worker-src 'self'",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export const SECURITY_HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
} as const;
