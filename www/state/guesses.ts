// What the options that were left to the data turned out to be.

import type { Options } from "../engine/client.ts";
import type { AnalysisState } from "./analyses.ts";

/** A result's summary holds each guess under the option's name, for a column with `_column`. */
export function guessesOf({ entry, result, options }: AnalysisState): Options {
  const last = result.value.value;
  if (!last) return {};
  const used = (name: string) =>
    last.report.summary.find((value) => [name, `${name}_column`].includes(value.name))?.value;
  const wasLeft = (name: string) => !(name in last.recipe.options);
  // A guess among the values of a column holds only while the column does.
  const stands = (column: string | null) =>
    !column || (options.value[column] ?? used(column)) === used(column);
  const guessed = entry.options.filter(
    ({ name, guessed, levels_of }) => guessed && wasLeft(name) && stands(levels_of) && used(name),
  );
  return Object.fromEntries(guessed.map(({ name }) => [name, used(name)]));
}
