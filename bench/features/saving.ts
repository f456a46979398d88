// Projects, the report and tables as files.

import { copyFileSync, existsSync } from "node:fs";
import { type Cohort, filesOf } from "../cohorts.ts";
import { flagsOf } from "./command.ts";
import type { Feature } from "./feature.ts";
import type { Tab } from "./tab.ts";

const OPTIONS = { group: "group" };
const PROJECT_BUTTON = '[title^="Save project-with-data"]';

/** All save or open one differential analysis, which the command has to run as well. */
export function saving(cohort: Cohort): Feature[] {
  const { expression, samples } = filesOf(cohort);
  const project = expression.replace(/\.csv$/, ".ogive");
  const differential = (out: string, ...words: string[]) => [
    ...["differential", ...flagsOf({ expression, samples, scale: "log", ...OPTIONS, out })],
    ...words,
  ];
  const withResult = (tab: Tab) => tab.show(cohort, "differential", OPTIONS);
  const withMatrix = (tab: Tab) => tab.show(cohort, "prepare");
  async function onSaveScreen(tab: Tab) {
    // Without the results of earlier features.
    await tab.close();
    await withResult(tab);
    await tab.goTo("save");
    await tab.drawn(PROJECT_BUTTON);
  }
  const pressing =
    (selector: string, ready: (tab: Tab) => Promise<unknown>) => async (tab: Tab) => {
      await ready(tab);
      return () => tab.save(selector);
    };

  return [
    { name: "save csv", inPage: pressing('[title$=".csv"]', withResult) },
    {
      name: "save workbook",
      inPage: pressing('[title$=".xlsx"]', withResult),
      command: (out) => differential(out, "--xlsx"),
    },
    { name: "save png", inPage: pressing('[title$=".png"]', withResult) },
    { name: "save matrix", inPage: pressing('[title$=".csv"]', withMatrix) },
    {
      name: "save report",
      inPage: pressing('[title$="report.html"]', onSaveScreen),
      command: (out) => differential(out, "--report", `${out}/report.html`),
    },
    {
      name: "save project",
      inPage: pressing(PROJECT_BUTTON, onSaveScreen),
      command: (out) => differential(out, "--save", `${out}/project.ogive`, "--with-data"),
    },
    {
      name: "open project",
      async inPage(tab) {
        if (!existsSync(project)) {
          await onSaveScreen(tab);
          copyFileSync(await tab.save(PROJECT_BUTTON), project);
        }
        const page = await tab.fresh();
        return async () => {
          await page.locator("input[type=file]").first().setInputFiles(project);
          await page.waitForFunction(() => document.querySelector(".result"));
        };
      },
      shows: ".result",
      command: (out) => ["run", project, "--out", out],
    },
  ];
}
