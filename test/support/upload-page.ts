/** A student with only a browser and an upload link. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOM_HOST } from './browser.ts';
import { linkTo } from './links.ts';

export const DEVICES = {
  phone: { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true },
  desktop: { viewport: { width: 1200, height: 780 }, colorScheme: 'dark' },
};
export const fileOf = (text, name = 'week 3.txt') => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

export function uploadPageOf({ visit, server }) {
  return {
    /** Opens a new link to `folder`, over plain HTTP as on a classroom's network. */
    async student(folder, options) {
      const { link, token } = await linkTo(server, folder);
      const self = await visit(link.replace('127.0.0.1', ROOM_HOST), options);
      await self.sees(`It goes into ${folder}`);
      return Object.assign(self, {
        token,
        name: self.page.getByLabel('Your name'),
        send: (file) => self.page.getByLabel('Choose a file…').setInputFiles(file),
        verdicts: () => self.page.getByRole('region', { name: 'Results' }).getByRole('listitem').allTextContents(),
      });
    },
    uploadsIn: (folder) => readdirSync(join(server.data, 'bucket', folder)).filter((name) => !name.startsWith('.')),
  };
}
