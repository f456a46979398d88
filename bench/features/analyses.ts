// Every analysis of the catalog, with its default options.

import { type Cohort, filesOf } from "../cohorts.ts";
import type { Analysis } from "../page.ts";
import { flagsOf } from "./command.ts";
import type { Feature } from "./feature.ts";

/** For the options that have no default, or whose guess the sheet would leave open. */
const COLUMNS: Record<string, string> = {
  group: "group",
  time: "time",
  event: "event",
  pair: "pair",
  role: "role",
  stratum: "stratum",
  with: "age",
};

const genes = (count: number) => Array.from({ length: count }, (_, gene) => `G${20 * gene}`);

export function analyses(catalog: Analysis[], cohort: Cohort): Feature[] {
  return catalog.map((analysis) => running(analysis.about.id, analysis, cohort));
}

/** Counts take another path through these. */
export function analysesOfCounts(catalog: Analysis[], cohort: Cohort): Feature[] {
  const counts: Cohort = { ...cohort, scale: "counts" };
  return catalog
    .filter(({ about }) => ["prepare", "differential", "compare-methods"].includes(about.id))
    .map((analysis) => running(`${analysis.about.id} counts`, analysis, counts));
}

export function isSimulation({ about }: Analysis): boolean {
  return about.topic === "Simulations";
}

function running(name: string, analysis: Analysis, cohort: Cohort): Feature {
  const { id } = analysis.about;
  const options = optionsOf(analysis);
  return {
    name: `run ${name}`,
    async inPage(tab) {
      await tab.hold(cohort);
      return () => tab.run(id, options);
    },
    shows: ".result",
    command(out) {
      const { expression, samples, sets } = filesOf(cohort);
      const takesSets = analysis.options.some(({ name }) => name === "sets");
      const files = { expression, samples, scale: cohort.scale, sets: takesSets ? sets : [] };
      return [id, ...flagsOf({ ...(isSimulation(analysis) ? {} : files), ...options, out })];
    },
  };
}

function optionsOf({ options }: Analysis): Record<string, unknown> {
  const given = options.flatMap(({ name, needed, guessed, in_example }): [string, unknown][] => {
    if (name === "genes" && Array.isArray(in_example))
      return [[name, genes(needed ? 100 : in_example.length)]];
    return (needed || guessed) && name in COLUMNS ? [[name, COLUMNS[name]]] : [];
  });
  return Object.fromEntries(given);
}
