import { Icon } from "../../components/Icon.tsx";
import type { Product } from "../../engine/types.ts";
import type { Result } from "../../state/analyses.ts";
import { handOn } from "../../state/products.ts";

/** The next steps that a result allows. */
export function Products({ result }: { result: Result }) {
  const { products } = result.report;
  if (products.length === 0) return null;
  return (
    <div class="products">
      {products.map((product) => (
        <button key={product} type="button" class="button" onClick={() => handOn(product, result)}>
          {invitation(product)}
          <Icon name="arrow" />
        </button>
      ))}
    </div>
  );
}

function invitation(product: Product): string {
  if (product.kind === "ranks") return "Find gene sets in this ranking";
  if (product.kind === "matrix") return "Analyse these values as a matrix";
  const what =
    product.columns.length > 2
      ? `${product.columns.length} columns`
      : product.columns.join(" and ");
  return `Add ${what} to the sample sheet`;
}
