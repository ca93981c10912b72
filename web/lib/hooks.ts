import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = title ? `${title} · Game Suite` : 'Game Suite';
  }, [title]);
}

/** Listens for keys pressed without Ctrl, Alt or Meta, anywhere on the page except in a text field or a dialog. */
export function useKeys(onKey: (event: KeyboardEvent) => void): void {
  const latest = useRef(onKey);
  latest.current = onKey;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).closest?.('input[type=text], textarea, select, dialog');
      if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) latest.current(event);
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
