// Handing a result on to other analyses, as the file that the command line would pass.

import { signal } from "@preact/signals";
import type { InputFile, Inputs, Options } from "../engine/client.ts";
import type { Product, Table } from "../engine/types.ts";
import { analysisNamed, type Result } from "./analyses.ts";
import { addFiles, inputs, overview, sharedOptions } from "./data.ts";
import { DATA_SCREEN, goTo, openAnalysis, replaceData } from "./navigation.ts";
import { started } from "./services.ts";

/** The data that a derived matrix took the place of, for as long as that matrix is loaded. */
export const origin = signal<{ inputs: Inputs; options: Options; derived: File } | null>(null);

export async function handOn(product: Product, { report, recipe }: Result): Promise<void> {
  const named = (name: string | null) => report.tables.find((table) => table.name === name);
  const table = named(product.table);
  if (!table) return;
  const stem = recipe.analysis;

  if (product.kind === "ranks") {
    const ranks = await asFile(withColumns(table, [product.column]), `${stem}-ranks.csv`);
    const preranked = analysisNamed("preranked");
    if (preranked) openAnalysis(preranked, { ranks });
  } else if (product.kind === "columns") {
    const file = await asFile(withColumns(table, product.columns), `${stem}-columns.csv`);
    goTo(DATA_SCREEN);
    await addFiles([file], "samples");
  } else {
    const derived = await asFile(table, `${stem}-matrix.csv`);
    const files: InputFile[] = [{ file: derived, role: "expression" }];
    const sheet = named(product.sheet) ?? overview.value?.samples;
    if (sheet && sheet.columns.length > 1)
      files.push({ file: await asFile(sheet, `${stem}-samples.csv`), role: "samples" });
    origin.value = { inputs: inputs.value, options: sharedOptions.value, derived };
    await replaceData(files, { scale: "log" });
  }
}

export function returnToOrigin(): void {
  if (origin.value)
    replaceData(origin.value.inputs.files, origin.value.options, origin.value.inputs.choices);
  origin.value = null;
}

function withColumns(table: Table, names: string[]): Table {
  return {
    ...table,
    columns: table.columns.filter(({ name }, index) => index === 0 || names.includes(name)),
  };
}

async function asFile(table: Table, name: string): Promise<File> {
  return new File([await started().display.csv(table)], name);
}
