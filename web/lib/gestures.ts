/**
 * When the focused element is removed, as the Play again button is once pressed, this moves the focus somewhere useful.
 */
export function keepFocusIn(root: HTMLElement): void {
  let focused: Element | null = null;
  let isByKeyboard = true;
  for (const type of ['keydown', 'pointerdown']) {
    root.addEventListener(type, () => {
      isByKeyboard = type === 'keydown';
    });
  }
  root.addEventListener('focusin', ({ target }) => {
    focused = target as Element;
  });
  new MutationObserver(() => {
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    // Only keyboard users are put on a cell. After a click the focus is invisible, and a digit key would play there.
    const fallback = ['dialog[open]', isByKeyboard ? '.cell[tabindex="0"]' : 'main', 'main']
      .map((selector) => root.querySelector<HTMLElement>(selector))
      .find(Boolean);
    fallback?.focus({ preventScroll: true });
  }).observe(root, { childList: true, subtree: true });
}

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 24;

/**
 * A button such as Start is replaced by a board at once. This keeps the second tap of a double tap from making a move.
 */
export function ignoreSecondTaps(root: HTMLElement): void {
  let first: { event: MouseEvent; control: Element | null; scrollY: number } | null = null;
  function onClick(event: MouseEvent): void {
    const target = event.target as Element;
    // A click that comes from the keyboard has no `detail`.
    const isSecond =
      event.detail > 0 &&
      first?.control?.isConnected === false &&
      event.timeStamp - first.event.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(event.clientX - first.event.clientX, event.clientY - first.event.clientY) < DOUBLE_TAP_PIXELS;
    // A new board opens at the top of the page. If the page has scrolled anywhere else since the first tap, this tap is
    // deliberate.
    if (isSecond && [0, first?.scrollY].includes(scrollY) && target.closest('.stage')) {
      event.preventDefault();
      event.stopPropagation();
    } else first = { event, control: target.closest('button, a'), scrollY };
  }
  root.addEventListener('click', onClick, { capture: true });
}
