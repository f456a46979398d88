import { cellsOf } from "../../engine/columns.ts";
import type { Column } from "../../engine/types.ts";
import { started } from "../../state/services.ts";
import { theme } from "../../state/theme.ts";
import { cellText } from "../format.ts";

export function alignment(column: Column): string | undefined {
  return "number" in column.values ? "number" : undefined;
}

/** A category carries the colour that it has in figures. */
export function Cell({ column, row }: { column: Column; row: number }) {
  const code =
    "category" in column.values
      ? column.values.category.levels.indexOf(String(cellsOf(column)[row]))
      : -1;
  const colors = started().seriesColors[theme.value];
  return (
    <>
      {code >= 0 && <span class="swatch" style={{ background: colors[code % colors.length] }} />}
      {cellText(column, row)}
    </>
  );
}
