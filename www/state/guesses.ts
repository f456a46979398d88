// What the options that were left to the data turned out to be.

import type { Options } from "../engine/client.ts";
import type { OptionSpec } from "../engine/types.ts";
import type { AnalysisState } from "./analyses.ts";

/** A result's summary holds each guess under the option's name, for a column with `_column`. */
export function guessesOf({ entry, result, recipe }: AnalysisState): Options {
  const last = result.value.value;
  if (!last) return {};
  const used = (name: string) =>
    last.report.summary.find((value) => [name, `${name}_column`].includes(value.name))?.value;
  const guessed = entry.options.filter(({ guessed }) => guessed);
  // Another time has another status, and another column other groups.
  const isChanged = ({ name, levels_of }: OptionSpec) =>
    !levels_of &&
    (recipe.value.options[name] ?? used(name)) !== (used(name) ?? last.recipe.options[name]);
  if (guessed.some(isChanged)) return {};
  const left = guessed.filter(({ name }) => !(name in last.recipe.options));
  return Object.fromEntries(left.map(({ name }) => [name, used(name)]));
}
