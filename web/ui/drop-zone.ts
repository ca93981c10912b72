import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/**
 * Accepts dropped files anywhere in the window, because a browser would otherwise leave the site to open the file.
 * Returns the element that files are being dragged over, if any.
 */
export function useDropZone(onDrop: (transfer: DataTransfer, target: Element) => void): Element | null {
  const [over, setOver] = useState<Element | null>(null);
  const latest = useRef(onDrop);
  latest.current = onDrop;
  useLayoutEffect(() => {
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      const target = event.target instanceof Element ? event.target : document.body;
      setOver(event.type === 'dragover' ? target : null);
      if (event.type === 'drop') latest.current(event.dataTransfer, target);
    }
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return over;
}
