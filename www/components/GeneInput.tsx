import { useSignal } from "@preact/signals";
import type { InputHTMLAttributes } from "preact";
import { namesStarting } from "../state/genes.ts";
import { Combobox } from "./Combobox.tsx";
import { counted } from "./format.ts";

const SUGGESTIONS = 6;
/** More than this do not fit in the box. */
const FEW = 3;

interface Props {
  input: InputHTMLAttributes<HTMLInputElement>;
  genes: string[];
  onChange: (genes: string[]) => void;
}

const listed = (text: string) => text.split(/[\s,;]+/).filter(Boolean);

/** Takes genes as they are pasted from a spreadsheet or a paper, and completes the last one typed. */
export function GeneInput({ input, genes, onChange }: Props) {
  const typed = useSignal("");
  const text = listed(typed.value).join() === genes.join() ? typed.value : genes.join(", ");

  function setText(next: string) {
    typed.value = next;
    onChange(listed(next));
  }

  function suggest() {
    const start = text.split(/[\s,;]/).at(-1) ?? "";
    const complete = (name: string) => () => setText(text.slice(0, -start.length) + name);
    const names = start ? namesStarting(start, SUGGESTIONS) : [];
    return names.join() === start ? [] : names.map((label) => ({ label, pick: complete(label) }));
  }

  // Browsers differ in what a one-line box makes of line breaks.
  function paste(event: ClipboardEvent) {
    const box = event.currentTarget as HTMLInputElement;
    const pasted = listed(event.clipboardData?.getData("text") ?? "").join(", ");
    box.setRangeText(pasted, box.selectionStart ?? 0, box.selectionEnd ?? 0, "end");
    setText(box.value);
    event.preventDefault();
  }

  return (
    <>
      <Combobox
        input={{ ...input, placeholder: "Type or paste genes", value: text, onPaste: paste }}
        suggest={suggest}
        onText={setText}
      />
      {genes.length > FEW && <span class="tally">{counted(genes.length, "gene")}</span>}
    </>
  );
}
