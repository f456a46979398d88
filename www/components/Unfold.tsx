import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";

interface Props {
  label: string;
  open?: boolean;
  /** Called only while open, because a list may hold tens of thousands of genes. */
  children: () => ComponentChildren;
}

export function Unfold({ label, open = false, children }: Props) {
  const isOpen = useSignal(open);
  return (
    <details
      class="unfold"
      open={isOpen.value}
      onToggle={(event) => {
        isOpen.value = event.currentTarget.open;
      }}
    >
      <summary>{label}</summary>
      {isOpen.value && children()}
    </details>
  );
}
