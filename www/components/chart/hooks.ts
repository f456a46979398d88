// Keeping a picture in step with its box, without queueing up work for the worker that draws.

import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import type { ChartHandle } from "../../engine/display.ts";
import type { Frame, View } from "../../engine/types.ts";

export function useWidth(box: RefObject<HTMLElement | null>): number {
  const width = useSignal(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      width.value = Math.floor(entry?.contentRect.width ?? 0);
    });
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, [box, width]);
  return width.value;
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

type Shown =
  { url: string; frame: Frame; failure?: never } | { failure: string; url?: never; frame?: never };

export function usePicture(chart: ChartHandle, view: View): Shown | null {
  const shown = useSignal<Shown | null>(null);
  const latestOnly = useLatestOnly();
  const { width, height, theme, zoom, selected } = view;

  useEffect(() => {
    if (width === 0) return;
    latestOnly(async () => {
      try {
        const { svg, frame } = await chart.draw({
          width,
          height,
          theme,
          zoom,
          selected,
          standalone: false,
        });
        shown.value = { url: URL.createObjectURL(svg), frame };
      } catch (error) {
        shown.value = { failure: error instanceof Error ? error.message : String(error) };
      }
    });
  }, [chart, width, height, theme, zoom, selected, latestOnly, shown]);

  const url = shown.value?.url;
  useEffect(() => () => URL.revokeObjectURL(url ?? ""), [url]);
  return shown.value;
}
