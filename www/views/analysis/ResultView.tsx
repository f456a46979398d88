// A result: the sentence first, then figures and tables that are linked both ways.

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Chart } from "../../components/chart/Chart.tsx";
import { isWide } from "../../components/chart/sizes.ts";
import { Notices } from "../../components/Notices.tsx";
import { Tiles } from "../../components/Tiles.tsx";
import type { Filter } from "../../components/table/rows.ts";
import { tilesOf } from "../../engine/reports.ts";
import type { Hotspot, SizedFigure } from "../../engine/types.ts";
import type { Result } from "../../state/analyses.ts";
import { inspect, selection, selectSample } from "../../state/selection.ts";
import { Methods } from "./Methods.tsx";
import { NextSteps } from "./NextSteps.tsx";
import { ResultTables } from "./ResultTables.tsx";

/** Further notes are folded away, so that the first figures are in sight. */
const MOST_NOTES = 3;

export function ResultView({ result, outdated }: { result: Result; outdated: boolean }) {
  const { report, recipe } = result;
  const filter = useSignal<Filter | null>(null);
  const tables = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (result) filter.value = null;
  }, [result, filter]);

  function pick({ link, label }: Hotspot) {
    if (link === "gene") inspect(label, result);
    else if (link === "sample") selectSample(label, result);
    else if (link !== "none") {
      filter.value = { column: link.filter, value: label };
      tables.current?.scrollIntoView({ behavior: "smooth", block: "nearest" });
    }
  }

  // One row of figures stands above the table, near enough for the links between them to be seen.
  const leading = report.figures.slice(0, 2).some(isWide) ? 1 : 2;
  const charts = (figures: SizedFigure[], layout: string) => (
    <div class={`charts ${layout}`}>
      {figures.map((sized) => (
        <Chart
          key={sized.figure.name}
          sized={sized}
          stem={recipe.analysis}
          outdated={outdated}
          selected={selection.value?.name}
          onPick={pick}
        />
      ))}
    </div>
  );

  return (
    <div class={outdated ? "result outdated" : "result"}>
      <section class="card verdict">
        <h2 class="headline">{report.headline}</h2>
        <Tiles tiles={tilesOf(report)} />
        <Notices notices={report.notices} most={MOST_NOTES} />
        {!outdated && <NextSteps result={result} />}
      </section>
      {charts(report.figures.slice(0, leading), "row")}
      <div ref={tables}>
        <ResultTables result={result} outdated={outdated} filter={filter} />
      </div>
      {charts(report.figures.slice(leading), "packed")}
      <Methods result={result} outdated={outdated} />
    </div>
  );
}
