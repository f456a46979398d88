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
  /** The names in the data that the option can take, or null if it is typed. */
  pickable: string[] | null;
  /** Null stands for the default. */
  onChange: (value: unknown) => void;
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
        id={id}
        entries={SWITCH}
        value={text}
        onPick={(picked) => onChange(picked === "true")}
      />
    );
  }
  if (kind.type === "text" && kind.names === "file") return <FileOption {...props} />;
  if (entries && spec.list) return <Picks {...props} entries={entries} />;
  if (entries) {
    const blank = spec.default === null || spec.default === "" ? whenUnset(spec) : undefined;
    return (
      <Select
        id={id}
        entries={entries}
        blank={blank}
        value={text}
        onPick={(picked) => onChange(picked || null)}
      />
    );
  }
  if (spec.list) return <TypedList {...props} />;
  if (kind.type === "text" && kind.names === "gene") {
    return (
      <GeneInput
        id={id}
        placeholder="Type a gene"
        value={text}
        onPick={(gene) => onChange(gene || null)}
      />
    );
  }
  const isNumber = kind.type === "number";
  return (
    <input
      id={id}
      type="text"
      inputMode={isNumber ? "decimal" : "text"}
      autocomplete="off"
      spellcheck={false}
      placeholder={whenUnset(spec)}
      value={text}
      onChange={({ currentTarget }) => {
        const typed = currentTarget.value.trim();
        // What is not a number goes to the core as it is, which says what the option takes.
        onChange(typed === "" ? null : isNumber && Number.isFinite(+typed) ? +typed : typed);
      }}
    />
  );
}

function whenUnset({ needed, guessed }: OptionSpec): string {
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
        id={id}
        entries={left}
        blank="Add…"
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

/** Takes a list as it is pasted from a spreadsheet or a paper. */
function TypedList({ id, spec, value, onChange }: Props) {
  const ofGenes = spec.kind.type === "text" && spec.kind.names === "gene";
  const separator = ofGenes ? /[\s,;]+/ : /\s*[\n\t,;]\s*/;
  return (
    <textarea
      id={id}
      rows={1}
      spellcheck={false}
      placeholder={ofGenes ? "Type or paste genes" : "Separate with commas"}
      value={listOf(value).join(", ")}
      onChange={({ currentTarget }) =>
        onChange(currentTarget.value.trim().split(separator).filter(Boolean))
      }
    />
  );
}
