// Starting, and reading each format, in a fresh page.

import { copyFileSync, existsSync } from "node:fs";
import { type Cohort, filesOf } from "../cohorts.ts";
import { type Paths, pick } from "../page.ts";
import { flagsOf } from "./command.ts";
import type { Feature } from "./feature.ts";
import { type FormatName, writtenAs } from "./formats.ts";
import type { Tab } from "./tab.ts";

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
  const counts: Cohort = { ...cohort, scale: "counts" };
  const written = (format: FormatName, from: Cohort) =>
    reading(format, from, () => ({ expression: writtenAs(format, from) }));

  const workbook = expression.replace(/\.csv$/, ".xlsx");
  const xlsx = reading("xlsx", cohort, () => ({ expression: [workbook] }));
  async function withWorkbook(tab: Tab) {
    if (!existsSync(workbook)) {
      await tab.show(cohort, "prepare");
      copyFileSync(await tab.save('[title$=".xlsx"]'), workbook);
    }
    return xlsx.inPage(tab);
  }

  return [
    reading("csv", cohort, () => ({ expression: [expression] })),
    ...(["tsv", "gzip", "gct", "geo"] as const).map((format) => written(format, cohort)),
    ...(["featurecounts", "per-sample"] as const).map((format) => written(format, counts)),
    { ...xlsx, inPage: withWorkbook },
    {
      ...reading("gmt", cohort, () => ({ sets: [sets] })),
      command: (out) => ["over-representation", ...flagsOf({ sets, genes: "G0,G1,G2,G3,G4", out })],
    },
  ];
}

/** No command only reads, so one that adds little to it stands in. */
function reading(format: string, { scale }: Cohort, paths: () => Paths): Feature {
  return {
    name: `import ${format}`,
    async inPage(tab) {
      const page = await tab.fresh();
      await pick(page, paths());
      return () =>
        page.evaluate(async (scale) => void (await ogive.load(picked, { scale })), scale);
    },
    shows: ".workspace",
    command: (out) => ["heatmap", ...flagsOf({ ...paths(), scale, top: 2, out })],
  };
}
