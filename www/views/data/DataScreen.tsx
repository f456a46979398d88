// What was understood from the files, with every guess open to change.

import { FilePicker } from "../../components/FilePicker.tsx";
import { count } from "../../components/format.ts";
import { Icon } from "../../components/Icon.tsx";
import { Banner, Notices } from "../../components/Notices.tsx";
import { OptionForm } from "../../components/OptionForm.tsx";
import { Status } from "../../components/Status.tsx";
import { Tiles } from "../../components/Tiles.tsx";
import { rowNames } from "../../engine/columns.ts";
import type { DataOverview, Scale } from "../../engine/types.ts";
import {
  inputs,
  overview,
  prepared,
  readFiles,
  reading,
  setSharedOptions,
  sharedOptions,
} from "../../state/data.ts";
import { closeData } from "../../state/navigation.ts";
import { acceptFiles } from "../../state/opening.ts";
import { origin, returnToOrigin } from "../../state/products.ts";
import { started } from "../../state/services.ts";
import { Files } from "./Files.tsx";
import { FirstSteps } from "./FirstSteps.tsx";
import { OpenQuestions } from "./Questions.tsx";
import { SampleSheet } from "./SampleSheet.tsx";

const SCALES: Record<Scale, string> = { counts: "Counts", linear: "Linear", log: "Log" };

const MOST_NOTES = 6;

export function DataScreen() {
  const data = overview.value;
  const problem = reading.value.value?.problem;
  return (
    <>
      <header class="screen-title with-actions">
        <h1>Your data</h1>
        {inputs.value.files.some(({ file }) => file === origin.value?.derived) && (
          <button type="button" class="button" onClick={returnToOrigin}>
            Back to the genes
          </button>
        )}
        <FilePicker multiple onPick={acceptFiles} class="button">
          <Icon name="add" />
          Add files
        </FilePicker>
        <button type="button" class="button" onClick={closeData}>
          Start over
        </button>
      </header>
      <Status slot={reading} />
      {!reading.value.value && !reading.activity.value && (
        <button type="button" class="button primary" onClick={readFiles}>
          Read the files
        </button>
      )}
      {problem && <Banner tone="problem">{problem}</Banner>}
      <OpenQuestions />
      {data ? <Summary data={data} /> : <Notices notices={notices()} />}
      <Status slot={prepared} />
      {data && <FirstSteps />}
      {data && <h2 class="section-title">Change how it was read</h2>}
      <div class={data ? "columns" : undefined}>
        <Files />
        {data && <Preparation />}
      </div>
      {data && <SampleSheet data={data} />}
    </>
  );
}

const notices = () => reading.value.value?.review.notices ?? [];

function Summary({ data }: { data: DataOverview }) {
  const kept = prepared.value.value;
  const outOf = (part: number | undefined, all: number) =>
    part === undefined || part === all ? count(all) : `${count(part)} of ${count(all)}`;
  const scale = kept?.scale ?? data.scale.scale;
  return (
    <section class="card understood" aria-label="What was understood">
      <Tiles
        tiles={[
          ["Genes", outOf(kept ? rowNames(kept.genes).length : undefined, data.genes)],
          ["Samples", outOf(kept?.samples, rowNames(data.samples).length)],
          ["Scale in the file", scale ? SCALES[scale] : "Unclear"],
          ["Sample columns", count(data.columns.length)],
        ]}
      />
      <Notices notices={notices()} most={MOST_NOTES} />
    </section>
  );
}

function Preparation() {
  const { preparation, randomness } = started().catalog;
  const steps = prepared.value.value?.steps ?? [];
  return (
    <section class="card preparation">
      <h2>Preparation, before every analysis</h2>
      <Notices notices={steps} />
      <OptionForm
        specs={[...preparation, ...randomness]}
        options={sharedOptions.value}
        onChange={setSharedOptions}
      />
    </section>
  );
}
