// A mouse or fingers on a figure: hover, click or tap, drag to zoom, and pinch.

import { type Signal, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Frame } from "../../engine/types.ts";
import { contains, dragged, moved, type Point, zoomedInto } from "./zoom.ts";

/** What a gesture can do to a figure. */
export interface Plot {
  /** Undefined until the figure is drawn. */
  frame?: Frame;
  zoom: Signal<Frame | null>;
  hover(at: Point | null): void;
  pick(at: Point): void;
}

interface Pinch {
  middle: Point;
  span: number;
}

type Pointing = PointerEvent & { currentTarget: HTMLElement };

export function usePointer({ frame, zoom, hover, pick }: Plot) {
  const rectangle = useSignal<Frame | null>(null);
  const held = useRef(new Map<number, Point>()).current;
  const pressed = useRef<Point | null>(null);
  const pinchStart = useRef<(Pinch & { zoom: Frame | null }) | null>(null);

  function onPointerDown(event: Pointing) {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    held.set(event.pointerId, position(event));
    const pinch = pinchOf(held);
    pinchStart.current = pinch && { ...pinch, zoom: zoom.value };
    pressed.current = pinch ? null : position(event);
    rectangle.value = null;
  }

  function onPointerMove(event: Pointing) {
    const [from, at] = [pressed.current, position(event)];
    if (held.has(event.pointerId)) held.set(event.pointerId, at);
    const [start, pinch] = [pinchStart.current, pinchOf(held)];
    if (frame && start && pinch)
      zoom.value = moved(frame, start.zoom, start.middle, pinch.middle, pinch.span / start.span);
    rectangle.value = from && frame && contains(frame, from) ? dragged(frame, from, at) : null;
    hover(rectangle.value || pinch ? null : at);
  }

  function onPointerUp(event: Pointing) {
    const [at, covered] = [pressed.current, rectangle.value];
    letGo(event);
    if (covered && frame) {
      zoom.value = zoomedInto(covered, frame, zoom.value);
    } else if (at) {
      hover(at);
      pick(at);
    }
  }

  function letGo({ pointerId }: Pointing) {
    held.delete(pointerId);
    pressed.current = pinchStart.current = rectangle.value = null;
  }

  function onPointerCancel(event: Pointing) {
    letGo(event);
    hover(null);
  }

  // A finger leaves as it lifts, and what it tapped has yet to be read.
  const onPointerLeave = ({ pointerType }: Pointing) => pointerType === "touch" || hover(null);

  return {
    rectangle: rectangle.value,
    handlers: { onPointerDown, onPointerMove, onPointerUp, onPointerCancel, onPointerLeave },
  };
}

function position({ clientX, clientY, currentTarget }: Pointing): Point {
  const { left, top } = currentTarget.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

function pinchOf(held: Map<number, Point>): Pinch | null {
  const [a, b] = held.values();
  if (!a || !b) return null;
  const middle = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
  return { middle, span: Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1) };
}
