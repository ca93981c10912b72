/** Caches every file of the site on the device. Requests to the API and the WebSocket always go to the network. */
import { type PrecacheEntry, precacheAndRoute } from 'workbox-precaching';

/** The build fills this in. */
declare const SITE_FILES: PrecacheEntry[];

/** TypeScript cannot have a worker's types and a page's in one project, so these are the few that are used here. */
declare const self: {
  clients: { matchAll(options: object): Promise<unknown[]>; claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: { waitUntil(work: Promise<unknown>): void }) => void): void;
};

precacheAndRoute(SITE_FILES);

self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

/** A new release waits until a page asks for it, and until no other tab still needs the old one's files. */
async function takeOverIfAlone(): Promise<void> {
  const tabs = await self.clients.matchAll({ includeUncontrolled: true });
  if (tabs.length <= 1) await self.skipWaiting();
}
self.addEventListener('message', (event) => event.waitUntil(takeOverIfAlone()));
