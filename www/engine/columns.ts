// A table's columns as plain arrays.

import { parsed } from "./json.ts";
import type { Column, Table } from "./types.ts";

/** Missing values are NaN among numbers and the empty string among text. */
export type Cells = Float64Array | string[];

const decoded = new WeakMap<Column, Cells>();

export function cellsOf(column: Column): Cells {
  const cells = decoded.get(column) ?? decode(column);
  decoded.set(column, cells);
  return cells;
}

function decode({ values }: Column): Cells {
  if ("text" in values) return parsed(values.text);
  if ("number" in values) return new Float64Array(values.number.bytes.buffer);
  const { levels, codes } = values.category;
  return parsed(codes).map((code) => (code === null ? "" : (levels[code] ?? "")));
}

/** The ids in the first column. */
export function rowNames(table: Table): Cells {
  return table.columns[0] ? cellsOf(table.columns[0]) : [];
}

export function rowNamed(table: Table, name: string): number {
  const names = rowNames(table);
  return Array.isArray(names) ? names.indexOf(name) : -1;
}
