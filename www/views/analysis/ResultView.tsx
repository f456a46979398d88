// A result: the sentence first, then figures and tables that are linked both ways.

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Chart } from "../../components/chart/Chart.tsx";
import { isWide } from "../../components/chart/sizes.ts";
import { Download } from "../../components/Download.tsx";
import { Notices } from "../../components/Notices.tsx";
import { Tiles } from "../../components/Tiles.tsx";
import type { Filter } from "../../components/table/rows.ts";
import type { Hotspot, SizedFigure } from "../../engine/types.ts";
import type { Result } from "../../state/analyses.ts";
import { inspect, selection, selectSample } from "../../state/selection.ts";
import { started } from "../../state/services.ts";
import { Products } from "./Products.tsx";
import { ResultTables } from "./ResultTables.tsx";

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
  const charts = (figures: SizedFigure[]) => (
    <div class="charts">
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
        <Tiles tiles={report.summary.flatMap(({ shown }) => (shown ? [shown] : []))} />
        <Notices notices={report.notices} />
        {!outdated && <Products result={result} />}
      </section>
      {charts(report.figures.slice(0, leading))}
      <div ref={tables}>
        <ResultTables result={result} outdated={outdated} filter={filter} />
      </div>
      {charts(report.figures.slice(leading))}
      <Methods result={result} outdated={outdated} />
    </div>
  );
}

function Methods({ result, outdated }: { result: Result; outdated: boolean }) {
  const { report } = result;
  const { inputs, analysis, options } = result.recipe;
  const file = async () => new Blob([report.methods_file], { type: "text/markdown" });
  const script = async () => {
    const parts = await started().engine.ask(inputs, { kind: "r_bundle", analysis, options });
    return new Blob(parts, { type: "application/zip" });
  };
  return (
    <section class="card methods">
      <header>
        <h2>Methods, for your paper</h2>
        <Download name={`${analysis}-methods.md`} outdated={outdated} content={file}>
          Text
        </Download>
        {report.has_r_script && (
          <Download
            name={`${analysis}-r-script-with-data.zip`}
            outdated={outdated}
            content={script}
          >
            R script
          </Download>
        )}
      </header>
      {report.methods.map((paragraph) => (
        <p key={paragraph} class="prose">
          {paragraph}
        </p>
      ))}
      <ul class="references">
        {report.references.map((reference) => (
          <li key={reference}>{reference}</li>
        ))}
      </ul>
    </section>
  );
}
