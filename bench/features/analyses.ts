// Every analysis of the catalog, with its default options.

import type { Analysis } from "../page.ts";
import { flagsOf } from "./command.ts";
import type { Feature } from "./feature.ts";
import type { Study } from "./study.ts";

/** The length of a list of genes that an analysis cannot do without. */
const LISTED_GENES = 100;

export function analyses(catalog: Analysis[], study: Study): Feature[] {
  return catalog.map((analysis) => running(analysis.about.id, analysis, study));
}

/** Counts take another path through these. */
export function analysesOfCounts(catalog: Analysis[], counts: Study): Feature[] {
  return catalog
    .filter(({ about }) => ["prepare", "differential", "compare-methods"].includes(about.id))
    .map((analysis) => running(`${analysis.about.id} counts`, analysis, counts));
}

export function isSimulation({ about }: Analysis): boolean {
  return about.topic === "Simulations";
}

function running(name: string, analysis: Analysis, study: Study): Feature {
  const { id } = analysis.about;
  const options = optionsOf(analysis, study);
  return {
    name: `run ${name}`,
    async inPage(tab) {
      await tab.hold(study);
      return () => tab.run(id, options);
    },
    shows: ".result",
    command(out) {
      const { sets = [], ...files } = study.files();
      const takesSets = analysis.options.some(({ name }) => name === "sets");
      const data = { ...files, ...study.shared, sets: takesSets ? sets : [] };
      return [id, ...flagsOf({ ...(isSimulation(analysis) ? {} : data), ...options, out })];
    },
  };
}

function optionsOf({ options }: Analysis, study: Study): Record<string, unknown> {
  const given = options.flatMap((option): [string, unknown][] => {
    const { name, list, needed, in_example } = option;
    if (name === "genes" && Array.isArray(in_example))
      return [[name, study.genes(needed ? LISTED_GENES : in_example.length)]];
    const column = study.column(option);
    return column ? [[name, list ? column.split(",") : column]] : [];
  });
  return Object.fromEntries(given);
}
