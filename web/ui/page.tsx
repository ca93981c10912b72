import type { ComponentChildren, JSX } from 'preact';
import { useTitle } from '../lib/hooks.ts';

interface Props {
  title: string;
  children: ComponentChildren;
}

export function Page({ title, children, isWide = false }: Props & { isWide?: boolean }): JSX.Element {
  useTitle(title);
  return (
    <div class={isWide ? 'page wide' : 'page'}>
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function ProblemPage({ title, children }: Props): JSX.Element {
  return (
    <Page title={title}>
      <p>{children}</p>
      <p>
        <a class="button primary" href="#/">
          Go to the games
        </a>
      </p>
    </Page>
  );
}

export function Loading(): JSX.Element {
  return <p class="loading">Loading…</p>;
}
