// What an option that names something in the data can be set to.

import type { Options } from "../engine/client.ts";
import { rowNames } from "../engine/columns.ts";
import type { ColumnOverview, DataOverview, Names, OptionSpec } from "../engine/types.ts";

const COLUMNS: Partial<Record<Names, { fits: (column: ColumnOverview) => boolean; noun: string }>> =
  {
    any_column: { fits: (column) => column.levels.length > 1, noun: "a sample sheet" },
    number_column: {
      fits: (column) => column.numeric && column.levels.length > 1,
      noun: "a sample sheet with a column of numbers",
    },
    category_column: {
      fits: (column) => column.kind !== "date" && column.levels.length > 1,
      noun: "a sample sheet with a column of groups",
    },
  };

/** Null for an option that is typed instead of picked. */
export function pickable(
  spec: OptionSpec,
  options: Options,
  data: DataOverview | null,
): string[] | null {
  const columns = data?.columns ?? [];
  if (spec.levels_of) {
    return columns.find(({ name }) => name === options[spec.levels_of ?? ""])?.levels ?? [];
  }
  const names = spec.kind.type === "text" ? spec.kind.names : null;
  if (names === "sample")
    return data ? Array.from<string | number, string>(rowNames(data.samples), String) : [];
  const rule = names && COLUMNS[names];
  if (!rule) return null;
  // Numbers can serve as groups, but columns that are groups are the likelier pick.
  const rank = (column: ColumnOverview) =>
    Number(names === "category_column" && column.kind !== "category");
  return columns
    .filter(rule.fits)
    .sort((a, b) => rank(a) - rank(b))
    .map(({ name }) => name);
}

/** What the data would need so that every needed option can be set. */
export function lackedBy(specs: OptionSpec[], data: DataOverview | null): string | null {
  for (const spec of specs) {
    const rule =
      spec.needed && spec.kind.type === "text" && spec.kind.names && COLUMNS[spec.kind.names];
    if (rule && !data?.columns.some(rule.fits)) return rule.noun;
  }
  return null;
}
