// Any analysis: its question, its form and its result.

import { Banner } from "../../components/Notices.tsx";
import { OptionForm } from "../../components/OptionForm.tsx";
import { Status } from "../../components/Status.tsx";
import { Unfold } from "../../components/Unfold.tsx";
import type { AnalysisState } from "../../state/analyses.ts";
import { sharedOptions } from "../../state/data.ts";
import { DATA_SCREEN, goTo } from "../../state/navigation.ts";
import { clearSelection } from "../../state/selection.ts";
import { ResultView } from "./ResultView.tsx";

export function AnalysisScreen({ analysis }: { analysis: AnalysisState }) {
  const { about } = analysis.entry;
  const result = analysis.result.value.value;
  const lacking = analysis.lacking.value;
  const outdated = analysis.outdated.value;
  return (
    <>
      <header class="screen-title">
        <span class="eyebrow">{about.title}</span>
        <h1>{about.question}</h1>
        <Unfold label="How it works and how to read it">
          {() => <p class="prose">{about.explanation}</p>}
        </Unfold>
      </header>

      {lacking ? (
        <Banner
          tone="warning"
          action={
            <button type="button" class="button" onClick={() => goTo(DATA_SCREEN)}>
              Go to your data
            </button>
          }
        >
          This analysis needs {lacking}.
        </Banner>
      ) : (
        <Settings analysis={analysis} />
      )}

      <Status slot={analysis.result} />
      {outdated && !analysis.result.activity.value && (
        <Banner tone="warning">
          The data or the options have changed since this result was computed. Run the analysis
          again to bring it up to date.
        </Banner>
      )}
      {result && <ResultView result={result} outdated={outdated} />}
    </>
  );
}

function Settings({ analysis }: { analysis: AnalysisState }) {
  const { options } = analysis.entry;
  const isCurrent = analysis.result.value.value && !analysis.outdated.value;
  if (options.length === 0 && isCurrent) return null;

  function run(event: Event) {
    event.preventDefault();
    clearSelection();
    analysis.run();
  }

  return (
    <form class="card settings" onSubmit={run}>
      <OptionForm
        specs={options}
        options={analysis.options.value}
        inherited={sharedOptions.value}
        onChange={(changed) => {
          analysis.options.value = changed;
        }}
      />
      <button
        type="submit"
        class={isCurrent ? "button" : "button primary"}
        disabled={!analysis.canRun.value}
      >
        Run
      </button>
    </form>
  );
}
