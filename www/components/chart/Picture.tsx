// The drawn figure, and what the pointer does on it: hover, click, and drag to zoom.

import { type Signal, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { ChartHandle } from "../../engine/display.ts";
import type { Frame, Hotspot } from "../../engine/types.ts";
import { symbolOf } from "../../state/genes.ts";
import { theme } from "../../state/theme.ts";
import { Banner } from "../Notices.tsx";
import { useLatestOnly, usePicture, useWidth } from "./hooks.ts";
import { contains, dragged, type Point, zoomedInto } from "./zoom.ts";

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
  const width = useWidth(box);
  const shown = usePicture(chart, {
    width,
    height,
    theme: theme.value,
    zoom: zoom.value,
    selected,
    standalone: false,
  });
  const hovered = useSignal<{ mark: Hotspot; at: Point } | null>(null);
  const rectangle = useSignal<Frame | null>(null);
  const pressed = useRef<Point | null>(null);
  const latestOnly = useLatestOnly();

  function position({ clientX, clientY }: PointerEvent): Point {
    const corner = box.current?.getBoundingClientRect();
    return { x: clientX - (corner?.left ?? 0), y: clientY - (corner?.top ?? 0) };
  }

  function hover(at: Point | null) {
    latestOnly(async () => {
      const mark = at && (await chart.hotspotAt(at.x, at.y));
      hovered.value = at && mark ? { mark, at } : null;
    });
  }

  function press(event: PointerEvent) {
    if (event.button !== 0) return;
    pressed.current = position(event);
    box.current?.setPointerCapture(event.pointerId);
  }

  function move(event: PointerEvent) {
    const [from, at] = [pressed.current, position(event)];
    const frame = shown?.frame;
    rectangle.value = from && frame && contains(frame, from) ? dragged(frame, from, at) : null;
    hover(rectangle.value ? null : at);
  }

  async function release() {
    const [at, covered] = [pressed.current, rectangle.value];
    abandon();
    if (covered && shown?.frame) {
      zoom.value = zoomedInto(covered, shown.frame, zoom.value);
    } else if (at) {
      const mark = await chart.hotspotAt(at.x, at.y);
      if (mark) onPick?.(mark);
    }
  }

  function abandon() {
    pressed.current = null;
    rectangle.value = null;
  }

  const linked = onPick && hovered.value && hovered.value.mark.link !== "none";
  return (
    <div
      ref={box}
      class={linked ? "picture linked" : "picture"}
      style={{ height: `${height}px` }}
      onPointerDown={press}
      onPointerMove={move}
      onPointerUp={release}
      onPointerCancel={abandon}
      onPointerLeave={() => hover(null)}
    >
      {shown?.url && <img src={shown.url} alt={title} draggable={false} />}
      {shown?.failure && <Banner tone="problem">{shown.failure}</Banner>}
      {rectangle.value && <div class="zoom-box" style={inPixels(rectangle.value)} />}
      {hovered.value && <Tooltip {...hovered.value} width={width} height={height} />}
    </div>
  );
}

function inPixels({ left, top, width, height }: Frame) {
  return { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` };
}

function Tooltip({
  mark,
  at,
  width,
  height,
}: {
  mark: Hotspot;
  at: Point;
  width: number;
  height: number;
}) {
  const GAP = 14;
  const side =
    at.x < width / 2 ? { left: `${at.x + GAP}px` } : { right: `${width - at.x + GAP}px` };
  const level =
    at.y < height / 2 ? { top: `${at.y + GAP}px` } : { bottom: `${height - at.y + GAP}px` };
  return (
    <>
      <div class="mark-outline" style={inPixels(mark.bounds)} />
      <div class="tooltip" role="tooltip" style={{ ...side, ...level }}>
        {mark.label && <strong>{symbolOf(mark.label) ?? mark.label}</strong>}
        {mark.facts.map(([name, value]) => (
          <div key={name}>
            <span>{name}</span> {value}
          </div>
        ))}
      </div>
    </>
  );
}
