import { counted } from "../components/format.ts";
import { Icon } from "../components/Icon.tsx";
import { type AnalysisState, analyses, analysisNamed } from "../state/analyses.ts";
import { prepared } from "../state/data.ts";
import { DATA_SCREEN, goTo, openAnalysis, screen } from "../state/navigation.ts";

export function Sidebar() {
  const topics = [...new Set(analyses.value.map(({ entry }) => entry.about.topic))];
  const data = prepared.value.value;
  return (
    <nav class="sidebar" aria-label="Data and analyses">
      <button
        type="button"
        class="data-link"
        aria-current={analysisNamed(screen.value) ? undefined : "page"}
        onClick={() => goTo(DATA_SCREEN)}
      >
        <span>
          Your data
          <small>
            {data
              ? `${counted(data.genes.length, "gene")}, ${counted(data.samples, "sample")}`
              : "Not ready yet"}
          </small>
        </span>
      </button>
      {topics.map((topic) => (
        <section key={topic}>
          <h2 class="eyebrow">{topic}</h2>
          {analyses.value
            .filter(({ entry }) => entry.about.topic === topic)
            .map((analysis) => (
              <AnalysisLink key={analysis.entry.about.id} analysis={analysis} />
            ))}
        </section>
      ))}
    </nav>
  );
}

function AnalysisLink({ analysis }: { analysis: AnalysisState }) {
  const { id, title, question } = analysis.entry.about;
  return (
    <button
      type="button"
      class={analysis.lacking.value ? "lacking" : undefined}
      title={question}
      aria-current={screen.value === id ? "page" : undefined}
      onClick={() => openAnalysis(analysis)}
    >
      {title}
      <Mark analysis={analysis} />
    </button>
  );
}

function Mark({ analysis }: { analysis: AnalysisState }) {
  if (analysis.result.activity.value)
    return <span class="spinner" role="img" aria-label="running" />;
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
