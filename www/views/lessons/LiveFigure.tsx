// A figure that is drawn anew many times a second, large enough for a projector.

import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { useLatestOnly, useSize } from "../../components/chart/hooks.ts";
import type { Frame, SizedFigure } from "../../engine/types.ts";
import type { Lesson } from "../../state/lessons.ts";
import { started } from "../../state/services.ts";
import { theme } from "../../state/theme.ts";
import { controlId, type Range, rangeOf } from "./Control.tsx";

/** A larger box magnifies the figure, with its text and marks, up to a limit. */
const UNMAGNIFIED = { width: 370, height: 300 };
const MOST_MAGNIFIED = 1.6;

export function LiveFigure({ lesson, figure }: { lesson: Lesson; figure: SizedFigure["figure"] }) {
  const { name, title, caption, bytes } = figure;
  const box = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(box);
  const shown = useSignal<{ url: string; frame: Frame; scale: number } | null>(null);
  const latestOnly = useLatestOnly();

  const shade = theme.value;
  useLayoutEffect(() => {
    if (width === 0) return;
    const room = Math.min(width / UNMAGNIFIED.width, height / UNMAGNIFIED.height);
    const scale = Math.min(Math.max(room, 1), MOST_MAGNIFIED);
    const view = { width: Math.round(width / scale), height: Math.round(height / scale) };
    latestOnly(async () => {
      const chart = started().display.chart(bytes);
      const { svg, frame } = await chart
        .draw({ ...view, theme: shade, zoom: null, selected: null, standalone: false })
        .finally(chart.release);
      // The last picture stays until this one can be shown at once.
      const image = new Image();
      image.src = URL.createObjectURL(svg);
      await image.decode().catch(() => {});
      shown.value = { url: image.src, frame, scale };
    });
  }, [bytes, width, height, shade, latestOnly, shown]);

  const url = shown.value?.url;
  useEffect(() => () => URL.revokeObjectURL(url ?? ""), [url]);

  const spec = lesson.entry.options.find((spec) => spec.name === name);
  const range = spec && rangeOf(spec);
  return (
    <figure data-name={name}>
      <h3>{title}</h3>
      <div class="live-picture" ref={box}>
        {url && <img src={url} alt={title} draggable={false} decoding="sync" />}
        {range && shown.value && (
          <Dragger lesson={lesson} option={name} range={range} {...shown.value} />
        )}
      </div>
      <figcaption>{caption}</figcaption>
    </figure>
  );
}

interface DraggerProps {
  lesson: Lesson;
  option: string;
  range: Range;
  frame: Frame;
  scale: number;
}

/** Lies over a plot whose x axis is an option. It hands the keyboard to that option's slider. */
function Dragger({ lesson, option, range: { min, max, decimals }, frame, scale }: DraggerProps) {
  function moveTo({ clientX, currentTarget }: PointerEvent) {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    const share = Math.min(Math.max((clientX - left) / width, 0), 1);
    const value = Number((min + share * (max - min)).toFixed(decimals));
    if (value !== lesson.settings.value[option]) lesson.change({ [option]: value });
  }

  const pixels = Object.entries(frame).map(([side, length]) => [side, `${length * scale}px`]);
  const share = (Number(lesson.settings.value[option]) - min) / (max - min);
  return (
    <div
      class="dragger"
      aria-hidden="true"
      style={Object.fromEntries(pixels)}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        // A finger may only be starting to scroll.
        if (event.pointerType !== "touch") moveTo(event);
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) moveTo(event);
      }}
      onPointerUp={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        moveTo(event);
        document.getElementById(controlId(option))?.focus({ preventScroll: true });
      }}
    >
      <span class="handle" style={{ left: `${100 * share}%` }} />
    </div>
  );
}
