// The panel beside a result, with one gene or one sample.

import { useEffect } from "preact/hooks";
import { Chart } from "../components/chart/Chart.tsx";
import { Icon, IconButton } from "../components/Icon.tsx";
import { Notices } from "../components/Notices.tsx";
import { OptionForm } from "../components/OptionForm.tsx";
import { Status } from "../components/Status.tsx";
import { RowFacts, SmallTable } from "../components/table/SmallTable.tsx";
import { rowNamed } from "../engine/columns.ts";
import type { Table } from "../engine/types.ts";
import { analysisNamed } from "../state/analyses.ts";
import { openForGene } from "../state/carrying.ts";
import {
  excludedSamples,
  overview,
  setExcluded,
  setSharedOptions,
  sharedOptions,
} from "../state/data.ts";
import { symbolOf } from "../state/genes.ts";
import { screen } from "../state/navigation.ts";
import { clearSelection, detail, inspect, type Selection } from "../state/selection.ts";
import { started } from "../state/services.ts";
import { isSuited } from "../state/suggestions.ts";
import { usePanelFocus } from "./focus.ts";

export function Inspector({ selection }: { selection: Selection }) {
  useEffect(() => {
    const closeOnEscape = ({ key }: KeyboardEvent) =>
      key === "Escape" && !document.querySelector(":popover-open") && clearSelection();
    addEventListener("keydown", closeOnEscape);
    return () => removeEventListener("keydown", closeOnEscape);
  }, []);

  const { kind, name } = selection;
  const panel = usePanelFocus(selection);
  const symbol = kind === "gene" && symbolOf(name);
  return (
    <aside ref={panel} tabIndex={-1} class="inspector" aria-label={`The ${kind} ${name}`}>
      <header>
        <div>
          <span class="eyebrow">{kind}</span>
          <h2>{symbol || name}</h2>
          {symbol && <p class="help">{name}</p>}
        </div>
        <IconButton icon="close" label="Close" onClick={clearSelection} />
      </header>
      {kind === "sample" ? <Sample {...selection} /> : <Detail {...selection} />}
    </aside>
  );
}

function Detail({ kind, name, from }: Selection) {
  const look = detail.value.value;
  const outdated = !!from && analysisNamed(from.recipe.analysis)?.outdated.value;
  const results = from?.report.tables.find(
    (table) => table.rows !== "samples" && rowNamed(table, name) >= 0,
  );
  return (
    <>
      <Status slot={detail} />
      {look && (
        <>
          <p class="detail-headline">{look.headline}</p>
          <Notices notices={look.notices} />
          {kind === "gene" && <GeneSteps gene={symbolOf(name) ?? name} />}
          {look.figures.map((sized) => (
            <Chart
              key={sized.figure.name}
              sized={sized}
              stem={name}
              outdated={outdated}
              onPick={({ link, label }) => link === "gene" && inspect(label, from)}
            />
          ))}
          {look.tables.map((table) => (
            <section key={table.name}>
              <h3>{table.title}</h3>
              <SmallTable table={table} />
            </section>
          ))}
        </>
      )}
      {!detail.activity.value && <Facts title="In the results" table={results} name={name} />}
    </>
  );
}

function GeneSteps({ gene }: { gene: string }) {
  const steps = ["kaplan-meier", "cox-model"]
    .flatMap((id) => (id === screen.value ? [] : (analysisNamed(id) ?? [])))
    .filter(isSuited);
  if (steps.length === 0) return null;
  return (
    <div class="next-steps">
      {steps.map((step) => (
        <button key={step} type="button" onClick={() => openForGene(step, gene)}>
          {step.entry.about.title} of {gene}
          <Icon name="arrow" />
        </button>
      ))}
    </div>
  );
}

function Sample({ name, from }: Selection) {
  const excluded = excludedSamples().includes(name);
  return (
    <>
      <button type="button" class="button" onClick={() => setExcluded(name, !excluded)}>
        {excluded ? "Include this sample again" : "Exclude from all analyses"}
      </button>
      {excluded && (
        <OptionForm
          specs={started().catalog.preparation.filter(({ name }) => name === "exclusion_reason")}
          options={sharedOptions.value}
          onChange={setSharedOptions}
        />
      )}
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
