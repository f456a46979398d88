// Has the browser compile the code that nearly every visit needs, while the user looks for files.
//
// Browsers compile a function at its first call and optimise it only once it has worked for a
// while, so a first run takes up to four times as long as the next.

import type { EngineClient, Inputs } from "../engine/client.ts";
import type { Task } from "../engine/types.ts";

/** Some code works for each gene, and some for each sample. */
const SIZES = [
  { genes: 20_000, samples: 24 },
  { genes: 2000, samples: 400 },
];
/** The rows repeat, which keeps the page's own thread free. */
const DIFFERENT_ROWS = 50;
/** The page numbers its own inputs from 0 up. */
const LAST_ID = 2 ** 32 - 1;

const TASK: Task = {
  kind: "run",
  analysis: "differential",
  options: { group: "group", batch: ["site"], covariates: ["age"] },
};

/** Reads and analyses a made-up cohort, for as long as the engine `isFree`. */
export async function rehearse(engine: EngineClient, isFree: () => boolean): Promise<void> {
  for (const [index, size] of SIZES.entries()) {
    if (isFree()) await engine.ask(madeUpCohort(LAST_ID - index, size), TASK);
  }
}

function madeUpCohort(id: number, { genes, samples }: (typeof SIZES)[number]): Inputs {
  const times = (count: number, text: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => text(index));
  const value = (row: number, sample: number) =>
    (8 + Math.sin((row + 1) * sample * sample) + (row === 0 ? sample % 2 : 0)).toFixed(4);
  const rows = times(DIFFERENT_ROWS, (row) => times(samples, (at) => value(row, at)).join());
  const matrix = [
    `gene,${times(samples, (sample) => `S${sample}`)}\n`,
    ...times(genes, (gene) => `G${gene},${rows[gene % DIFFERENT_ROWS]}\n`),
  ];
  const sheet = times(
    samples,
    (at) => `S${at},${at % 2 ? "treated" : "control"},site${at % 3},${30 + at / 3}\n`,
  );
  return {
    id,
    files: [
      { file: new File([matrix.join("")], "expression.csv"), role: "expression" },
      {
        file: new File([`sample,group,site,age\n${sheet.join("")}`], "samples.csv"),
        role: "samples",
      },
    ],
    choices: {},
  };
}
