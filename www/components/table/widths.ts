// How wide the columns of a grid are.

import { cellsOf } from "../../engine/columns.ts";
import type { Column, Table } from "../../engine/types.ts";
import { cellText } from "../format.ts";

/** Only a matrix has more columns, and its cells all fit the narrowest. */
export const MEASURED_COLUMNS = 40;

export function widthsOf({ columns }: Table): number[] {
  return columns.map((column, index) => widthOf(column, index < MEASURED_COLUMNS));
}

/** In pixels, from the label and a sample of the cells. */
function widthOf(column: Column, byCells: boolean): number {
  const [LETTER, MARGINS, NARROWEST, WIDEST, SAMPLE] = [7.4, 40, 88, 340, 200];
  let letters = column.label.length;
  if ("category" in column.values) {
    letters = Math.max(letters, ...column.values.category.levels.map((level) => level.length + 2));
  } else if (byCells) {
    const { length } = cellsOf(column);
    const step = Math.ceil(length / ("text" in column.values ? SAMPLE : 5));
    for (let row = 0; row < length; row += step)
      letters = Math.max(letters, cellText(column, row).length * 1.1);
  }
  return Math.round(Math.min(Math.max(letters * LETTER + MARGINS, NARROWEST), WIDEST));
}
