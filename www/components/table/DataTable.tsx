// A table of any size, with search, sorting and download.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { cellsOf, rowNamed } from "../../engine/columns.ts";
import type { Table } from "../../engine/types.ts";
import { started } from "../../state/services.ts";
import { Download } from "../Download.tsx";
import { count, counted } from "../format.ts";
import { Icon, IconButton } from "../Icon.tsx";
import { Grid } from "./Grid.tsx";
import {
  defaultOrder,
  type Filter,
  matchingRows,
  type Order,
  rowsAtFirst,
  sortedRows,
} from "./rows.ts";
import { MEASURED_COLUMNS } from "./widths.ts";

interface Props {
  table: Table;
  fileName: string;
  outdated?: boolean;
  /** It comes with a screen that takes long to draw, so it waits as a long table does. */
  later?: boolean;
  filter?: Filter | null;
  onClearFilter?: () => void;
  /** The name of the row to mark. */
  selected?: string;
  onPick?: (name: string) => void;
  /** What else can be done with the rows that are shown. */
  actions?: (rows: number[]) => ComponentChildren;
}

/** The characters in the names of some 20,000 rows. */
const LONG_NAMES = 150_000;
/** The toolbar and a full grid. */
const HEIGHT = "calc(52px + min(560px, 75dvh))";

/** A long table is decoded and sorted in steps, after the rest of the screen has been painted. */
export function DataTable(props: Props) {
  const { table } = props;
  const names = table.columns[0]?.values;
  const isLong = !!names && "text" in names && names.text.length > LONG_NAMES;
  const isPutOff = useSignal(isLong || !!props.later);
  useEffect(() => {
    if (!isPutOff.value) return;
    const texts = table.columns
      .slice(0, MEASURED_COLUMNS)
      .filter(({ values }) => !("number" in values));
    return inTasks([
      ...texts.map((column) => () => cellsOf(column)),
      () => rowsAtFirst(table),
      () => {
        isPutOff.value = false;
      },
    ]);
  }, [table, isPutOff]);
  return isPutOff.value ? <div aria-busy="true" style={{ height: HEIGHT }} /> : <Rows {...props} />;
}

/** Lets the page answer between steps. Gives the function that drops those that are left. */
function inTasks(steps: (() => unknown)[]): () => void {
  const timers = steps.map((step) => setTimeout(step));
  return () => timers.forEach(clearTimeout);
}

function Rows(props: Props) {
  const { table, filter = null } = props;
  const search = useSignal("");
  const order = useSignal<Order | null>(null);
  const reordered = useSignal<number[] | null>(null);
  const sorted = reordered.value ?? rowsAtFirst(table);
  const rows = useMemo(
    () => matchingRows(table, sorted, search.value, filter),
    [table, sorted, search.value, filter],
  );
  const noun = { genes: "gene", samples: "sample", sets: "set", other: "row" }[table.rows];
  const all = counted(sorted.length, noun);
  const isPart = rows.length < sorted.length;

  return (
    <div class="data-table">
      <div class="toolbar">
        <div class="search">
          <Icon name="search" />
          <input
            type="search"
            aria-label={`Search ${table.title}`}
            placeholder={`Search ${noun}s`}
            autocomplete="off"
            spellcheck={false}
            value={search.value}
            onInput={({ currentTarget }) => {
              search.value = currentTarget.value;
            }}
          />
        </div>
        {filter && (
          <span class="chip">
            {filter.value}
            <IconButton
              icon="close"
              label="Show all rows"
              onClick={() => props.onClearFilter?.()}
            />
          </span>
        )}
        <span class="muted row-count" role="status">
          {isPart ? `${count(rows.length)} of ${all}` : all}
        </span>
        {props.actions?.(rows)}
        <Download
          name={props.fileName}
          outdated={props.outdated}
          content={() => started().display.csv(table, Uint32Array.from(rows))}
        >
          {isPart ? `CSV of these ${count(rows.length)}` : "CSV"}
        </Download>
        <Download
          name={props.fileName.replace(/\.csv$/, ".xlsx")}
          outdated={props.outdated}
          content={() => started().display.workbook(table, Uint32Array.from(rows))}
        >
          Excel
        </Download>
      </div>
      <Grid
        table={table}
        rows={rows}
        order={order.value ?? defaultOrder(table)}
        selected={props.selected === undefined ? -1 : rowNamed(table, props.selected)}
        onOrder={(next) => {
          order.value = next;
          const rows = sortedRows(table, next);
          // Sorting and drawing the rows in one task would block the page for too long.
          setTimeout(() => {
            reordered.value = rows;
          });
        }}
        onPick={props.onPick}
      />
    </div>
  );
}
