// Two seeded studies with planted truths, in the files that a hospital and a sequencing core send.

import { readFileSync } from "node:fs";
import { randomExponential, randomGamma, randomLcg, randomNormal, randomPoisson } from "d3-random";
import { unzipped, workbook } from "./archive.js";

const library = readFileSync(new URL("../../data/library/library.bin", import.meta.url));
const range = (length) => Array.from({ length }, (_, index) => index);
const lines = (section) => String(unzipped(library, section)).trimEnd().split("\n");
const table = (rows, separator) => rows.map((row) => row.join(separator)).join("\n");

/** src/library/archive.rs has the format. */
function lists(section) {
  const steps = [];
  let [step, place] = [0, 1];
  for (const byte of unzipped(library, section)) {
    [step, place] = [step + (byte & 0x7f) * place, place * 0x80];
    if (byte >= 0x80) continue;
    steps.push(step);
    [step, place] = [0, 1];
  }
  const all = [];
  for (let at = 0; at < steps.length; at += steps[at] + 1) {
    let number = 0;
    all.push(steps.slice(at + 1, at + 1 + steps[at]).map((step) => (number += step)));
  }
  return all;
}

/** The human genes that are in a Hallmark set, each with the names of its sets. */
function hallmarkGenes() {
  const [names, ensembl, sets] = [
    lines("human.names"),
    lists("human.ensembl"),
    lines("hallmark.sets"),
  ];
  const members = lists("hallmark.members");
  return [...new Set(members.flat())]
    .filter((gene) => ensembl[gene].length > 0)
    .map((gene) => ({
      symbol: names[gene].split("\t")[0],
      id: `ENSG${String(ensembl[gene][0]).padStart(11, "0")}`,
      sets: sets.filter((_, set) => members[set].includes(gene)).join(),
    }));
}

function generators(seed) {
  const uniform = randomLcg(seed);
  const normal = randomNormal.source(uniform)();
  const exponential = randomExponential.source(uniform)(1);
  const overdispersed = (mean, dispersion) =>
    randomPoisson.source(uniform)(
      randomGamma.source(uniform)(1 / dispersion, mean * dispersion)(),
    )();
  return { uniform, normal, exponential, overdispersed };
}

export const SIGNATURE = ["MKI67", "TOP2A", "AURKA", "CDK1", "BIRC5"];

/**
 * 180 tumours as TPM, and their patients in a workbook. The last 6 tumours have no row, and the
 * first 3 patients have a metastasis as well. ERBB2 is amplified in a quarter, which triples the
 * hazard; the signature raises it too. Four patients have no stage.
 * The 41st library failed.
 */
export function tumourCohort(seed, letter) {
  const { uniform, normal, exponential } = generators(seed);
  const day = (number) => new Date(Date.UTC(2014, 0, 1 + Math.round(number)));
  const patients = range(177).map((index) => {
    const [age, stage] = [Math.round(62 + 10 * normal()), Math.floor(3 * uniform())];
    const [isAmplified, growth] = [uniform() < 0.25, normal()];
    const risk = 0.03 * (age - 62) + 0.4 * stage + Math.log(3) * isAmplified + 0.6 * growth;
    const [death, followed] = [(11000 * exponential()) / Math.exp(risk), 1300 + 1800 * uniform()];
    const [id, start] = [
      `${letter}${String(index + 1).padStart(3, "0")}`,
      Math.round(900 * uniform()),
    ];
    const days = Math.ceil(Math.min(death, followed));
    const [centre, batch] = [["North", "South", "West"][index % 3], 1 + Math.floor(index / 60)];
    return {
      id,
      age,
      stage: index % 50 === 9 ? null : stage,
      isAmplified,
      growth,
      start,
      days,
      died: death < followed,
      centre,
      batch,
    };
  });
  const tumours = [
    ...patients.map((patient) => ({ ...patient, name: `${patient.id}_T` })),
    ...patients.slice(0, 3).map((patient) => ({ ...patient, name: `${patient.id}_met` })),
  ];
  const symbols = hallmarkGenes().map(({ symbol }) => symbol);
  const levels = symbols.map((symbol) => {
    const isPlanted = symbol === "ERBB2" || SIGNATURE.includes(symbol);
    const [mean, drift] = [isPlanted ? 6 : 4 + 2.5 * normal(), 0.2 * normal()];
    return tumours.map(({ name, batch, growth, isAmplified }) => {
      const planted = symbol === "ERBB2" ? 4 * isAmplified : isPlanted * growth;
      return (
        2 **
        (mean + planted + drift * (batch - 2) + (name.endsWith("041_T") ? 2.5 : 0.5) * normal())
      );
    });
  });
  const totals = tumours.map((_, at) => levels.reduce((sum, row) => sum + row[at], 0));
  const tpm = levels.map((row, gene) => [
    symbols[gene],
    ...row.map((level, at) => ((1e6 * level) / totals[at]).toFixed(2)),
  ]);

  const listed = patients.slice(0, -6);
  const header = [
    "Patient ID",
    "Date of diagnosis",
    "Date of last contact",
    "Status",
    "Age",
    "Stage",
    "Centre",
    "Batch",
  ];
  const rows = listed.map(({ id, start, days, died, age, stage, centre, batch }) => [
    id,
    day(start),
    day(start + days),
    died ? "Died of disease" : "Alive",
    age,
    ["I", "II", "III"][stage] ?? null,
    centre,
    batch,
  ]);
  return {
    patients: listed,
    matrix: table([["gene", ...tumours.map(({ name }) => name)], ...tpm], "\t"),
    sheet: workbook([header, ...rows]),
  };
}

