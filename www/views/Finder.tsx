// One box that finds an analysis, a gene or a sample.

import { useSignal } from "@preact/signals";
import { useEffect, useId } from "preact/hooks";
import { Combobox, type Suggestion } from "../components/Combobox.tsx";
import { Icon } from "../components/Icon.tsx";
import { rowNames } from "../engine/columns.ts";
import { analysisNamed } from "../state/analyses.ts";
import { openInStudy } from "../state/carrying.ts";
import { inputs, overview, prepared } from "../state/data.ts";
import { analysesMatching } from "../state/finding.ts";
import { namesStarting, symbolOf } from "../state/genes.ts";
import { openWithExample, screen } from "../state/navigation.ts";
import { inspect, selectSample } from "../state/selection.ts";

const MOST_OF_A_KIND = 4;

export function Finder() {
  const id = useId();
  const text = useSignal("");
  useEffect(() => {
    function focusOnShortcut(event: KeyboardEvent) {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      document.getElementById(id)?.focus();
    }
    addEventListener("keydown", focusOnShortcut);
    return () => removeEventListener("keydown", focusOnShortcut);
  }, [id]);

  const suggest = () =>
    found(text.value.trim()).map(({ pick, ...shown }) => ({
      ...shown,
      pick() {
        text.value = "";
        pick();
      },
    }));
  const label = prepared.value.value ? "Find an analysis, gene or sample" : "Find an analysis";
  return (
    <search class="search finder">
      <Icon name="search" />
      <Combobox
        eager
        input={{
          id,
          value: text.value,
          placeholder: label,
          "aria-label": label,
          "aria-keyshortcuts": "Control+K Meta+K",
        }}
        suggest={suggest}
        onText={(typed) => {
          text.value = typed;
        }}
      />
      <kbd>{navigator.userAgent.includes("Mac") ? "⌘ K" : "Ctrl K"}</kbd>
    </search>
  );
}

function found(text: string): Suggestion[] {
  if (!text) return [];
  const letters = text.toLowerCase();
  const result = analysisNamed(screen.value)?.result.value.value ?? null;
  const open = inputs.value.files.length > 0 ? openInStudy : openWithExample;
  const analyses = analysesMatching(text).map((analysis) => {
    const { title, question } = analysis.entry.about;
    return { label: title, detail: question, kind: "Analysis", pick: () => open(analysis) };
  });
  const gene = (label: string, detail = symbolOf(label)) => ({
    label,
    detail,
    kind: "Gene",
    pick: () => inspect(label, result),
  });
  const genes = namesStarting(text, MOST_OF_A_KIND).map((name) => gene(name));
  const samples = Array.from(overview.value ? rowNames(overview.value.samples) : [], String)
    .filter((name) => name.toLowerCase().includes(letters))
    .map((label) => ({ label, kind: "Sample", pick: () => selectSample(label, result) }));

  const all = [analyses, genes, samples].flatMap<Suggestion>((kind) =>
    kind.slice(0, MOST_OF_A_KIND),
  );
  const isExact = ({ label }: Suggestion) => label.toLowerCase() === letters;
  if (all.some(isExact)) return all.sort((a, b) => Number(isExact(b)) - Number(isExact(a)));
  // Only the engine knows aliases, such as HER2 for ERBB2.
  if (prepared.value.value && !text.includes(" ")) all.push(gene(text, "Look it up as an alias"));
  return all.length > 0 ? all : [{ label: "Nothing found", pick() {} }];
}
