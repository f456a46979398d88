// The study's design, once chosen, goes along to the next analysis: pairs, groups, covariates.

import type { Options } from "../engine/client.ts";
import type { OptionSpec } from "../engine/types.ts";
import { type AnalysisState, analyses, analysisNamed } from "./analyses.ts";
import { openAnalysis, screen } from "./navigation.ts";

/** What a set of options took from elsewhere. Any change by the user makes a new set. */
export const carried = new WeakMap<Options, { specs: OptionSpec[]; from: string }>();

/** Opens an analysis. One that has not been set up yet starts from the design of an earlier result. */
export function openInStudy(analysis: AnalysisState): void {
  const isNew = !analysis.result.value.value && Object.keys(analysis.options.value).length === 0;
  const sources = isNew ? [analysisNamed(screen.value) ?? [], analyses.value].flat() : [];
  sources.some((source) => source.result.value.value && carry(source, analysis, false));
  openAnalysis(analysis);
}

/** Goes on from one result to another analysis, with its design and its genes. */
export function continueFrom(source: AnalysisState, analysis: AnalysisState): void {
  if (carry(source, analysis, true)) openAnalysis(analysis);
  else openInStudy(analysis);
}

/** Shows an analysis of one gene. */
export function openForGene(analysis: AnalysisState, gene: string): void {
  const source = analysisNamed(screen.value);
  if (source) carry(source, analysis, false);
  const ofAnotherSubject = ["column", "reference", "down_genes", "cut"];
  analysis.options.value = without(analysis.options.value, ofAnotherSubject);
  openAnalysis(analysis, { genes: [gene] });
}

/** Leaves alone a design that the user has set in the target. Says whether anything was taken. */
function carry(source: AnalysisState, target: AnalysisState, withGenes: boolean): boolean {
  const [given, own] = [{ ...source.options.value }, ownOptions(target)];
  const shared = target.entry.options.filter((spec) =>
    source.entry.options.some((other) => isSameDesign(spec, other)),
  );
  const design = shared.some(({ name }) => name in own) ? [] : shared;
  const genes = target.entry.options.filter(
    ({ name }) => withGenes && (name === "genes" || name === "down_genes"),
  );
  // Without a list of their own, the genes that lower a score join the others.
  if (genes.length === 1 && Array.isArray(given.down_genes))
    given.genes = [given.genes ?? [], given.down_genes].flat();
  const taken = [...genes, ...design].filter(({ name }) => name in given);
  const wasTaken = carried.get(target.options.value)?.from === source.entry.about.title;
  if (taken.length === 0 && !wasTaken) return false;
  const kept = genes.some(({ name }) => name in given)
    ? without(own, ["genes", "down_genes"])
    : own;
  const options = { ...kept, ...Object.fromEntries(taken.map(({ name }) => [name, given[name]])) };
  if (taken.length > 0) carried.set(options, { specs: taken, from: source.entry.about.title });
  target.options.value = options;
  return true;
}

/** What the user has set, without what was taken from elsewhere. */
function ownOptions({ options }: AnalysisState): Options {
  const taken = carried.get(options.value)?.specs ?? [];
  return without(
    options.value,
    taken.map(({ name }) => name),
  );
}

function without(options: Options, names: string[]): Options {
  return Object.fromEntries(Object.entries(options).filter(([name]) => !names.includes(name)));
}

/** Options that two analyses declare alike, and that speak of the sample sheet. */
function isSameDesign({ name, help, kind }: OptionSpec, other: OptionSpec): boolean {
  const isOfSheet = kind.type === "text" && kind.names !== "gene" && kind.names !== "file";
  return isOfSheet && name === other.name && help === other.help;
}
