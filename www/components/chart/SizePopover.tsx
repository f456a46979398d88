// Saving a figure at the size that a journal or a slide wants.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { count } from "../format.ts";
import { inDots, type Size } from "./export.ts";

/** In millimetres. Less leaves no room inside the axes, and more is past what canvases hold. */
const SHORTEST = 40;
const LONGEST = 500;

/** One without a height keeps the figure's proportions. */
const PRESETS: { label: string; width: number; height?: number }[] = [
  { label: "One column", width: 85 },
  { label: "Two columns", width: 180 },
  { label: "Slide", width: 254, height: 143 },
];

interface Props {
  /** The size at which the figure reads best. */
  natural: Size;
  outdated?: boolean;
  downloads: (size: Size) => ComponentChildren;
}

export function SizePopover({ natural, outdated, downloads }: Props) {
  const id = useId();
  const opener = useRef<HTMLButtonElement>(null);
  /** The corner of the button, while the popover is open. */
  const corner = useSignal<{ x: number; y: number } | null>(null);
  const place = ({ newState }: { newState: string }) => {
    const box = newState === "open" && opener.current?.getBoundingClientRect();
    corner.value = box ? { x: box.right, y: box.bottom } : null;
  };
  return (
    <>
      <button
        ref={opener}
        type="button"
        class="button quiet"
        popovertarget={id}
        disabled={outdated}
        title="Save at a chosen size"
      >
        Size…
      </button>
      <div
        id={id}
        popover="auto"
        class="size-popover"
        role="dialog"
        aria-label="Save at a chosen size"
        style={corner.value ? `--x: ${corner.value.x}px; --y: ${corner.value.y}px` : undefined}
        onBeforeToggle={place}
        // Escape would also close the closer look that the chart may be part of.
        onKeyDown={(event) => event.key === "Escape" && event.stopPropagation()}
      >
        {corner.value && <SizeForm natural={natural} downloads={downloads} />}
      </div>
    </>
  );
}

function SizeForm({ natural, downloads }: Omit<Props, "outdated">) {
  const texts = useSignal(natural.map((length) => String(Math.round(length))));
  const size = texts.value.map(Number) as Size;
  const isValid = size.every((length) => length >= SHORTEST && length <= LONGEST);
  // Text does not shrink with the figure, so a narrow one needs more than its share of height.
  const heightFor = (width: number) => {
    const scale = width / natural[0];
    const height = natural[1] * Math.max(scale, Math.sqrt(scale));
    return Math.round(Math.min(Math.max(height, SHORTEST), LONGEST));
  };
  return (
    <>
      <div class="actions">
        {PRESETS.map(({ label, width, height = heightFor(width) }) => (
          <button
            key={label}
            type="button"
            class="button"
            aria-pressed={size[0] === width && size[1] === height}
            onClick={() => {
              texts.value = [width, height].map(String);
            }}
          >
            {label}
          </button>
        ))}
      </div>
      <div class="lengths">
        {["Width", "Height"].map((side, index) => (
          <label key={side}>
            {side} (mm)
            <input
              type="number"
              min={SHORTEST}
              max={LONGEST}
              step="any"
              value={texts.value[index]}
              onInput={({ currentTarget }) => {
                texts.value = texts.value.with(index, currentTarget.value);
              }}
            />
          </label>
        ))}
      </div>
      <p class={isValid ? "help" : "help failure"} role="status">
        {isValid
          ? `At 300 dpi, that is ${inDots(size).map(count).join(" × ")} pixels.`
          : `Give each side ${SHORTEST} to ${LONGEST} mm.`}
      </p>
      <div class="actions">{isValid && downloads(size)}</div>
    </>
  );
}
