import { Icon, TOPIC_ICONS } from "../../components/Icon.tsx";
import { Unfold } from "../../components/Unfold.tsx";
import { analyses } from "../../state/analyses.ts";
import { openInStudy } from "../../state/carrying.ts";
import { firstSteps } from "../../state/suggestions.ts";
import { AnalysisCards } from "../AnalysisCards.tsx";

/** The questions that suit the loaded data, with all the others folded away. */
export function FirstSteps() {
  return (
    <>
      <h2 class="section-title">What would you like to know?</h2>
      <div class="first-steps">
        {firstSteps.value.map((analysis) => {
          const { id, topic, title, question } = analysis.entry.about;
          return (
            <button key={id} type="button" onClick={() => openInStudy(analysis)}>
              <Icon name={TOPIC_ICONS[topic]} />
              <span>
                {question}
                <span class="help">{title}</span>
              </span>
            </button>
          );
        })}
      </div>
      <Unfold label={`All ${analyses.value.length} questions`}>
        {() => <AnalysisCards onOpen={openInStudy} />}
      </Unfold>
    </>
  );
}
