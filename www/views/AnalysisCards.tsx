import type { AnalysisState } from "../state/analyses.ts";
import { overview } from "../state/data.ts";

interface Props {
  analyses: AnalysisState[];
  onOpen: (analysis: AnalysisState) => void;
}

/** Analyses by the question that they answer. */
export function AnalysisCards({ analyses, onOpen }: Props) {
  return (
    <ul class="analysis-cards">
      {analyses.map((analysis) => {
        const { id, title, question } = analysis.entry.about;
        const lacking = overview.value && analysis.lacking.value;
        return (
          <li key={id}>
            <button type="button" class="card" onClick={() => onOpen(analysis)}>
              <span class="eyebrow">{title}</span>
              {question}
              {lacking && <span class="help">Needs {lacking}</span>}
            </button>
          </li>
        );
      })}
    </ul>
  );
}
