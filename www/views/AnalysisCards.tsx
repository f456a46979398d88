import { type AnalysisState, topics } from "../state/analyses.ts";
import { overview } from "../state/data.ts";

/** Analyses by the question that they answer, one card for each topic. */
export function AnalysisCards({ onOpen }: { onOpen: (analysis: AnalysisState) => void }) {
  return (
    <div class="analysis-cards">
      {topics.value.map(({ topic, analyses }) => (
        <section key={topic} class="card">
          <h3 class="eyebrow">{topic}</h3>
          {analyses.map((analysis) => {
            const { id, title, question } = analysis.entry.about;
            const lacking = overview.value && analysis.lacking.value;
            return (
              <button key={id} type="button" onClick={() => onOpen(analysis)}>
                {question}
                <span class="help">{lacking ? `${title}: needs ${lacking}` : title}</span>
              </button>
            );
          })}
        </section>
      ))}
    </div>
  );
}
