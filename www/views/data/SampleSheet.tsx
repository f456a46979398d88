import { useSignal } from "@preact/signals";
import { count } from "../../components/format.ts";
import { Tabs } from "../../components/Tabs.tsx";
import { DataTable } from "../../components/table/DataTable.tsx";
import { SmallTable } from "../../components/table/SmallTable.tsx";
import type { ColumnKind, ColumnOverview, DataOverview } from "../../engine/types.ts";
import { decisions } from "../../state/data.ts";
import { selection, selectSample } from "../../state/selection.ts";
import { Answer, Question } from "./Questions.tsx";

const TABS = [
  { name: "columns", title: "Columns of the sample sheet" },
  { name: "samples", title: "Samples" },
  { name: "values", title: "First values of the matrix" },
];

const KINDS: Record<ColumnKind, string> = {
  number: "Numbers",
  category: "Groups",
  date: "Dates",
  text: "Ids or free text",
};

export function SampleSheet({ data }: { data: DataOverview }) {
  const opened = useSignal("");
  const tabs = TABS.slice(data.columns.length === 0 ? 1 : 0);
  const current = (tabs.find(({ name }) => name === opened.value) ?? tabs[0])?.name ?? "";
  return (
    <section class="card flush">
      <Tabs tabs={tabs} current={current} opened={opened}>
        {current === "columns" && <Columns columns={data.columns} />}
        {current === "values" && <SmallTable table={data.preview} />}
        {current === "samples" && (
          <DataTable
            key={data.samples}
            table={data.samples}
            later={opened.value === ""}
            fileName="samples-as-read.csv"
            selected={selection.value?.name}
            onPick={(name) => selectSample(name, null)}
          />
        )}
      </Tabs>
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
      <td class="kind">{type ? <Answer decision={type} /> : KINDS[column.kind]}</td>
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
