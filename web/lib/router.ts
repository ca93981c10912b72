/** Routes are in the address's fragment, `#/page/id?query`, which no server sees or has to know. */
import { signal } from '@preact/signals';

export interface Route {
  page: string;
  id: string;
  query: URLSearchParams;
}

function read(): Route {
  const [path = '', search] = location.hash.replace(/^#\/?/, '').split('?');
  const [page = '', id = ''] = path.split('/');
  return { page, id, query: new URLSearchParams(search) };
}

export const route = signal(read());

function update(): void {
  route.value = read();
}
addEventListener('hashchange', update);

/** With `replace`, Back skips the page that is being left. */
export function go(hash: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', hash);
  update();
}

export function linkTo(hash: string): string {
  return location.origin + location.pathname + hash;
}
