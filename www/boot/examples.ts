// The cohorts that open in one click. CREDITS.md has their sources.

import breastExpression from "../../data/breast-gse3143/expression.csv.gz";
import breastSamples from "../../data/breast-gse3143/samples.csv";
import curvesExpression from "../../data/simulated-curves/expression.csv.gz";
import curvesSamples from "../../data/simulated-curves/samples.csv";
import type { Topic } from "../engine/types.ts";

export interface Example<Content = File> {
  id: string;
  title: string;
  description: string;
  /** The topics that it suits better than the first example does. */
  topics: Topic[];
  expression: Content;
  samples: Content;
}

export const EXAMPLES: Example<string>[] = [
  {
    id: "breast-cancer",
    title: "158 breast tumours",
    description: "Microarrays, survival and oestrogen receptor. Bild et al. 2006.",
    topics: [],
    expression: breastExpression,
    samples: breastSamples,
  },
  {
    id: "simulated-curves",
    title: "Simulated case-control pairs",
    description: "Made-up blood samples before diagnosis, with planted signals.",
    topics: ["Time to diagnosis"],
    expression: curvesExpression,
    samples: curvesSamples,
  },
];
