import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { services } from "../state/services.ts";

interface Props {
  id?: string;
  class: string;
  multiple: boolean;
  onPick: (files: File[]) => void;
  children: ComponentChildren;
}

/** Takes no file before the page is sealed. */
export function FilePicker({ multiple, onPick, ...button }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        {...button}
        disabled={!services.value}
        onClick={() => input.current?.click()}
      />
      {services.value && (
        <input
          ref={input}
          type="file"
          multiple={multiple}
          hidden
          onChange={({ currentTarget }) => {
            const files = [...(currentTarget.files ?? [])];
            // So that the same file can be picked again after it was corrected.
            currentTarget.value = "";
            if (files.length > 0) onPick(files);
          }}
        />
      )}
    </>
  );
}
