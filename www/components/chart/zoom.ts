// From a dragged rectangle to the part of a plot that it covers.

import type { Frame } from "../../engine/types.ts";

export interface Point {
  x: number;
  y: number;
}

const WHOLE: Frame = { left: 0, top: 0, width: 1, height: 1 };
/** A shorter drag is a click. */
const SHORTEST_DRAG = 8;

export function contains(frame: Frame, { x, y }: Point): boolean {
  return (
    x >= frame.left &&
    x <= frame.left + frame.width &&
    y >= frame.top &&
    y <= frame.top + frame.height
  );
}

/** The rectangle inside `frame`. A flat drag takes the full height, and an upright one the width. */
export function dragged(frame: Frame, from: Point, to: Point): Frame | null {
  const span = (a: number, b: number, start: number, length: number): [number, number] | null => {
    const low = Math.max(Math.min(a, b), start);
    const size = Math.min(Math.max(a, b), start + length) - low;
    return size < SHORTEST_DRAG ? null : [low, size];
  };
  const across = span(from.x, to.x, frame.left, frame.width);
  const down = span(from.y, to.y, frame.top, frame.height);
  if (!across && !down) return null;
  const [left, width] = across ?? [frame.left, frame.width];
  const [top, height] = down ?? [frame.top, frame.height];
  return { left, top, width, height };
}

/** `box` and `frame` are in pixels; `zoom` and the result are fractions of the whole plot. */
export function zoomedInto(box: Frame, frame: Frame, zoom: Frame | null): Frame {
  const shown = zoom ?? WHOLE;
  const [scaleX, scaleY] = [shown.width / frame.width, shown.height / frame.height];
  return {
    left: shown.left + (box.left - frame.left) * scaleX,
    top: shown.top + (box.top - frame.top) * scaleY,
    width: box.width * scaleX,
    height: box.height * scaleY,
  };
}
