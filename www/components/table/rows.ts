// Which rows of a table are shown, and in what order.

import { type Cells, cellsOf, rowNames } from "../../engine/columns.ts";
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
  const column = order && table.columns[order.column];
  if (!column) return [...rowNames(table).keys()];

  const keys = comparable(column);
  return Array.isArray(keys) ? byText(keys, order) : byNumber(keys, order);
}

const firstOrders = new WeakMap<Table, number[]>();

/** In the default order. */
export function rowsAtFirst(table: Table): number[] {
  const rows = firstOrders.get(table) ?? sortedRows(table, defaultOrder(table));
  firstOrders.set(table, rows);
  return rows;
}

function byText(keys: string[], { descending }: Order): number[] {
  const sign = descending ? -1 : 1;
  return [...keys.keys()].sort((a, b) => {
    const x = keys[a];
    const y = keys[b];
    if (x === y) return 0;
    if (!x || !y) return x ? -1 : 1;
    return x < y ? -sign : sign;
  });
}

/** The numbers alone sort several times faster than rows with a comparison do. */
function byNumber(numbers: Float64Array, { descending }: Order): number[] {
  const keys = descending ? numbers.map((number) => -number) : numbers;
  const sorted = keys.toSorted();
  const rows = new Array<number>(keys.length);
  const placedTies = new Uint32Array(keys.length);
  keys.forEach((key, row) => {
    const first = firstPlace(sorted, key);
    const ties = placedTies[first] ?? 0;
    rows[first + ties] = row;
    placedTies[first] = ties + 1;
  });
  return rows;
}

/** NaN comes after all numbers. */
function firstPlace(sorted: Float64Array, key: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const other = sorted[middle] as number;
    if (other < key || (Number.isNaN(key) && !Number.isNaN(other))) low = middle + 1;
    else high = middle;
  }
  return low;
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
