// One stop of the Tab key for all rows or all headings, and the arrow keys between them.

import { useSignal } from "@preact/signals";
import type { Virtualizer } from "@tanstack/virtual-core";
import { useRef } from "preact/hooks";

/** Gives the properties for the button of each item. */
export function useRoving(items: Virtualizer<HTMLElement, HTMLElement>) {
  const { count, horizontal } = items.options;
  const current = useSignal(0);
  /** The item that the keyboard moved to may not be in the page until it has been scrolled to. */
  const wantsFocus = useRef(false);
  const { startIndex = 0, endIndex = 0 } = items.calculateRange() ?? {};
  const isInPage = items.getVirtualItems().some(({ index }) => index === current.value);
  const stop = isInPage ? current.value : startIndex;

  function move(event: KeyboardEvent) {
    const screenful = Math.max(endIndex - startIndex - 1, 1);
    const steps: Record<string, number> = {
      [horizontal ? "ArrowLeft" : "ArrowUp"]: -1,
      [horizontal ? "ArrowRight" : "ArrowDown"]: 1,
      PageUp: -screenful,
      PageDown: screenful,
      Home: -count,
      End: count,
    };
    const step = steps[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const to = Math.min(Math.max(current.value + step, 0), count - 1);
    wantsFocus.current = to !== current.value;
    current.value = to;
    items.scrollToIndex(to);
  }

  return (index: number) => ({
    tabIndex: index === stop ? 0 : -1,
    onKeyDown: move,
    onFocus() {
      current.value = index;
    },
    ref(button: HTMLElement | null) {
      if (!button || !wantsFocus.current || index !== current.value) return;
      wantsFocus.current = false;
      button.focus({ preventScroll: true });
    },
  });
}
