import { Icon } from "../../components/Icon.tsx";
import type { Product } from "../../engine/types.ts";
import { analysisNamed, type Result } from "../../state/analyses.ts";
import { continueFrom } from "../../state/carrying.ts";
import { handOn } from "../../state/products.ts";
import { stepsAfter } from "../../state/suggestions.ts";

/** The analyses that usually follow a result, and what it can hand on to others. */
export function NextSteps({ result }: { result: Result }) {
  const analysis = analysisNamed(result.recipe.analysis);
  if (!analysis) return null;
  const [steps, { products }] = [stepsAfter(analysis), result.report];
  if (steps.length + products.length === 0) return null;
  return (
    <section class="next-steps" aria-label="Next steps">
      <span class="eyebrow">Next</span>
      {steps.map((step) => (
        <button
          key={step}
          type="button"
          title={step.entry.about.question}
          onClick={() => continueFrom(analysis, step)}
        >
          {step.entry.about.title}
          <Icon name="arrow" />
        </button>
      ))}
      {products.map((product) => (
        <button key={product} type="button" onClick={() => handOn(product, result)}>
          {invitation(product, result)}
          <Icon name={product.kind === "columns" ? "add" : "arrow"} />
        </button>
      ))}
    </section>
  );
}

function invitation(product: Product, { report }: Result): string {
  if (product.kind === "ranks") return "Find gene sets in this ranking";
  if (product.kind === "matrix") return "Analyse these values as a matrix";
  const { columns = [] } = report.tables.find(({ name }) => name === product.table) ?? {};
  const labels = columns
    .filter(({ name }) => product.columns.includes(name))
    .map(({ label }) => `“${label}”`);
  return `Add ${labels.length > 2 ? `${labels.length} columns` : labels.join(" and ")} to the sample sheet`;
}
