import { Chips } from "./Chips.tsx";
import { FilePicker } from "./FilePicker.tsx";
import type { Props } from "./OptionInput.tsx";
import { Select } from "./Select.tsx";

/** An option that takes a file of the user's, or built-in data in its place. */
export function FileOption({ id, spec, value, onChange }: Props) {
  const values = [value ?? []].flat();
  const files = values.filter((item) => item instanceof File);
  const hasBuiltIn = spec.built_in.length > 0 && files.length === 0;
  const setFiles = (next: File[]) => onChange(spec.list ? next : (next[0] ?? null));
  return (
    <>
      <div class="file-option">
        {hasBuiltIn && (
          <Select
            id={id}
            aria-describedby={`${id}-help`}
            entries={spec.built_in}
            blank={spec.default ? undefined : "Automatic"}
            value={String(values[0] ?? "")}
            onPick={(name) => onChange(name || null)}
          />
        )}
        <FilePicker
          id={hasBuiltIn ? undefined : id}
          class="button"
          multiple={spec.list}
          onPick={setFiles}
        >
          {hasBuiltIn ? "File…" : "Choose a file…"}
        </FilePicker>
      </div>
      <Chips items={files} label={({ name }) => name} onChange={setFiles} />
    </>
  );
}
