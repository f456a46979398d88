// The table of all features, in the page and on the command line.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fail } from "../../scripts/shell.ts";
import { fixed, printHeadings, printRow, sizeText } from "../markdown.ts";
import { blockedText, type Site } from "../page.ts";
import { analyses, analysesOfCounts, isSimulation } from "./analyses.ts";
import { costOfCommand } from "./command.ts";
import { type Feature, Refusal, SIZES } from "./feature.ts";
import { gestures, WHOLE_GENOME } from "./gestures.ts";
import { importOf, imports, startUp } from "./imports.ts";
import { costInPage } from "./measure.ts";
import { saving } from "./saving.ts";
import { inFolder, simulated } from "./study.ts";
import { Tab } from "./tab.ts";

export interface Settings {
  sizes: string[];
  /** Holds a cohort to time in place of the simulated ones. */
  folder: string | undefined;
  /** Its options, each as `option=name`. */
  columns: string[];
  isWanted: (name: string) => boolean;
  /** For each cell. */
  limitSeconds: number;
  /** The program's path, or null to time the page alone. */
  command: string | null;
}

const IN_PAGE = [
  "Page, s:",
  "Then drawn, s:",
  "Processor, s:",
  "Engine, MB:",
  "Tab, MB:",
  "Page blocked, ms:",
];
const ON_COMMAND_LINE = ["Command, s:", "Command, MB:"];

export async function timeFeatures(site: Site, settings: Settings): Promise<void> {
  const cohortOf = (size: string) =>
    SIZES[size] ?? fail(`There is no size "${size}". Choose ${Object.keys(SIZES).join(", ")}.`);
  const cohorts = settings.sizes.map(cohortOf);
  const tab = new Tab(site);
  const catalog = await (await tab.fresh()).evaluate(() => ogive.analyses);
  const ofData = catalog.filter((analysis) => !isSimulation(analysis));

  async function print(size: string, features: Feature[]) {
    for (const feature of features.filter(({ name }) => settings.isWanted(name))) {
      const cells = feature.obstacle
        ? failed(new Refusal(feature.obstacle), [...IN_PAGE, ...ON_COMMAND_LINE])
        : [...(await pageCells(tab, feature, settings)), ...commandCells(feature, site, settings)];
      printRow([feature.name, size, ...cells]);
    }
  }

  const own = settings.folder && (await inFolder(settings.folder, settings.columns, ofData, tab));
  printHeadings(["Feature", "Size", ...IN_PAGE, ...ON_COMMAND_LINE]);
  if (own) {
    await print(own.size, [importOf(own), ...analyses(ofData, own)]);
    return tab.close();
  }
  await print("", [
    startUp,
    ...analyses(catalog.filter(isSimulation), simulated(cohortOf("small"))),
  ]);
  await print(sizeText(WHOLE_GENOME), gestures);
  for (const cohort of cohorts) {
    await print(sizeText(cohort), [
      ...imports(cohort),
      ...analyses(ofData, simulated(cohort)),
      ...analysesOfCounts(ofData, simulated({ ...cohort, scale: "counts" })),
      ...saving(cohort),
    ]);
  }
  await tab.close();
}

async function pageCells(tab: Tab, feature: Feature, { limitSeconds }: Settings) {
  try {
    const cost = await costInPage(tab, feature, limitSeconds);
    return [
      ...[cost.seconds, cost.drawingSeconds, cost.processorSeconds].map((time) => fixed(time, 2)),
      ...[cost.engineMegabytes, cost.tabMegabytes].map((megabytes) => fixed(megabytes, 0)),
      blockedText(cost.blockedMs),
    ];
  } catch (error) {
    // It may still be working.
    if (!(error instanceof Refusal)) await tab.close();
    return failed(error, IN_PAGE);
  }
}

function commandCells(feature: Feature, { threads }: Site, { command, limitSeconds }: Settings) {
  if (!command || !feature.command) return ON_COMMAND_LINE.map(() => "");
  const out = mkdtempSync(join(tmpdir(), "ogive-bench-"));
  try {
    const words = [...feature.command(out), "--threads", String(threads)];
    const { seconds, megabytes } = costOfCommand(command, words, limitSeconds);
    return [fixed(seconds, 2), fixed(megabytes, 0)];
  } catch (error) {
    return failed(error, ON_COMMAND_LINE);
  } finally {
    rmSync(out, { recursive: true });
  }
}

/** The reason, in the first of the columns. */
function failed(error: unknown, columns: string[]): string[] {
  const message = String(error instanceof Error ? error.message : error);
  const [sentence = ""] = message.replace(/^(page.evaluate: )?error: /i, "").split(/\n|\. /);
  const reason = error instanceof Refusal ? `cannot run: ${sentence}` : sentence;
  return columns.map((_, column) => (column === 0 ? reason.replaceAll("|", "\\|") : ""));
}
