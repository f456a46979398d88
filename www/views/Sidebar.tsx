import type { ComponentChildren } from "preact";
import { counted } from "../components/format.ts";
import { Icon, type IconName, TOPIC_ICONS } from "../components/Icon.tsx";
import { rowNames } from "../engine/columns.ts";
import { type AnalysisState, analysisNamed, topics } from "../state/analyses.ts";
import { openInStudy } from "../state/carrying.ts";
import { inputs, prepared } from "../state/data.ts";
import { DATA_SCREEN, goTo, LESSONS_SCREEN, SAVE_SCREEN, screen } from "../state/navigation.ts";

/** On a narrow screen it is a popover, which the top bar's menu button opens. */
export function Sidebar() {
  const current = analysisNamed(screen.value);
  return (
    <nav
      id="sidebar"
      class="sidebar"
      popover="auto"
      aria-label="Data and analyses"
      onClickCapture={closeOnPick}
    >
      <ScreenLink id={DATA_SCREEN} icon="table">
        <span>
          Your data
          <small>{dataInBrief()}</small>
        </span>
      </ScreenLink>
      <hr />
      {topics.value.map(({ topic, analyses }) => (
        <details key={topic} name="topics" open={current?.entry.about.topic === topic}>
          <summary>
            <Icon name={TOPIC_ICONS[topic]} />
            {topic}
            <TopicMark analyses={analyses} />
          </summary>
          {analyses.map((analysis) => (
            <AnalysisLink key={analysis.entry.about.id} analysis={analysis} />
          ))}
        </details>
      ))}
      <hr />
      <ScreenLink id={SAVE_SCREEN} icon="drop">
        Save and share
      </ScreenLink>
      <ScreenLink id={LESSONS_SCREEN} icon="book">
        Lessons
      </ScreenLink>
    </nav>
  );
}

/** Before the pick takes effect, which can remove the sidebar. */
function closeOnPick({ target, currentTarget }: Event): void {
  if ((target as Element).closest("button")) (currentTarget as HTMLElement).togglePopover(false);
}

function ScreenLink(props: { id: string; icon: IconName; children: ComponentChildren }) {
  return (
    <button
      type="button"
      aria-current={screen.value === props.id ? "page" : undefined}
      onClick={() => goTo(props.id)}
    >
      <Icon name={props.icon} />
      {props.children}
    </button>
  );
}

/** So that results can be found again under a topic that is folded. */
function TopicMark({ analyses }: { analyses: AnalysisState[] }) {
  if (analyses.some(({ result }) => result.activity.value)) return <Spinner />;
  const results = analyses.filter(({ result }) => result.value.value).length;
  if (results === 0) return null;
  return (
    <span class="tally" role="img" aria-label={counted(results, "result")}>
      {results}
    </span>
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
      onClick={() => openInStudy(analysis)}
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
