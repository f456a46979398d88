import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { messageOf } from "../state/slot.ts";
import { Icon } from "./Icon.tsx";

/** A browser may still be reading a large blob well after the click. */
const KEEP_URL_MS = 60_000;

interface Props {
  name: string;
  content: () => Promise<Blob>;
  /** The result no longer fits the settings, so it must not be saved as if it did. */
  outdated?: boolean;
  prominent?: boolean;
  children: ComponentChildren;
}

export function Download({ name, content, outdated, prominent, children }: Props) {
  const busy = useSignal(false);
  const failure = useSignal("");

  async function save() {
    if (busy.value) return;
    busy.value = true;
    failure.value = "";
    try {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(await content());
      link.download = name;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), KEEP_URL_MS);
    } catch (error) {
      failure.value = `Not saved: ${messageOf(error)}`;
    }
    busy.value = false;
  }

  return (
    <>
      <button
        type="button"
        class={prominent ? "button" : "button quiet"}
        disabled={outdated}
        // Disabling it would drop the keyboard's focus.
        aria-disabled={busy.value || undefined}
        title={outdated ? "Run the analysis again before you save its result" : `Save ${name}`}
        onClick={save}
      >
        <Icon name="drop" />
        {children}
      </button>
      {failure.value && (
        <span class="failure" role="alert">
          {failure.value}
        </span>
      )}
    </>
  );
}
