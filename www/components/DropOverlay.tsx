import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { acceptFiles } from "../state/opening.ts";
import { services } from "../state/services.ts";
import { Icon } from "./Icon.tsx";

/** Takes files that are dropped anywhere. Left to itself, a browser would open them in place of the page. */
export function DropOverlay() {
  // Each element that the pointer crosses sends its own enter and leave.
  const depth = useSignal(0);

  useEffect(() => {
    const listening = new AbortController();
    const on = (
      type: "dragenter" | "dragleave" | "dragover" | "drop",
      act: (files: File[]) => void,
    ) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          if (services.value) act([...event.dataTransfer.files]);
        },
        { signal: listening.signal },
      );
    on("dragenter", () => depth.value++);
    on("dragleave", () => depth.value--);
    on("dragover", () => {});
    on("drop", (files) => {
      depth.value = 0;
      acceptFiles(files);
    });
    return () => listening.abort();
  }, [depth]);

  if (depth.value <= 0) return null;
  return (
    <div class="drop-overlay">
      <Icon name="drop" />
      Drop the files. They stay on this computer.
    </div>
  );
}
