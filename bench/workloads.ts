// What is timed, and against what.

import type { Cohort } from "./cohorts.ts";

export interface Workload {
  /** Also the name of the peer's script in bench/peers. */
  name: string;
  cohort: Cohort;
  /** Null times the reading of the matrix instead. */
  analysis: string | null;
  options: Record<string, unknown>;
  /** The cohort's files that are loaded. */
  files: ("expression" | "samples" | "sets" | "ranks")[];
  peer: string;
  /** The least ratio of the peer's time to Ogive's. */
  target: number;
}

const large: Cohort = { genes: 20_000, samples: 550, scale: "log" };
const counts: Cohort = { genes: 20_000, samples: 100, scale: "counts" };
const forSets: Cohort = { genes: 15_000, samples: 100, scale: "log" };
const fewGenes: Cohort = { genes: 10, samples: 500, scale: "log" };

const survival = { time: "time", event: "event" };
const fiveTerms = { group: "group", batch: ["site"], covariates: ["age"], filter: "none" };
const permuted = { group: "group", permutations: 1000 };

function workload(
  name: string,
  [peer, target]: [string, number],
  cohort: Cohort,
  analysis: string | null,
  options: Workload["options"] = {},
  files: Workload["files"] = cohort === forSets
    ? ["expression", "samples", "sets"]
    : ["expression", "samples"],
): Workload {
  return { name, peer, target, cohort, analysis, options, files };
}

export const workloads: Workload[] = [
  workload("read", ["data.table fread", 1], large, null, {}, ["expression"]),
  workload("shapes", ["R: mclust, Shapiro, KS", 30], large, "shapes"),
  workload("log-rank", ["survdiff", 30], large, "markers", { ...survival, split: "median" }),
  workload("cox", ["coxph.fit", 3], large, "cox", { ...survival, covariates: ["age"] }),
  workload(
    "forest",
    ["randomForestSRC", 10],
    { genes: 100, samples: 366, scale: "log" },
    "forest",
    { ...survival, trees: 1000 },
  ),
  workload("limma", ["limma-rust", 2], large, "differential", {
    group: "group",
    batch: ["batch"],
    covariates: ["age"],
  }),
  workload("voom", ["limma", 10], counts, "differential", fiveTerms),
  workload("edger", ["edgeR", 4], counts, "differential", { ...fiveTerms, method: "edger" }),
  workload("combat", ["sva", 15], large, "prepare", { combat: "batch" }),
  workload("maxmean", ["GSA", 100], forSets, "gene-sets", { ...permuted, statistic: "maxmean" }),
  workload("gsea", ["GSEApy", 75], forSets, "gene-sets", { ...permuted, statistic: "gsea" }),
  workload("preranked", ["rsfgsea", 2], forSets, "preranked", {}, ["ranks", "sets"]),
  workload("gsva", ["GSVA", 20], forSets, "gsva"),
  workload(
    "time-windows",
    ["R with running sums", 20],
    { genes: 7000, samples: 240, scale: "log" },
    "time-windows",
    { time: "time", hypothesis: "case-control", permutations: 1000 },
  ),
  workload("cluster", ["R: cor, fastcluster", 4], { ...large, genes: 5000 }, "heatmap", {
    top: 5000,
  }),
  workload("mixture", ["mclust", 2], fewGenes, "mixture"),
  workload("skew-t", ["sn", 2], fewGenes, "skew-t"),
];
