import { useSignal } from "@preact/signals";
import { count } from "../../components/format.ts";
import { Tabs } from "../../components/Tabs.tsx";
import { DataTable } from "../../components/table/DataTable.tsx";
import type { ColumnOverview, DataOverview } from "../../engine/types.ts";
import { decisions } from "../../state/data.ts";
import { selection, selectSample } from "../../state/selection.ts";
import { Answer, Question } from "./Questions.tsx";

const TABS = [
  { name: "columns", title: "Columns of the sample sheet" },
  { name: "samples", title: "Samples" },
];

export function SampleSheet({ data }: { data: DataOverview }) {
  const opened = useSignal("columns");
  if (data.columns.length === 0) return null;
  return (
    <section class="card flush">
      <Tabs tabs={TABS} current={opened.value} opened={opened} />
      {opened.value === "columns" ? (
        <Columns columns={data.columns} />
      ) : (
        <DataTable
          key={data.samples}
          table={data.samples}
          fileName="samples-as-read.csv"
          selected={selection.value?.name}
          onPick={(name) => selectSample(name, null)}
        />
      )}
    </section>
  );
}

function Columns({ columns }: { columns: ColumnOverview[] }) {
  return (
    <div class="scrolls sheet-columns">
      <table class="plain">
        <thead>
          <tr>
            <th scope="col">Column</th>
            <th scope="col">Read as</th>
            <th scope="col" class="number">
              Missing
            </th>
            <th scope="col">Values</th>
          </tr>
        </thead>
        <tbody>
          {columns.map((column) => (
            <ColumnRow key={column.name} column={column} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function ColumnRow({ column }: { column: ColumnOverview }) {
  const own = decisions().filter(
    ({ subject, chosen }) =>
      "column" in subject && subject.column === column.name && chosen !== null,
  );
  const type = own.find(({ key }) => key.startsWith("type:"));
  return (
    <tr>
      <th scope="row">{column.name}</th>
      <td class="kind">{type ? <Answer decision={type} /> : column.kind}</td>
      <td class="number">{count(column.missing)}</td>
      <td class="values">
        {column.description}
        {own
          .filter((decision) => decision !== type)
          .map((decision) => (
            <Question key={decision.key} decision={decision} />
          ))}
      </td>
    </tr>
  );
}
