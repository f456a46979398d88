// Starting, and reading each format, in a fresh page.

import { copyFileSync, existsSync } from "node:fs";
import { type Cohort, filesOf } from "../cohorts.ts";
import { type Paths, pick } from "../page.ts";
import { flagsOf } from "./command.ts";
import type { Feature } from "./feature.ts";
import { type FormatName, writtenAs } from "./formats.ts";
import type { Study } from "./study.ts";

/** What the page reads of a workbook once unzipped (docs/limits.md), and its shortest cell. */
const WORKBOOK_MB = 400;
const CELL_BYTES = "<c><v>0</v></c>".length;

export const startUp: Feature = {
  name: "start-up",
  async inPage(tab) {
    await tab.fresh();
    return () => tab.fresh();
  },
  command: () => ["--version"],
};

export function imports(cohort: Cohort): Feature[] {
  const { expression, sets } = filesOf(cohort);
  const { scale } = cohort;
  const counts: Cohort = { ...cohort, scale: "counts" };
  const written = (format: FormatName, from: Cohort) =>
    reading(format, { scale: from.scale }, () => ({ expression: writtenAs(format, from) }));

  return [
    reading("csv", { scale }, () => ({ expression: [expression] })),
    ...(["tsv", "gzip", "gct", "geo"] as const).map((format) => written(format, cohort)),
    ...(["featurecounts", "per-sample"] as const).map((format) => written(format, counts)),
    readingWorkbook(cohort),
    {
      ...reading("gmt", { scale }, () => ({ sets: [sets] })),
      command: (out) => ["over-representation", ...flagsOf({ sets, genes: "G0,G1,G2,G3,G4", out })],
    },
  ];
}

export function importOf({ shared, files }: Study): Feature {
  return reading("cohort", shared, files);
}

/** The page itself writes the workbook. */
function readingWorkbook(cohort: Cohort): Feature {
  const workbook = filesOf(cohort).expression.replace(/\.csv$/, ".xlsx");
  const feature = reading("xlsx", { scale: cohort.scale }, () => ({ expression: [workbook] }));
  const megabytes = (cohort.genes * cohort.samples * CELL_BYTES) / 1e6;
  if (megabytes > WORKBOOK_MB) {
    const obstacle = `A workbook of this size unzips to over ${megabytes} MB, and the page takes ${WORKBOOK_MB}`;
    return { ...feature, obstacle };
  }
  return {
    ...feature,
    async inPage(tab) {
      if (!existsSync(workbook)) {
        await tab.show(cohort, "prepare");
        copyFileSync(await tab.save('[title$=".xlsx"]'), workbook);
      }
      return feature.inPage(tab);
    },
  };
}

/** No command only reads, so one that adds little to it stands in. */
function reading(format: string, shared: object, files: () => Paths): Feature {
  return {
    name: `import ${format}`,
    async inPage(tab) {
      // Before the first wait, so that writing them does not count against the time limit.
      const paths = files();
      const page = await tab.fresh();
      await pick(page, paths);
      return () => page.evaluate(async (shared) => void (await ogive.load(picked, shared)), shared);
    },
    shows: ".workspace",
    command: (out) => ["heatmap", ...flagsOf({ ...files(), ...shared, top: 2, out })],
  };
}
