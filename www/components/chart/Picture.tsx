// The drawn figure, with what the pointer and the keyboard show on it.

import { type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ChartHandle } from "../../engine/display.ts";
import type { Frame, Hotspot } from "../../engine/types.ts";
import { theme } from "../../state/theme.ts";
import { Banner } from "../Notices.tsx";
import { useLastSeen, useLatestOnly, usePicture, useSize } from "./hooks.ts";
import { KEYS_HELP, useKeyboard } from "./keyboard.ts";
import { type Plot, usePointer } from "./pointer.ts";
import { Tooltip } from "./Tooltip.tsx";
import { inPixels, type Point } from "./zoom.ts";

interface Props {
  chart: ChartHandle;
  title: string;
  height: number;
  zoom: Signal<Frame | null>;
  selected: string | null;
  onPick?: (mark: Hotspot) => void;
}

export function Picture({ chart, title, height, zoom, selected, onPick }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const stack = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  // A pick concerns every figure of a result, and those in sight should not wait for the others.
  const marked = useLastSeen(box, selected);
  const view = { width, height, theme: theme.value, zoom: zoom.value, selected: marked };
  const { images, frame, failure } = usePicture(chart, view);
  const hovered = useSignal<{ mark: Hotspot; at: Point } | null>(null);
  const pointedAt = useRef<Point | null>(null);
  const latestOnly = useLatestOnly();

  const plot: Plot = {
    frame,
    zoom,
    hover(at) {
      pointedAt.current = at;
      latestOnly(async () => {
        const mark = at && (await chart.hotspotAt(at.x, at.y));
        hovered.value = at && mark ? { mark, at } : null;
      });
    },
    async pick({ x, y }) {
      const mark = await chart.hotspotAt(x, y).catch(() => null);
      if (mark) onPick?.(mark);
    },
  };
  const { rectangle, handlers: pointing } = usePointer(plot);
  const { cursor, handlers: typing } = useKeyboard(plot);

  useLayoutEffect(() => {
    stack.current?.replaceChildren(...images);
    // Another mark may now be there.
    plot.hover(pointedAt.current);
  }, [images]);

  const linked = onPick && hovered.value && hovered.value.mark.link !== "none";
  return (
    <div
      ref={box}
      class={linked ? "picture linked" : "picture"}
      style={{ height: `${height}px` }}
      role="application"
      aria-roledescription="figure"
      aria-label={title}
      aria-description={KEYS_HELP}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys in KEYS_HELP
      tabIndex={0}
      {...pointing}
      {...typing}
    >
      {/* A picture that is too wide for a box that has just shrunk must not widen the page. */}
      <div ref={stack} style={{ position: "absolute", inset: "0", overflow: "clip" }} />
      {failure && <Banner tone="problem">{failure}</Banner>}
      {rectangle && <div class="zoom-box" style={inPixels(rectangle)} />}
      {cursor && <Cursor {...cursor} />}
      <div aria-live={cursor ? "polite" : "off"}>
        {hovered.value && <Tooltip {...hovered.value} width={width} height={height} />}
      </div>
    </div>
  );
}

function Cursor({ x, y }: Point) {
  const ring = inPixels({ left: x - 8, top: y - 8, width: 16, height: 16 });
  return (
    <>
      <div class="zoom-box" style={{ ...ring, borderRadius: "50%", borderWidth: "2px" }} />
      <div
        class="tooltip"
        style={{ top: "100%", marginTop: "6px", maxWidth: "100%" }}
        aria-hidden="true"
      >
        {KEYS_HELP}
      </div>
    </>
  );
}
