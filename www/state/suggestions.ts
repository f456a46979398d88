// The few analyses that are worth offering: first for the data, then after each result.

import { computed } from "@preact/signals";
import { type AnalysisState, analyses, analysisNamed } from "./analyses.ts";
import { overview } from "./data.ts";

const MOST_FIRST = 6;
const MOST_NEXT = 3;

const FIRST = "quality pca time-windows kaplan-meier markers differential gene-sets shapes heatmap";

/** The likeliest first. An analysis that is not here leads to the others of its topic. */
const NEXT: Record<string, string> = {
  prepare: "quality pca",
  quality: "pca kaplan-meier differential shapes",
  pca: "time-windows kaplan-meier differential heatmap projection",
  heatmap: "mixture pca",
  correlate: "pca shapes",
  shapes: "markers shape-enrichment box-cox",
  "box-cox": "shapes",
  "kaplan-meier": "cox-model markers cox",
  markers: "cox forest cox-model",
  cox: "cox-model markers forest",
  "cox-model": "markers cox forest",
  forest: "forest-comparison cox-model",
  differential: "compare-methods gene-sets",
  "compare-methods": "differential gene-sets",
  network: "over-representation heatmap",
  "gene-sets": "compare-set-statistics gsva",
  "over-representation": "network heatmap",
};

const sheetHas = computed(() => {
  const columns = overview.value?.columns ?? [];
  const endpoints = overview.value?.endpoints ?? [];
  const isStatus = (name: string) => endpoints.some(({ event }) => event === name);
  return {
    outcome: endpoints.length > 0,
    groups: columns.some(({ name, kind }) => kind === "category" && !isStatus(name)),
    timeToDiagnosis: columns.some(({ name }) => /(to|before).?diagnosis/i.test(name)),
  };
});

/** The sample sheet seems to have its columns. One that is not suited can still be opened. */
export function isSuited({ entry, lacking }: AnalysisState): boolean {
  if (lacking.value) return false;
  if (entry.about.topic === "Survival") return sheetHas.value.outcome;
  if (entry.about.topic === "Time to diagnosis") return sheetHas.value.timeToDiagnosis;
  return sheetHas.value.groups || entry.options.every(({ name }) => name !== "contrast");
}

function suited(ids: string): AnalysisState[] {
  return ids
    .split(" ")
    .flatMap((id) => analysisNamed(id) ?? [])
    .filter(isSuited);
}

export const firstSteps = computed(() => suited(FIRST).slice(0, MOST_FIRST));

export function stepsAfter(analysis: AnalysisState): AnalysisState[] {
  const { id, topic } = analysis.entry.about;
  const listed = NEXT[id];
  const others = analyses.value.filter((other) => other.entry.about.topic === topic);
  const next = listed ? suited(listed) : others.filter((other) => other !== analysis);
  return next.filter(({ lacking }) => !lacking.value).slice(0, MOST_NEXT);
}
