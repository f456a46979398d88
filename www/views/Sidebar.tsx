import { counted } from "../components/format.ts";
import { Icon } from "../components/Icon.tsx";
import { rowNames } from "../engine/columns.ts";
import { type AnalysisState, analysisNamed, topics } from "../state/analyses.ts";
import { inputs, prepared } from "../state/data.ts";
import { DATA_SCREEN, goTo, openAnalysis, SAVE_SCREEN, screen } from "../state/navigation.ts";

export function Sidebar() {
  const current = analysisNamed(screen.value);
  return (
    <nav class="sidebar" aria-label="Data and analyses">
      <button
        type="button"
        class="data-link"
        aria-current={screen.value === DATA_SCREEN ? "page" : undefined}
        onClick={() => goTo(DATA_SCREEN)}
      >
        <span>
          Your data
          <small>{dataInBrief()}</small>
        </span>
      </button>
      {topics.value.map(({ topic, analyses }) => (
        <details key={topic} name="topics" open={current?.entry.about.topic === topic}>
          <summary>
            {topic}
            {analyses.some(({ result }) => result.activity.value) && <Spinner />}
          </summary>
          {analyses.map((analysis) => (
            <AnalysisLink key={analysis.entry.about.id} analysis={analysis} />
          ))}
        </details>
      ))}
      <button
        type="button"
        class="save-link"
        aria-current={screen.value === SAVE_SCREEN ? "page" : undefined}
        onClick={() => goTo(SAVE_SCREEN)}
      >
        Save and share
        <Icon name="drop" />
      </button>
    </nav>
  );
}

function dataInBrief(): string {
  const data = prepared.value.value;
  if (!data) return inputs.value.files.length === 0 ? "No files yet" : "Not ready yet";
  return `${counted(rowNames(data.genes).length, "gene")}, ${counted(data.samples, "sample")}`;
}

function AnalysisLink({ analysis }: { analysis: AnalysisState }) {
  const { id, title, question } = analysis.entry.about;
  return (
    <button
      type="button"
      class={analysis.lacking.value ? "lacking" : undefined}
      title={question}
      data-analysis={id}
      aria-current={screen.value === id ? "page" : undefined}
      onClick={() => openAnalysis(analysis)}
    >
      {title}
      <Mark analysis={analysis} />
    </button>
  );
}

function Spinner() {
  return <span class="spinner" role="img" aria-label="running" />;
}

function Mark({ analysis }: { analysis: AnalysisState }) {
  if (analysis.result.activity.value) return <Spinner />;
  if (!analysis.result.value.value) return null;
  const outdated = analysis.outdated.value;
  return (
    <span
      class={outdated ? "mark outdated" : "mark"}
      role="img"
      aria-label={outdated ? "out of date" : "done"}
    >
      <Icon name={outdated ? "warning" : "check"} />
    </span>
  );
}
