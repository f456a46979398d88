// Seeded, simulated cohorts for the benchmark, written once to bench/data.

import { appendFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as random from "d3-random";
import { root } from "../scripts/shell.ts";

export interface Cohort {
  genes: number;
  samples: number;
  scale: "log" | "counts";
  /** Has ties, missing values, correlated genes and case-control pairs, as real cohorts do. */
  untidy?: boolean;
}

export interface CohortFiles {
  expression: string;
  samples: string;
  sets: string;
  ranks: string;
}

const folder = join(root, "bench/data");

export function filesOf(cohort: Cohort): CohortFiles {
  const kind = cohort.untidy ? `untidy-${cohort.scale}` : cohort.scale;
  const stem = join(folder, `${kind}-${cohort.genes}x${cohort.samples}`);
  const files = {
    expression: `${stem}.csv`,
    samples: `${stem}-samples.csv`,
    sets: `${stem}.gmt`,
    ranks: `${stem}.rnk`,
  };
  if (!existsSync(files.expression)) {
    mkdirSync(folder, { recursive: true });
    const source = random.randomLcg(0.5);
    writeFileSync(files.samples, sheet(cohort, source));
    const sets = geneSets(cohort, source);
    const lines = sets.map((members, set) => [`SET${set}`, "simulated", ...members].join("\t"));
    writeFileSync(files.sets, `${lines.join("\n")}\n`);
    writeFileSync(files.ranks, ranking(cohort, sets, source));
    writeMatrix(`${stem}.part`, cohort, source);
    renameSync(`${stem}.part`, files.expression);
  }
  return files;
}

function indices(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

const isTreated = (sample: number) => sample % 2 === 1;
const batchOf = (sample: number) => Math.floor(sample / 2) % 6;

function sheet({ samples, untidy }: Cohort, source: () => number): string {
  const wait = random.randomExponential.source(source);
  const rows = indices(samples).map((sample) => {
    const [death, lost] = [Math.ceil(wait(1 / 700)()), Math.ceil(wait(1 / 1400)())];
    const pair = Math.floor(sample / 2);
    const paired = [
      `P${pair}`,
      isTreated(sample) ? "case" : "control",
      pair % 3 ? "local" : "spread",
    ];
    const age = (30 + 50 * source()).toFixed(1);
    return [
      `S${sample}`,
      isTreated(sample) ? "treated" : "control",
      `batch${batchOf(sample)}`,
      `site${batchOf(sample) % 3}`,
      untidy && sample % 25 === 24 ? "NA" : age,
      Math.min(death, lost),
      Number(death <= lost),
      ...(untidy ? paired : []),
    ];
  });
  const header = `sample,group,batch,site,age,time,event${untidy ? ",pair,role,stratum" : ""}`;
  return `${header}\n${rows.join("\n")}\n`;
}

/** 2,000 sets of 15 to 500 genes, most of them small. */
function geneSets({ genes }: Cohort, source: () => number): Set<string>[] {
  return indices(2000).map(() => {
    const size = Math.min(Math.round(15 * (500 / 15) ** (source() ** 1.5)), genes);
    const members = new Set<string>();
    while (members.size < size) members.add(`G${Math.floor(source() * genes)}`);
    return members;
  });
}

/** Noise, in which one set in fifty is shifted, so that some p-values are very small. */
function ranking({ genes }: Cohort, sets: Set<string>[], source: () => number): string {
  const normal = random.randomNormal.source(source)();
  const shifted = sets.filter((_, set) => set % 50 === 0);
  const lines = indices(genes).map((gene) => {
    const shifts = shifted.map((members, set) => (members.has(`G${gene}`) ? (set % 2) - 0.5 : 0));
    return `G${gene}\t${shifts.reduce((sum, shift) => sum + 1.6 * shift, normal()).toFixed(6)}\n`;
  });
  return lines.join("");
}

function writeMatrix(path: string, cohort: Cohort, source: () => number): void {
  const samples = indices(cohort.samples);
  writeFileSync(path, `gene,${samples.map((sample) => `S${sample}`)}\n`);
  const normal = random.randomNormal.source(source)(0, 0.6);
  const modules = indices(cohort.untidy ? 20 : 0).map(() => samples.map(() => normal()));
  for (const gene of indices(cohort.genes)) {
    const effect = gene % 20 === 0 ? source() - 0.5 : 0;
    const batches = indices(6).map(() => 0.1 * source());
    const shift = (sample: number) =>
      (isTreated(sample) ? effect : 0) +
      (batches[batchOf(sample)] ?? 0) +
      (modules[gene % 100]?.[sample] ?? 0);
    const draw = cohort.scale === "log" ? logValues(source) : counts(source);
    const values = samples.map((sample) => draw(shift(sample), sample));
    const isBlemished = cohort.untidy && cohort.scale === "log";
    appendFileSync(path, `G${gene},${isBlemished ? blemished(values, gene, source) : values}\n`);
  }
}

/** Two decimals and a floor make ties, and one gene in 47 lacks a twentieth of its values. */
function blemished(values: (string | number)[], gene: number, source: () => number): string[] {
  return values.map((value) =>
    gene % 47 === 46 && source() < 0.05 ? "NA" : Math.max(Number(value), 4.5).toFixed(2),
  );
}

/** Shapes in about the shares that tumour cohorts have. */
function logValues(source: () => number) {
  const normal = random.randomNormal.source(source)();
  const gamma = random.randomGamma.source(source)(3 + 5 * source());
  const [level, spread, kind] = [5 + 5 * source(), 0.3 + 0.6 * source(), source()];
  const deviate = () => {
    if (kind < 0.45) return normal();
    if (kind < 0.65) return gamma() / 2 - 2;
    if (kind < 0.75) return 2 * Math.exp(normal() / 2) - 2;
    if (kind < 0.85) return normal() / Math.sqrt(gamma() / 5);
    if (kind < 0.92) return normal() + (source() < 0.3 ? 4 : 0);
    return 2 - gamma() / 3;
  };
  return (shift: number) => (level + shift + spread * deviate()).toFixed(5);
}

/** Negative binomial, with library sizes that differ twofold. */
function counts(source: () => number) {
  const mean = 2 ** (4 + 8 * source() ** 1.5);
  const dispersion = (0.05 + 2 / mean) * 2 ** (2 * source() - 1);
  const gamma = random.randomGamma.source(source)(1 / dispersion, dispersion);
  const poisson = random.randomPoisson.source(source);
  return (shift: number, sample: number) =>
    poisson(mean * 2 ** (2 * shift + (sample % 7) / 6) * gamma())();
}
