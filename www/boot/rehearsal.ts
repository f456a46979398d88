// Has the browser compile the code that nearly every visit needs, while the user looks for files.
//
// Browsers compile a function at its first call and optimise it only once it has worked for a
// while, so a first run takes up to four times as long as the next.

import type { EngineClient, Inputs } from "../engine/client.ts";
import type { Task } from "../engine/types.ts";

const GENES = 20_000;
const SAMPLES = 24;
/** The rows repeat, which keeps the page's own thread free. */
const DIFFERENT_ROWS = 50;
/** The page numbers its own inputs from 0 up. */
const INPUTS_ID = 2 ** 32 - 1;

const TASKS: Task[] = [
  { kind: "read" },
  { kind: "run", analysis: "differential", options: { group: "group", covariates: ["age"] } },
];

/** Reads and analyses a made-up cohort, for as long as the engine `isFree`. */
export async function rehearse(engine: EngineClient, isFree: () => boolean): Promise<void> {
  const inputs = madeUpCohort();
  for (const task of TASKS) if (isFree()) await engine.ask(inputs, task);
}

function madeUpCohort(): Inputs {
  const times = (count: number, text: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => text(index));
  const value = (row: number, sample: number) =>
    (8 + Math.sin((row + 1) * sample * sample) + (row === 0 ? sample % 2 : 0)).toFixed(4);
  const rows = times(DIFFERENT_ROWS, (row) => times(SAMPLES, (at) => value(row, at)).join());
  const matrix = [
    `gene,${times(SAMPLES, (sample) => `S${sample}`)}\n`,
    ...times(GENES, (gene) => `G${gene},${rows[gene % DIFFERENT_ROWS]}\n`),
  ];
  const sheet = times(SAMPLES, (at) => `S${at},${at % 2 ? "treated" : "control"},${30 + at / 3}\n`);
  return {
    id: INPUTS_ID,
    files: [
      { file: new File([matrix.join("")], "expression.csv"), role: "expression" },
      { file: new File([`sample,group,age\n${sheet.join("")}`], "samples.csv"), role: "samples" },
    ],
    choices: {},
  };
}
