// Where the genes that a table shows can go next.

import { count } from "../../components/format.ts";
import { Icon } from "../../components/Icon.tsx";
import { cellsOf, rowNames } from "../../engine/columns.ts";
import type { Table } from "../../engine/types.ts";
import { analysisNamed } from "../../state/analyses.ts";
import { geneCount } from "../../state/genes.ts";
import { openAnalysis, screen } from "../../state/navigation.ts";

const HEATMAP_ROWS = 50;
const FDR = 0.05;
/** Enrichment needs a list that is neither a handful nor most of the genes. */
const [FEWEST_FOR_SETS, MOST_FOR_SETS] = [5, 5000];

export function GeneListActions({ table, rows }: { table: Table; rows: number[] }) {
  const qValues = table.columns.find(({ name }) => name === "q_value");
  const isWhole = rows.length === rowNames(table).length;
  const listed =
    qValues && isWhole ? rows.filter((row) => Number(cellsOf(qValues)[row]) <= FDR) : rows;
  const these = listed.length < rows.length ? `the ${count(listed.length)} at 5% FDR` : "these";
  // Without a search or a q-value, nothing has picked these genes out from the others.
  const isPicked = !!qValues || rows.length < geneCount.value / 2;

  function action(id: string, label: string, chosen: number[]) {
    const analysis = analysisNamed(id);
    if (!analysis || screen.value === id) return null;
    const genes = () => chosen.map((row) => rowNames(table)[row]);
    return (
      <button
        type="button"
        class="button quiet"
        onClick={() => openAnalysis(analysis, { genes: genes() })}
      >
        <Icon name="arrow" />
        {label}
      </button>
    );
  }

  const first = rows.length > HEATMAP_ROWS ? `the first ${HEATMAP_ROWS}` : "these";
  return (
    <>
      {rows.length > 1 && action("heatmap", `Heatmap of ${first}`, rows.slice(0, HEATMAP_ROWS))}
      {isPicked &&
        listed.length >= FEWEST_FOR_SETS &&
        listed.length <= MOST_FOR_SETS &&
        action("over-representation", `Gene sets in ${these}`, listed)}
    </>
  );
}
