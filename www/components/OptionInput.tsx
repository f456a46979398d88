// The control that suits one option.

import type { OptionSpec } from "../engine/types.ts";
import { Chips } from "./Chips.tsx";
import { FileOption } from "./FileOption.tsx";
import { GeneInput } from "./GeneInput.tsx";
import { type Entry, Select } from "./Select.tsx";

export interface Props {
  id: string;
  spec: OptionSpec;
  value: unknown;
  /** What the last run took for it, where that was left to the data. */
  guess: unknown;
  /** The names in the data that the option can take, or null if it is typed. */
  pickable: string[] | null;
  /** Null stands for the default. */
  onChange: (value: unknown) => void;
}

/** Ties a control to its label and its help. */
function labelled(id: string) {
  return { id, "aria-describedby": `${id}-help` };
}

const SWITCH: Entry[] = [
  { value: "true", label: "Yes" },
  { value: "false", label: "No" },
];

export function OptionInput(props: Props) {
  const { id, spec, value, pickable, onChange } = props;
  const { kind } = spec;
  const text = String(value ?? "");
  const entries =
    kind.type === "choice" ? kind.choices : pickable?.map((name) => ({ value: name, label: name }));

  if (kind.type === "switch") {
    return (
      <Select
        {...labelled(id)}
        entries={SWITCH}
        value={text}
        onPick={(picked) => onChange(picked === "true")}
      />
    );
  }
  if (kind.type === "text" && kind.names === "file") return <FileOption {...props} />;
  if (entries && spec.list) return <Picks {...props} entries={entries} />;
  if (entries) {
    const blank = spec.default === null || spec.default === "" ? whenUnset(props) : undefined;
    return (
      <Select
        {...labelled(id)}
        entries={entries}
        blank={blank}
        value={text}
        onPick={(picked) => onChange(picked || null)}
      />
    );
  }
  if (kind.type === "text" && kind.names === "gene")
    return <GeneInput input={labelled(id)} genes={listOf(value)} onChange={onChange} />;
  if (spec.list) return <TypedList {...props} />;
  const isNumber = kind.type === "number";
  return (
    <input
      {...labelled(id)}
      type="text"
      inputMode={isNumber ? "decimal" : "text"}
      autocomplete="off"
      spellcheck={false}
      placeholder={whenUnset(props)}
      value={text}
      onChange={({ currentTarget }) => {
        const typed = currentTarget.value.trim();
        // What is not a number goes to the core as it is, which says what the option takes.
        onChange(typed === "" ? null : isNumber && Number.isFinite(+typed) ? +typed : typed);
      }}
    />
  );
}

function whenUnset({ spec: { needed, guessed }, guess }: Props): string {
  if (guess) return `${guess} (automatic)`;
  if (needed) return "Choose…";
  return guessed ? "Automatic" : "Not set";
}

function listOf(value: unknown): string[] {
  return [value ?? []].flat().map((item) => (item instanceof File ? item.name : String(item)));
}

function Picks({ id, value, entries, onChange }: Props & { entries: Entry[] }) {
  const picked = listOf(value);
  const left = entries.filter((entry) => !picked.includes(entry.value));
  return (
    <>
      <Select
        {...labelled(id)}
        entries={left}
        blank="Add…"
        acts
        value=""
        onPick={(name) => onChange([...picked, name])}
      />
      <Chips
        items={picked}
        label={(name) => entries.find((entry) => entry.value === name)?.label ?? name}
        onChange={onChange}
      />
    </>
  );
}

function TypedList({ id, value, onChange }: Props) {
  return (
    <textarea
      {...labelled(id)}
      rows={1}
      spellcheck={false}
      placeholder="Separate with commas"
      value={listOf(value).join(", ")}
      onChange={({ currentTarget }) =>
        onChange(
          currentTarget.value
            .trim()
            .split(/\s*[\n\t,;]\s*/)
            .filter(Boolean),
        )
      }
    />
  );
}
