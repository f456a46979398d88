// The gene, gene set or sample that the user is looking at.

import { signal } from "@preact/signals";
import { rowNamed } from "../engine/columns.ts";
import type { GeneReport } from "../engine/types.ts";
import { analysisNamed, type Recipe, type Result } from "./analyses.ts";
import { started } from "./services.ts";
import { Slot } from "./slot.ts";

export interface Selection {
  kind: "gene" | "gene set" | "sample";
  name: string;
  /** The result in which it was picked. */
  from: Result | null;
}

export const selection = signal<Selection | null>(null);
export const detail = new Slot<GeneReport>();

/**
 * Takes a closer look at a gene or a set. A gene that is picked where there is no closer look at
 * genes is shown by its distribution.
 */
export function inspect(name: string, from: Result | null): void {
  const sets = from?.report.tables.filter(({ rows }) => rows === "sets") ?? [];
  const isSet = sets.some((table) => rowNamed(table, name) >= 0);
  const hasOwn = from?.report.has_details && (isSet || sets.length === 0);
  const recipe = hasOwn ? from.recipe : !isSet && analysisNamed("shapes")?.recipe.value;
  selection.value = { kind: isSet ? "gene set" : "gene", name, from };
  detail.set(null);
  if (recipe) fetchDetail(selection.value, recipe);
}

async function fetchDetail(picked: Selection, { inputs, analysis, options }: Recipe) {
  const task = { kind: "detail", analysis, options, gene: picked.name } as const;
  await detail.fill((watch) => started().engine.ask(inputs, task, watch));
  // What was typed may have been an alias, and tables know the gene by its id.
  const id = detail.value.value?.gene;
  if (id && id !== picked.name && picked.kind === "gene" && selection.value === picked)
    selection.value = { ...picked, name: id };
}

export function selectSample(sample: string, from: Result | null): void {
  detail.set(null);
  selection.value = { kind: "sample", name: sample, from };
}

export function clearSelection(): void {
  detail.set(null);
  selection.value = null;
}
