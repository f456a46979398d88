// A lesson's seed, its link and its report.

import { useSignal } from "@preact/signals";
import { Download } from "../../components/Download.tsx";
import { Icon } from "../../components/Icon.tsx";
import type { Lesson } from "../../state/lessons.ts";
import { rangeOf } from "./Control.tsx";

export function Sharing({ lesson }: { lesson: Lesson }) {
  const link = `${location.href.split(/[?#]/)[0]}#${lesson.address}`;
  const attempt = useSignal<{ link: string; isCopied: boolean } | null>(null);
  const isCopied = attempt.value?.link === link ? attempt.value.isCopied : undefined;
  const { seed } = lesson.settings.value;
  const [seeds] = lesson.specs.filter(({ name }) => name === "seed").map(rangeOf);

  async function copy() {
    try {
      await navigator.clipboard.writeText(link);
      attempt.value = { link, isCopied: true };
    } catch {
      // A frame or a plain HTTP page may not use the clipboard.
      attempt.value = { link, isCopied: false };
    }
  }

  return (
    <>
      <div class="actions">
        <label class="seed">
          Seed
          <input
            type="number"
            required
            min={seeds?.min}
            max={seeds?.max}
            value={String(seed)}
            onChange={({ currentTarget }) =>
              currentTarget.reportValidity() && lesson.resample(currentTarget.valueAsNumber)
            }
          />
        </label>
        <button type="button" class="button primary" onClick={() => lesson.resample()}>
          New sample
        </button>
        <button type="button" class="button" onClick={() => lesson.reset()}>
          Reset
        </button>
        <button type="button" class="button copy" aria-live="polite" onClick={copy}>
          {isCopied && <Icon name="check" />}
          {isCopied ? "Copied" : "Copy link"}
        </button>
        <Download
          prominent
          name={`ogive-${lesson.entry.about.id}-seed-${seed}.html`}
          content={() => lesson.report()}
        >
          Report
        </Download>
      </div>
      {isCopied === false && (
        <label class="link-to-copy">
          This page may not use the clipboard. Copy the link from here:
          <input
            readOnly
            value={link}
            ref={(input) => input?.focus()}
            onFocus={({ currentTarget }) => currentTarget.select()}
          />
        </label>
      )}
    </>
  );
}
