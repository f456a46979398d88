import type { Table } from "../../engine/types.ts";
import { cellText } from "../format.ts";
import { alignment, Cell } from "./Cell.tsx";
import { sortedRows } from "./rows.ts";

/** A few rows, shown whole. */
export function SmallTable({ table }: { table: Table }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
    <section class="scrolls" tabIndex={0} aria-label={table.title}>
      <table class="plain">
        <thead>
          <tr>
            {table.columns.map((column) => (
              <th key={column.name} scope="col" class={alignment(column)} title={column.help}>
                {column.label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sortedRows(table, null).map((row) => (
            <tr key={row}>
              {table.columns.map((column) => (
                <td key={column.name} class={alignment(column)}>
                  <Cell column={column} row={row} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** One row of a table, as a list of labels and values. */
export function RowFacts({ table, row }: { table: Table; row: number }) {
  const MOST = 40;
  const columns = table.columns.slice(1, MOST).filter((column) => cellText(column, row) !== "");
  return (
    <dl class="facts">
      {columns.map((column) => (
        <div key={column.name} title={column.help}>
          <dt>{column.label}</dt>
          <dd>
            <Cell column={column} row={row} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