/**
 * 12 patients before and after treatment, as featureCounts writes them, with a sheet in another
 * order. Treatment quadruples the interferon-alpha genes. The library called P07_post is another
 * patient's, and one count of ALDOA is 60 times too high.
 */
export function pairedTrial(seed) {
  const { uniform, normal, overdispersed } = generators(seed);
  const samples = range(24).map((index) => {
    const [person, isAfter] = [Math.floor(index / 2), index % 2 === 1];
    const patient = `P${String(person + 1).padStart(2, "0")}`;
    const name = `${patient}_${isAfter ? "post" : "pre"}`;
    const [batch, depth] = [1 + Math.floor(person / 4), 0.6 + uniform()];
    return {
      name,
      patient,
      isAfter,
      batch,
      depth,
      donor: name === "P07_post" ? 1 : person,
      rin: (7 + 3 * uniform()).toFixed(1),
    };
  });
  const genes = hallmarkGenes();
  const isInduced = ({ sets }) => /interferon.alpha/i.test(sets);
  const rows = genes.map((gene, index) => {
    const mean = gene.symbol === "ALDOA" || isInduced(gene) ? 8 + normal() : 6.5 + 3.5 * normal();
    const [own, batches] = [
      range(12).map(() => 0.5 * normal()),
      range(4).map(() => 0.3 * normal()),
    ];
    const counts = samples.map(({ name, isAfter, batch, depth, donor }) => {
      const level = mean + own[donor] + batches[batch] + 2 * (isAfter && isInduced(gene));
      const accident = gene.symbol === "ALDOA" && name === "P03_post" ? 60 : 1;
      return overdispersed(accident * depth * 2 ** level, 0.03);
    });
    const [start, length] = [5000 * (index + 1), 500 + Math.round(4000 * uniform())];
    return [
      `${gene.id}.${1 + (index % 17)}`,
      `chr${1 + (index % 22)}`,
      start,
      start + length - 1,
      "+",
      length,
      ...counts,
    ];
  });
  const bams = samples.map(({ name }) => `aligned/${name}.sorted.bam`);
  const header = ["Geneid", "Chr", "Start", "End", "Strand", "Length", ...bams];
  const sheet = samples
    .toSorted((a, b) => a.rin - b.rin)
    .map(({ name, patient, isAfter, batch, rin }) => [
      name,
      patient,
      isAfter ? "after" : "before",
      batch,
      rin,
    ]);
  return {
    induced: genes.filter(isInduced).map(({ id }) => id),
    counts: `# Program:featureCounts v2.0.6; Command:"featureCounts" "-p" "-a" "genes.gtf"\n${table([header, ...rows], "\t")}`,
    sheet: table([["sample", "patient", "condition", "batch", "RIN"], ...sheet], ","),
  };
}
