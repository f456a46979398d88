import { type Signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Icon } from "../../components/Icon.tsx";
import { Tabs } from "../../components/Tabs.tsx";
import { DataTable } from "../../components/table/DataTable.tsx";
import type { Filter } from "../../components/table/rows.ts";
import { rowNames } from "../../engine/columns.ts";
import type { Table } from "../../engine/types.ts";
import { analysisNamed, type Result } from "../../state/analyses.ts";
import { openAnalysis } from "../../state/navigation.ts";
import { inspect, selection, selectSample } from "../../state/selection.ts";

interface Props {
  result: Result;
  outdated: boolean;
  /** Applies to the main table. */
  filter: Signal<Filter | null>;
}

export function ResultTables({ result, outdated, filter }: Props) {
  const { tables } = result.report;
  const opened = useSignal("");
  useEffect(() => {
    if (filter.value) opened.value = "";
  }, [filter.value, opened]);

  const table = tables.find(({ name }) => name === opened.value) ?? tables[0];
  if (!table) return null;
  const select = {
    genes: inspect,
    samples: selectSample,
    sets: inspect,
    other: null,
  }[table.rows];
  return (
    <section class="card flush">
      <Tabs tabs={tables} current={table.name} opened={opened} />
      <DataTable
        key={table}
        table={table}
        fileName={`${result.recipe.analysis}-${table.name}.csv`}
        outdated={outdated}
        filter={table === tables[0] ? filter.value : null}
        onClearFilter={() => {
          filter.value = null;
        }}
        selected={selection.value?.name}
        onPick={select ? (name) => select(name, result) : undefined}
        actions={(rows) => table.rows === "genes" && <ToHeatmap table={table} rows={rows} />}
      />
    </section>
  );
}

function ToHeatmap({ table, rows }: { table: Table; rows: number[] }) {
  const MOST = 50;
  const heatmap = analysisNamed("heatmap");
  if (!heatmap || rows.length < 2) return null;
  const genes = () => rows.slice(0, MOST).map((row) => rowNames(table)[row]);
  return (
    <button
      type="button"
      class="button quiet"
      onClick={() => openAnalysis(heatmap, { genes: genes() })}
    >
      <Icon name="arrow" />
      Heatmap of {rows.length > MOST ? `the first ${MOST}` : "these"}
    </button>
  );
}
