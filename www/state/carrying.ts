// The study's design, once chosen, goes along to the next analysis: pairs, groups, covariates.

import type { Options } from "../engine/client.ts";
import type { OptionSpec } from "../engine/types.ts";
import { type AnalysisState, analyses, analysisNamed } from "./analyses.ts";
import { openAnalysis, screen } from "./navigation.ts";

const GENE_LISTS = ["genes", "down_genes"];

/** Opens an analysis. One that has not been set up yet starts from the design of an earlier result. */
export function openInStudy(analysis: AnalysisState): void {
  const isNew = !analysis.result.value.value && Object.keys(analysis.options.value).length === 0;
  const sources = isNew ? [analysisNamed(screen.value) ?? [], analyses.value].flat() : [];
  sources.some((source) => source.result.value.value && carry(source, analysis));
  openAnalysis(analysis);
}

/** Goes on from one result to another analysis, with its design and its genes. */
export function continueFrom(source: AnalysisState, analysis: AnalysisState): void {
  if (carry(source, analysis, geneLists(analysis))) openAnalysis(analysis);
  else openInStudy(analysis);
}

/** Shows an analysis of one gene, in place of whatever it was about. */
export function openForGene(analysis: AnalysisState, gene: string): void {
  const source = analysisNamed(screen.value);
  if (source) carry(source, analysis);
  const subject = [...geneLists(analysis), ...analysis.entry.options.filter((o) => o.of_subject)];
  analysis.setOptions(without(analysis.options.value, namesOf(subject)));
  openAnalysis(analysis, { genes: [gene] });
}

/**
 * Takes the design, unless the user has set one in the target, and fills the target's `lists` of
 * genes. Says whether anything was taken.
 */
function carry(source: AnalysisState, target: AnalysisState, lists: OptionSpec[] = []): boolean {
  const from = source.entry.about.title;
  const given = { ...source.options.value };
  const own = without(target.options.value, namesOf(target.carried.value?.specs ?? []));
  const shared = target.entry.options.filter((spec) =>
    source.entry.options.some((other) => isSameDesign(spec, other)),
  );
  const design = shared.some(({ name }) => name in own) ? [] : shared;
  // Where the target has one list and the source several, such as a signature's two, they join.
  const filled = namesOf(geneLists(source)).filter((name) => name in given);
  if (lists[0] && lists.length === 1 && filled.length > 0)
    given[lists[0].name] = filled.flatMap((name) => given[name]);

  const taken = [...lists, ...design].filter(({ name }) => name in given);
  if (taken.length === 0 && target.carried.value?.from !== from) return false;
  const kept = lists.some(({ name }) => name in given) ? without(own, namesOf(lists)) : own;
  const options = { ...kept, ...Object.fromEntries(taken.map(({ name }) => [name, given[name]])) };
  target.setOptions(options, taken.length > 0 ? { specs: taken, from } : undefined);
  return true;
}

function geneLists({ entry }: AnalysisState): OptionSpec[] {
  return entry.options.filter(
    ({ name, kind }) => kind.type === "text" && GENE_LISTS.includes(name),
  );
}

function namesOf(specs: OptionSpec[]): string[] {
  return specs.map(({ name }) => name);
}

function without(options: Options, names: string[]): Options {
  return Object.fromEntries(Object.entries(options).filter(([name]) => !names.includes(name)));
}

/** Options that two analyses declare alike, and that speak of the sample sheet. */
function isSameDesign({ name, help, kind }: OptionSpec, other: OptionSpec): boolean {
  const isOfSheet = kind.type === "text" && kind.names !== "gene" && kind.names !== "file";
  return isOfSheet && name === other.name && help === other.help;
}
