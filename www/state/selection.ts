// The gene or sample that the user is looking at.

import { signal } from "@preact/signals";
import type { GeneReport } from "../engine/types.ts";
import { analysisNamed, type Result } from "./analyses.ts";
import { started } from "./services.ts";
import { Slot } from "./slot.ts";

export interface Selection {
  kind: "gene" | "sample";
  name: string;
  /** The result in which it was picked. */
  from: Result | null;
}

export const selection = signal<Selection | null>(null);
export const geneDetail = new Slot<GeneReport>();

/** A gene that is picked where there is no closer look of its own is shown by its distribution. */
export function selectGene(gene: string, from: Result | null): void {
  const recipe = from?.report.has_details ? from.recipe : analysisNamed("shapes")?.recipe.value;
  if (!recipe) return;
  selection.value = { kind: "gene", name: gene, from };
  geneDetail.set(null);
  const task = {
    kind: "detail",
    analysis: recipe.analysis,
    options: recipe.options,
    gene,
  } as const;
  geneDetail.fill((watch) => started().engine.ask(recipe.inputs, task, watch));
}

export function selectSample(sample: string, from: Result | null): void {
  geneDetail.set(null);
  selection.value = { kind: "sample", name: sample, from };
}

export function clearSelection(): void {
  geneDetail.set(null);
  selection.value = null;
}
