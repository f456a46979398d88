// Keeping a picture in step with its box, without queueing up work for the worker that draws.

import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ChartHandle } from "../../engine/display.ts";
import type { Frame, View } from "../../engine/types.ts";
import { messageOf } from "../../state/slot.ts";
import type { Layer } from "../../worker/layers.ts";
import { decoded } from "./image.ts";
import { inPixels } from "./zoom.ts";

/** In whole pixels. Zero until the box has been laid out. */
export function useSize(box: RefObject<HTMLElement | null>): { width: number; height: number } {
  const size = useSignal({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      size.value = { width: Math.floor(width), height: Math.floor(height) };
    });
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, [box, size]);
  return size.value;
}

const CATCH_UP_MS = 1000;

/** `value` at once while the box is in sight. Otherwise it follows later, in time for printing. */
export function useLastSeen<T>(box: RefObject<HTMLElement | null>, value: T): T {
  const isInSight = useSignal(true);
  const seen = useRef(value);
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      isInSight.value = entries.at(-1)?.isIntersecting ?? true;
    });
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, [box, isInSight]);
  useEffect(() => {
    if (value === seen.current) return;
    const timer = setTimeout(() => {
      seen.current = value;
      redraw({});
    }, CATCH_UP_MS);
    return () => clearTimeout(timer);
  }, [value]);
  if (value !== seen.current && isInSight.value) seen.current = value;
  return seen.current;
}

/** Runs one task at a time, and of those that arrive meanwhile only the last. */
export function useLatestOnly(): (task: () => Promise<void>) => void {
  return useMemo(() => {
    let next: (() => Promise<void>) | undefined;
    let busy = false;
    return async (task) => {
      next = task;
      if (busy) return;
      busy = true;
      while (next) {
        const current = next;
        next = undefined;
        await current().catch(() => {});
      }
      busy = false;
    };
  }, []);
}

interface Shown {
  images: HTMLImageElement[];
  frame?: Frame;
  failure?: string;
}

/** The last picture stays until all layers of the next can be shown at once. */
export function usePicture(chart: ChartHandle, view: Omit<View, "standalone">): Shown {
  const shown = useSignal<Shown>({ images: [] });
  const latestOnly = useLatestOnly();
  const { width, height, theme, zoom, selected } = view;

  useEffect(() => {
    if (width === 0) return;
    const wanted = { width, height, theme, zoom, selected, standalone: false };
    latestOnly(async () => {
      try {
        const { layers, frame } = await chart.drawInLayers(wanted);
        const images = await Promise.all(layers.map((layer) => placed(layer, wanted)));
        shown.value = { images, frame };
      } catch (error) {
        shown.value = { images: [], failure: messageOf(error) };
      }
    });
  }, [chart, width, height, theme, zoom, selected, latestOnly, shown]);

  return shown.value;
}

async function placed({ image: file, place }: Layer, { width, height }: View) {
  const image = await decoded(file);
  Object.assign(image, { alt: "", draggable: false });
  const frame = {
    left: place.left * width,
    top: place.top * height,
    width: place.width * width,
    height: place.height * height,
  };
  Object.assign(image.style, inPixels(frame));
  return image;
}
