// The keyboard on a figure: a cursor that does what the mouse does.

import { useSignal } from "@preact/signals";
import type { Plot } from "./pointer.ts";
import { moved, nearestIn, type Point } from "./zoom.ts";

export const KEYS_HELP = "Arrows move, Shift faster. Enter opens. + and − zoom, 0 resets.";

/** In pixels. Short enough that no mark lies out of reach between two steps. */
const STEP = 6;
const LONG_STEP = 36;

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const MAGNIFICATIONS: Record<string, number> = { "+": 2, "=": 2, "-": 0.5, "0": 0 };

export function useKeyboard({ frame, zoom, hover, pick }: Plot) {
  /** The cursor shows only while the keyboard is in use. */
  const isInUse = useSignal(false);
  const left = useSignal<Point | null>(null);
  const middle = frame && { x: frame.left + frame.width / 2, y: frame.top + frame.height / 2 };
  const cursor = frame && middle && nearestIn(frame, left.value ?? middle);

  function onKeyDown(event: KeyboardEvent) {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (!frame || !cursor || ctrlKey || metaKey || altKey) return;
    const [arrow, factor] = [ARROWS[key], MAGNIFICATIONS[key]];
    if (arrow) {
      const step = shiftKey ? LONG_STEP : STEP;
      const wanted = { x: cursor.x + step * arrow[0], y: cursor.y + step * arrow[1] };
      const reached = nearestIn(frame, wanted);
      // At the edge of a zoomed plot, the plot moves instead.
      if (reached.x !== wanted.x || reached.y !== wanted.y)
        zoom.value = moved(frame, zoom.value, wanted, reached);
      left.value = reached;
      hover(reached);
    } else if (factor !== undefined) {
      zoom.value = moved(frame, zoom.value, cursor, cursor, factor);
      hover(cursor);
    } else if (key === "Enter") {
      pick(cursor);
    } else {
      return;
    }
    isInUse.value = true;
    event.preventDefault();
  }

  function onFocus({ currentTarget }: { currentTarget: HTMLElement }) {
    isInUse.value = currentTarget.matches(":focus-visible");
    if (isInUse.value && cursor) hover(cursor);
  }

  function onBlur() {
    isInUse.value = false;
    hover(null);
  }

  return { cursor: isInUse.value ? cursor : undefined, handlers: { onKeyDown, onFocus, onBlur } };
}
