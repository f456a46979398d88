import { useSignal } from "@preact/signals";
import { useId } from "preact/hooks";
import { namesStarting } from "../state/genes.ts";

const SUGGESTIONS = 12;

interface Props {
  id?: string;
  label?: string;
  placeholder: string;
  value: string;
  onPick: (gene: string) => void;
}

/** A text box that suggests the genes that were kept. */
export function GeneInput({ id, label, placeholder, value, onPick }: Props) {
  const list = useId();
  const typed = useSignal<string | null>(null);
  const start = typed.value?.trim();
  const matches = start ? namesStarting(start) : [];
  return (
    <>
      <input
        id={id}
        type="text"
        list={list}
        aria-label={label}
        placeholder={placeholder}
        autocomplete="off"
        spellcheck={false}
        value={typed.value ?? value}
        onInput={({ currentTarget }) => {
          typed.value = currentTarget.value;
        }}
        onChange={({ currentTarget }) => {
          typed.value = null;
          onPick(currentTarget.value.trim());
        }}
      />
      <datalist id={list}>
        {matches.slice(0, SUGGESTIONS).map((gene) => (
          <option key={gene} value={gene} />
        ))}
      </datalist>
    </>
  );
}
