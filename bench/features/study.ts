// A cohort, with all that analyses need to be told about it.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fail } from "../../scripts/shell.ts";
import { type Cohort, filesOf } from "../cohorts.ts";
import { sizeText } from "../markdown.ts";
import type { Analysis, OptionSpec, Paths } from "../page.ts";
import type { Tab } from "./tab.ts";

export interface Study {
  size: string;
  /** Simulated files are written when they are first asked for. */
  files(): Paths;
  /** Options of the preparation. */
  shared: Record<string, string>;
  /** The value of an option that speaks of the sample sheet, or undefined for its default. */
  column(option: OptionSpec): string | undefined;
  genes(count: number): string[];
}

/** For the options that have no default, or whose guess the simulated sheet would leave open. */
const COLUMNS: Record<string, string> = {
  group: "group",
  time: "time",
  event: "event",
  pair: "pair",
  role: "role",
  stratum: "stratum",
  with: "age",
};

export function simulated(cohort: Cohort): Study {
  return {
    size: sizeText(cohort),
    files() {
      const { expression, samples, sets } = filesOf(cohort);
      return { expression: [expression], samples: [samples], sets: [sets] };
    },
    shared: { scale: cohort.scale },
    column: ({ name, needed, guessed }) => (needed || guessed ? COLUMNS[name] : undefined),
    genes: (count) => Array.from({ length: count }, (_, gene) => `G${20 * gene}`),
  };
}

/** Each of `settings` is `option=value`. One that no analysis has is taken for the preparation. */
export async function inFolder(
  folder: string,
  settings: string[],
  catalog: Analysis[],
  tab: Tab,
): Promise<Study> {
  const file = (...names: string[]) =>
    names.map((name) => resolve(folder, name)).find(existsSync) ??
    fail(`${folder} has no ${names.join(" or ")}.`);
  const files = {
    expression: [file("expression.csv", "expression.csv.gz")],
    samples: [file("samples.csv")],
  };
  const given = new Map(settings.map(optionAndValue));
  const declared = catalog.flatMap(({ options }) => options.map(({ name }) => name));
  const shared = Object.fromEntries([...given].filter(([name]) => !declared.includes(name)));

  const loaded = { files: () => files, shared };
  const { genes, samples } = await prepared(tab, loaded).catch((error) =>
    fail(`${folder} cannot be used. ${error.message.split("\n")[0]}`),
  );
  return {
    ...loaded,
    size: sizeText({ genes: genes.length, samples }),
    column: ({ name }) => given.get(name),
    // Evenly spread over those that pass the filter.
    genes: (count) => genes.filter((_, row) => (row * count) % genes.length < count),
  };
}

function optionAndValue(setting: string): [string, string] {
  const [, name, value] = /^([\w-]+)=(.+)$/.exec(setting) ?? [];
  if (!name || !value)
    fail(`--column takes option=name, such as group=treatment, not "${setting}".`);
  return [name.replaceAll("-", "_"), value];
}

async function prepared(tab: Tab, study: Pick<Study, "files" | "shared">) {
  const page = await tab.hold(study);
  const found = await page.evaluate(async () => {
    const { results = {} } = (await ogive.run("prepare", {})).tables;
    const [genes = [], ...columns] = Object.values(results);
    const samples = columns.filter(([first]) => typeof first === "number").length;
    return { genes: genes.map(String), samples };
  });
  await tab.close();
  return found;
}
