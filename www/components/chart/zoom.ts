// From gestures in pixels to the part of a plot that they ask for.

import type { Frame } from "../../engine/types.ts";

export interface Point {
  x: number;
  y: number;
}

const WHOLE: Frame = { left: 0, top: 0, width: 1, height: 1 };
/** A shorter drag is a click. */
const SHORTEST_DRAG = 8;
/** Of the whole plot. Far below this, positions lose their precision. */
const SMALLEST_PART = 1e-6;

export function inPixels({ left, top, width, height }: Frame) {
  return { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` };
}

export function nearestIn({ left, top, width, height }: Frame, { x, y }: Point): Point {
  return { x: clamp(x, left, left + width), y: clamp(y, top, top + height) };
}

function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function contains({ left, top, width, height }: Frame, { x, y }: Point): boolean {
  return x >= left && x <= left + width && y >= top && y <= top + height;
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
    width: Math.max(box.width * scaleX, SMALLEST_PART),
    height: Math.max(box.height * scaleY, SMALLEST_PART),
  };
}

/** Magnifies by `factor`, and brings what was at `from` to `to`. Null is the whole plot. */
export function moved(
  frame: Frame,
  zoom: Frame | null,
  from: Point,
  to: Point,
  factor = 1,
): Frame | null {
  const shown = zoom ?? WHOLE;
  const along = (axis: keyof Point, start: "left" | "top", length: "width" | "height") => {
    const share = (point: Point) => (point[axis] - frame[start]) / frame[length];
    const size = clamp(shown[length] / factor, SMALLEST_PART, 1);
    const held = shown[start] + share(from) * shown[length];
    return [clamp(held - share(to) * size, 0, 1 - size), size] as const;
  };
  const [[left, width], [top, height]] = [along("x", "left", "width"), along("y", "top", "height")];
  return width === 1 && height === 1 ? null : { left, top, width, height };
}
