// TanStack Virtual as a Preact hook.

import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
} from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useLayoutEffect, useReducer, useState } from "preact/hooks";

interface Axis {
  count: number;
  estimateSize: (index: number) => number;
  horizontal?: boolean;
  overscan: number;
  scrollPaddingStart?: number;
  scrollPaddingEnd?: number;
}

export function useVirtual(scroller: RefObject<HTMLElement | null>, axis: Axis) {
  const [, redraw] = useReducer<number, void>((version) => version + 1, 0);
  const options = {
    ...axis,
    getScrollElement: () => scroller.current,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => redraw(),
  };
  const [virtualizer] = useState(() => new Virtualizer<HTMLElement, HTMLElement>(options));
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), [virtualizer]);
  useLayoutEffect(() => virtualizer._willUpdate());
  return virtualizer;
}
