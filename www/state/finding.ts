// Which analyses a few typed words could mean.

import { type AnalysisState, analyses } from "./analyses.ts";

/** Names that people know an analysis by, and that its own text does not use. */
const ALSO_KNOWN_AS: Record<string, string> = {
  prepare: "normalisation normalization tmm filter cpm",
  quality: "qc outlier swap correlation library size",
  "kaplan-meier": "km log-rank logrank",
  "cox-model": "forest plot multivariable multivariate c-index validation",
  differential: "de deg dge volcano fold change t-test paired",
  "gene-sets": "gsea enrichment hallmark reactome pathway",
  "over-representation": "ora enrichment go ontology fisher",
  gsva: "signature",
  mixture: "clustering subtypes",
};

/** Best first: a match in a name, then in the question, then in the methods or the explanation. */
export function analysesMatching(text: string): AnalysisState[] {
  const wanted = wordsOf(text);
  const rank = ({ entry: { about, options } }: AnalysisState) => {
    const choices = options.flatMap(({ kind }) => (kind.type === "choice" ? kind.choices : []));
    const texts = [
      wordsOf(about.title)[0],
      `${about.id} ${about.title}`,
      ALSO_KNOWN_AS[about.id],
      `${about.question} ${about.topic}`,
      `${choices.map(({ label }) => label).join(" ")} ${about.explanation}`,
    ];
    return texts.findIndex((_, level) => {
      const words = wordsOf(texts.slice(0, level + 1).join(" "));
      return wanted.every((start) => words.some((word) => word.startsWith(start)));
    });
  };
  return analyses.value
    .map((analysis) => ({ analysis, rank: rank(analysis) }))
    .filter(({ rank }) => rank >= 0 && wanted.length > 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ analysis }) => analysis);
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}
