// Tables, printed a row at a time.

import type { Cohort } from "./cohorts.ts";

/** A heading that ends in a colon is that of numbers, which are set to the right. */
export function printHeadings(headings: string[]): void {
  console.log();
  printRow(headings.map((heading) => heading.replace(/:$/, "")));
  printRow(headings.map((heading) => (heading.endsWith(":") ? "--:" : "---")));
}

export function printRow(cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

/** What was not measured stays blank. */
export function fixed(value: number | undefined, digits: number, unit = ""): string {
  return value === undefined || Number.isNaN(value) ? "" : value.toFixed(digits) + unit;
}

export function sizeText({ genes, samples }: Pick<Cohort, "genes" | "samples">): string {
  return `${genes.toLocaleString("en")} x ${samples}`;
}
