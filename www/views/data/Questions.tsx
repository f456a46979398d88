// Import's guesses and questions, each as a choice.

import { useId } from "preact/hooks";
import { Select } from "../../components/Select.tsx";
import type { Decision } from "../../engine/types.ts";
import { choose, decisions } from "../../state/data.ts";

export function OpenQuestions() {
  const open = decisions().filter(({ chosen }) => chosen === null);
  if (open.length === 0) return null;
  return (
    <section class="card questions">
      <h2>{open.length === 1 ? "A question for you" : "Questions for you"}</h2>
      {open.map((decision) => (
        <Question key={decision.key} decision={decision} />
      ))}
    </section>
  );
}

export function Question({ decision }: { decision: Decision }) {
  const id = useId();
  return (
    <div class="question">
      <label for={id}>{decision.question}</label>
      <Answer id={id} decision={decision} />
    </div>
  );
}

/** Without an `id` for a label to point at, it is labelled by its question. */
export function Answer({ id, decision }: { id?: string; decision: Decision }) {
  return (
    <Select
      id={id}
      label={id ? undefined : decision.question}
      entries={decision.alternatives}
      blank={decision.chosen === null ? "Choose…" : undefined}
      value={decision.chosen ?? ""}
      onPick={(value) => choose(decision, value)}
    />
  );
}
