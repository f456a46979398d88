// Any analysis: its question, its form and its result.

import { list } from "../../components/format.ts";
import { Banner } from "../../components/Notices.tsx";
import { OptionForm } from "../../components/OptionForm.tsx";
import { Status } from "../../components/Status.tsx";
import { Unfold } from "../../components/Unfold.tsx";
import type { AnalysisState } from "../../state/analyses.ts";
import { inputs, sharedOptions } from "../../state/data.ts";
import { guessesOf } from "../../state/guesses.ts";
import { DATA_SCREEN, goTo, openWithExample } from "../../state/navigation.ts";
import { clearSelection } from "../../state/selection.ts";
import { ResultView } from "./ResultView.tsx";

export function AnalysisScreen({ analysis }: { analysis: AnalysisState }) {
  const { about } = analysis.entry;
  const result = analysis.result.value.value;
  const lacking = analysis.lacking.value;
  const outdated = analysis.outdated.value;
  const isBusy = analysis.result.activity.value;
  return (
    <>
      <header class="screen-title">
        <span class="eyebrow">{[...new Set([about.topic, about.title])].join(" · ")}</span>
        <h1>{about.question}</h1>
        <Unfold label="How it works and how to read it" open={!analysis.canRun.peek()}>
          {() => <p class="prose">{about.explanation}</p>}
        </Unfold>
      </header>

      {lacking ? (
        <Banner
          tone="warning"
          action={
            inputs.value.files.length === 0 ? (
              <button type="button" class="button" onClick={() => openWithExample(analysis)}>
                Try it on an example
              </button>
            ) : (
              <button type="button" class="button" onClick={() => goTo(DATA_SCREEN)}>
                Go to your data
              </button>
            )
          }
        >
          This analysis needs {lacking}.
        </Banner>
      ) : (
        <Settings analysis={analysis} />
      )}

      <div class="standing">
        <Status slot={analysis.result} />
        {outdated && !isBusy && !analysis.result.error.value && (
          <Banner
            tone="warning"
            action={
              analysis.canRun.value && (
                <button type="button" class="button" onClick={() => run(analysis)}>
                  Update it
                </button>
              )
            }
          >
            The data or the options have changed since this result was computed.
          </Banner>
        )}
      </div>
      <span class="unseen" aria-live="polite">
        {result && !outdated && !isBusy && "The result is ready."}
      </span>
      {result && <ResultView result={result} outdated={outdated} />}
    </>
  );
}

function run(analysis: AnalysisState): void {
  clearSelection();
  analysis.run();
}

function Settings({ analysis }: { analysis: AnalysisState }) {
  const { options } = analysis.entry;
  const isCurrent = analysis.result.value.value && !analysis.outdated.value;
  if (options.length === 0 && isCurrent) return null;

  const taken = analysis.carried.value;
  const unset = analysis.unset.value;

  function submit(event: Event) {
    event.preventDefault();
    run(analysis);
  }

  return (
    <form class="card settings" onSubmit={submit}>
      <OptionForm
        specs={options}
        options={analysis.options.value}
        inherited={sharedOptions.value}
        guesses={guessesOf(analysis)}
        onChange={(changed) => analysis.setOptions(changed)}
      />
      <button
        type="submit"
        class={isCurrent ? "button" : "button primary"}
        disabled={!analysis.canRun.value}
      >
        Run
      </button>
      {taken && (
        <p class="help">
          Taken from {taken.from}: {list(taken.specs.map(({ label }) => `“${label}”`))}.
        </p>
      )}
      {unset.length > 0 && (
        <p class="help">To run it, fill in {list(unset.map(({ label }) => `“${label}”`))}.</p>
      )}
    </form>
  );
}
