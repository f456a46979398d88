// Which rows of a table are shown, and in what order.

import { type Cells, cellsOf } from "../../engine/columns.ts";
import type { Column, Table } from "../../engine/types.ts";

export interface Order {
  column: number;
  descending: boolean;
}

/** Only the rows with this value in this column. */
export interface Filter {
  column: string;
  value: string;
}

/** The strongest evidence comes first; a table without p-values keeps the core's order. */
export function defaultOrder(table: Table): Order | null {
  const column =
    table.rows === "genes" ? table.columns.findIndex(({ name }) => name === "p_value") : -1;
  return column < 0 ? null : { column, descending: false };
}

/** Missing values come last in either direction, and ties keep the core's order. */
export function sortedRows(table: Table, order: Order | null): number[] {
  const first = table.columns[0];
  const rows = Array.from({ length: first ? cellsOf(first).length : 0 }, (_, row) => row);
  const column = order && table.columns[order.column];
  if (!column) return rows;

  const keys = comparable(column);
  const isMissing = (row: number) => keys[row] === "" || Number.isNaN(keys[row]);
  const sign = order.descending ? -1 : 1;
  const present = rows.filter((row) => !isMissing(row));
  present.sort((a, b) => {
    const x = keys[a] ?? 0;
    const y = keys[b] ?? 0;
    return x < y ? -sign : x > y ? sign : 0;
  });
  return present.concat(rows.filter(isMissing));
}

/** Rows in which any text holds any of the comma-separated terms. Whole ids come first. */
export function matchingRows(
  table: Table,
  rows: number[],
  search: string,
  filter: Filter | null,
): number[] {
  const filtered = table.columns.find(({ name }) => name === filter?.column);
  const cells = filtered && cellsOf(filtered);
  const kept = cells ? rows.filter((row) => cells[row] === filter?.value) : rows;

  const terms = search
    .toLowerCase()
    .split(",")
    .map((term) => term.trim())
    .filter(Boolean);
  if (terms.length === 0) return kept;
  const texts = table.columns
    .filter(({ values }) => !("number" in values))
    .map(comparable) as string[][];
  const found = kept.filter((row) =>
    texts.some((text) => terms.some((term) => text[row]?.includes(term))),
  );
  const isExact = (row: number) => terms.includes(texts[0]?.[row] ?? "");
  return found.filter(isExact).concat(found.filter((row) => !isExact(row)));
}

const lowerCased = new WeakMap<Column, string[]>();

function comparable(column: Column): Cells {
  const cells = cellsOf(column);
  if (!Array.isArray(cells)) return cells;
  const lower = lowerCased.get(column) ?? cells.map((cell) => cell.toLowerCase());
  lowerCased.set(column, lower);
  return lower;
}
