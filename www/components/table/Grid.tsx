// The rows and columns that are in sight, out of any number.

import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Column, Table } from "../../engine/types.ts";
import { cellText } from "../format.ts";
import { alignment, Cell } from "./Cell.tsx";
import type { Order } from "./rows.ts";
import { useRoving } from "./useRoving.ts";
import { useVirtual } from "./useVirtual.ts";
import { widthsOf } from "./widths.ts";

const ROW_HEIGHT = 34;

interface Props {
  table: Table;
  rows: number[];
  order: Order | null;
  /** The index in the table of the row to mark and to bring into sight, or -1. */
  selected: number;
  onOrder: (order: Order) => void;
  onPick?: (name: string) => void;
}

export function Grid({ table, rows, order, selected, onOrder, onPick }: Props) {
  const scroller = useRef<HTMLElement>(null);
  const widths = useMemo(() => widthsOf(table), [table]);
  const down = useVirtual(scroller, {
    count: rows.length,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    scrollPaddingEnd: ROW_HEIGHT,
  });
  const across = useVirtual(scroller, {
    count: widths.length,
    estimateSize: (index) => widths[index] ?? 0,
    horizontal: true,
    overscan: 4,
    scrollPaddingStart: widths[0],
  });
  const rovingRow = useRoving(down);
  const rovingHeader = useRoving(across);

  useEffect(() => {
    down.scrollToIndex(Math.max(rows.indexOf(selected), 0));
  }, [down, rows]);
  useEffect(() => {
    const position = rows.indexOf(selected);
    if (position >= 0) down.scrollToIndex(position);
  }, [down, rows, selected]);

  // The first column names the row, so it is always there.
  const inSight = across.getVirtualItems().filter(({ index }) => index > 0);
  const before = inSight[0] ? inSight[0].start - (widths[0] ?? 0) : 0;
  const after = across.getTotalSize() - (inSight.at(-1)?.end ?? across.getTotalSize());
  const shownRows = down.getVirtualItems();

  /** The cells of one row, with empty ones standing in for those out of sight. */
  function cells(cell: (column: Column, index: number) => ComponentChildren) {
    const at = (index: number) => table.columns[index] && cell(table.columns[index], index);
    return (
      <>
        {at(0)}
        {before > 0 && <td style={{ width: `${before}px` }} />}
        {inSight.map(({ index }) => at(index))}
        {after > 0 && <td style={{ width: `${after}px` }} />}
      </>
    );
  }

  function header(column: Column, index: number) {
    const direction =
      order?.column === index ? (order.descending ? "descending" : "ascending") : undefined;
    return (
      <th
        key={index}
        scope="col"
        class={alignment(column)}
        aria-sort={direction}
        style={{ width: `${widths[index]}px` }}
      >
        <button
          type="button"
          title={column.help || column.label}
          {...rovingHeader(index)}
          onClick={() => onOrder({ column: index, descending: direction === "ascending" })}
        >
          {column.label}
        </button>
      </th>
    );
  }

  function line(row: number, position: number) {
    const name = table.columns[0] ? cellText(table.columns[0], row) : "";
    return (
      <tr
        key={row}
        aria-rowindex={position + 2}
        class={row === selected ? "selected" : undefined}
        onClick={() => onPick?.(name)}
      >
        {cells((column, index) => (
          <td
            key={index}
            class={alignment(column)}
            title={"text" in column.values ? cellText(column, row) : undefined}
          >
            {index === 0 && onPick ? (
              <button type="button" class="link" {...rovingRow(position)}>
                {name}
              </button>
            ) : (
              <Cell column={column} row={row} />
            )}
          </td>
        ))}
      </tr>
    );
  }

  const padding = {
    paddingTop: `${shownRows[0]?.start ?? 0}px`,
    height: `${down.getTotalSize() + ROW_HEIGHT}px`,
  };
  return (
    <section
      ref={scroller}
      class={onPick ? "grid pickable" : "grid"}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
      tabIndex={0}
      aria-label={table.title}
    >
      <div style={padding}>
        <table aria-rowcount={rows.length + 1} style={{ minWidth: `${across.getTotalSize()}px` }}>
          <thead>
            <tr aria-rowindex={1}>{cells(header)}</tr>
          </thead>
          <tbody>{shownRows.map(({ index }) => line(rows[index] ?? 0, index))}</tbody>
        </table>
      </div>
      {rows.length === 0 && <p class="empty">No rows match.</p>}
    </section>
  );
}
