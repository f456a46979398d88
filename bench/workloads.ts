// What is timed, and against what.

import type { Cohort } from "./cohorts.ts";

export interface Workload {
  /** Also the name of the peer's script in bench/peers. */
  name: string;
  cohort: Cohort;
  /** Null times the reading of the matrix instead. */
  analysis: string | null;
  options: Record<string, unknown>;
  /** Loads the cohort's gene sets too. */
  sets?: true;
  peer: string;
  /** The least ratio of the peer's time to Ogive's. */
  target: number;
}

const large: Cohort = { genes: 20_000, samples: 550, scale: "log" };

export const workloads: Workload[] = [
  { name: "read", cohort: large, analysis: null, options: {}, peer: "data.table fread", target: 1 },
  {
    name: "shapes",
    cohort: large,
    analysis: "shapes",
    options: {},
    peer: "R: mclust, Shapiro, KS",
    target: 30,
  },
  {
    name: "combat",
    cohort: large,
    analysis: "prepare",
    options: { combat: "batch" },
    peer: "sva",
    target: 15,
  },
  {
    name: "cluster",
    cohort: { ...large, genes: 5000 },
    analysis: "heatmap",
    options: { top: 5000 },
    peer: "R: cor, fastcluster",
    target: 4,
  },
];
