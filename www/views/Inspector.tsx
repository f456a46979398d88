// The panel beside a result, with one gene or one sample.

import { useEffect } from "preact/hooks";
import { Chart } from "../components/chart/Chart.tsx";
import { IconButton } from "../components/Icon.tsx";
import { Notices } from "../components/Notices.tsx";
import { Status } from "../components/Status.tsx";
import { RowFacts, SmallTable } from "../components/table/SmallTable.tsx";
import { rowNamed } from "../engine/columns.ts";
import type { Table } from "../engine/types.ts";
import { analysisNamed } from "../state/analyses.ts";
import { excludedSamples, overview, setExcluded } from "../state/data.ts";
import { clearSelection, geneDetail, type Selection } from "../state/selection.ts";

export function Inspector({ selection }: { selection: Selection }) {
  useEffect(() => {
    const closeOnEscape = ({ key }: KeyboardEvent) => key === "Escape" && clearSelection();
    addEventListener("keydown", closeOnEscape);
    return () => removeEventListener("keydown", closeOnEscape);
  }, []);

  const { kind, name, from } = selection;
  const isSet = from?.report.tables.some(
    (table) => table.rows === "sets" && rowNamed(table, name) >= 0,
  );
  return (
    <aside class="inspector" aria-label={`The ${kind} ${name}`}>
      <header>
        <div>
          <span class="eyebrow">{isSet ? "Gene set" : kind}</span>
          <h2>{name}</h2>
        </div>
        <IconButton icon="close" label="Close" onClick={clearSelection} />
      </header>
      {kind === "gene" ? <Gene {...selection} /> : <Sample {...selection} />}
    </aside>
  );
}

function Gene({ name, from }: Selection) {
  const detail = geneDetail.value.value;
  const outdated = !!from && analysisNamed(from.recipe.analysis)?.outdated.value;
  const results = from?.report.has_details
    ? from.report.tables.find((table) => table.rows !== "samples" && rowNamed(table, name) >= 0)
    : undefined;
  return (
    <>
      <Status slot={geneDetail} />
      {detail && (
        <>
          <p class="detail-headline">{detail.headline}</p>
          <Notices notices={detail.notices} />
          {detail.figures.map((sized) => (
            <Chart key={sized.figure.name} sized={sized} stem={name} outdated={outdated} />
          ))}
          {detail.tables.map((table) => (
            <section key={table.name}>
              <h3>{table.title}</h3>
              <SmallTable table={table} />
            </section>
          ))}
          <Facts title="In the results" table={results} name={name} />
        </>
      )}
    </>
  );
}

function Sample({ name, from }: Selection) {
  const excluded = excludedSamples().includes(name);
  return (
    <>
      <button type="button" class="button" onClick={() => setExcluded(name, !excluded)}>
        {excluded ? "Include this sample again" : "Exclude from all analyses"}
      </button>
      <Facts
        title="In the results"
        table={from?.report.tables.find(({ rows }) => rows === "samples")}
        name={name}
      />
      <Facts title="In the sample sheet" table={overview.value?.samples} name={name} />
    </>
  );
}

function Facts({ title, table, name }: { title: string; table?: Table; name: string }) {
  const row = table ? rowNamed(table, name) : -1;
  if (!table || row < 0 || table.columns.length < 2) return null;
  return (
    <section>
      <h3>{title}</h3>
      <RowFacts table={table} row={row} />
    </section>
  );
}
