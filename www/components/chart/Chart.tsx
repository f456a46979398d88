// A figure with its title, caption and downloads.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { Frame, Hotspot, SizedFigure } from "../../engine/types.ts";
import { started } from "../../state/services.ts";
import { Download } from "../Download.tsx";
import { inMillimetres, pngFile, type Size, svgFile } from "./export.ts";
import { Picture } from "./Picture.tsx";
import { SizePopover } from "./SizePopover.tsx";
import { isWide } from "./sizes.ts";

interface Props {
  sized: SizedFigure;
  /** The start of the names of its files. */
  stem: string;
  outdated?: boolean;
  /** The label of a mark to single out. */
  selected?: string | null;
  onPick?: (mark: Hotspot) => void;
}

export function Chart({ sized, stem, outdated, selected = null, onPick }: Props) {
  const { name, title, caption } = sized.figure;
  const chart = useMemo(() => started().display.chart(sized.figure.bytes), [sized]);
  const zoom = useSignal<Frame | null>(null);
  useEffect(
    () => () => {
      chart.release();
      zoom.value = null;
    },
    [chart, zoom],
  );

  const natural = sized.size.map(inMillimetres) as Size;
  const downloads = (size: Size, prominent: boolean) =>
    Object.entries({ svg: svgFile, png: pngFile }).map(([ending, file]) => (
      <Download
        key={ending}
        name={`${stem}-${name}.${ending}`}
        outdated={outdated}
        prominent={prominent}
        content={() => file(chart, size, zoom.value)}
      >
        {ending.toUpperCase()}
      </Download>
    ));

  return (
    <figure class={isWide(sized) ? "chart wide" : "chart"} data-name={name}>
      <header>
        <h3>{title}</h3>
        {zoom.value && (
          <button
            type="button"
            class="button quiet"
            onClick={({ currentTarget }) => {
              // The button goes, and the keyboard would lose its place with it.
              currentTarget.closest("figure")?.querySelector<HTMLElement>(".picture")?.focus();
              zoom.value = null;
            }}
          >
            Reset zoom
          </button>
        )}
        {downloads(natural, false)}
        <SizePopover
          natural={natural}
          outdated={outdated}
          downloads={(size) => downloads(size, true)}
        />
      </header>
      <Picture
        chart={chart}
        title={title}
        height={sized.size[1]}
        zoom={zoom}
        selected={selected}
        onPick={onPick}
      />
      {caption && <figcaption>{caption}</figcaption>}
    </figure>
  );
}
