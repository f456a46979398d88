import { type Signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Tabs } from "../../components/Tabs.tsx";
import { DataTable } from "../../components/table/DataTable.tsx";
import type { Filter } from "../../components/table/rows.ts";
import type { Result } from "../../state/analyses.ts";
import { inspect, selection, selectSample } from "../../state/selection.ts";
import { GeneListActions } from "./GeneListActions.tsx";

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
      <Tabs tabs={tables} current={table.name} opened={opened}>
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
          actions={(rows) =>
            table.rows === "genes" && <GeneListActions table={table} rows={rows} />
          }
        />
      </Tabs>
    </section>
  );
}
