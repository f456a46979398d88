// Each analysis's options and its latest result.

import { computed, signal } from "@preact/signals";
import type { Inputs, Options, Watch } from "../engine/client.ts";
import type { Entry, OptionSpec, Report } from "../engine/types.ts";
import { ensurePrepared, inputs, overview, sharedOptions } from "./data.ts";
import { lackedBy } from "./pickable.ts";
import { started } from "./services.ts";
import { Slot } from "./slot.ts";

/** All that a result depends on. */
export interface Recipe {
  inputs: Inputs;
  analysis: string;
  options: Options;
}

export interface Result {
  recipe: Recipe;
  report: Report;
}

/** The options that were taken from another analysis, and its title. */
interface Carried {
  specs: OptionSpec[];
  from: string;
}

export class AnalysisState {
  private readonly form = signal<{ options: Options; carried?: Carried }>({ options: {} });
  /** Where they differ from the defaults. */
  readonly options = computed(() => this.form.value.options);
  readonly carried = computed(() => this.form.value.carried);
  readonly result = new Slot<Result>();

  /** What a run would use now. */
  readonly recipe = computed<Recipe>(() => ({
    inputs: inputs.value,
    analysis: this.entry.about.id,
    options: { ...sharedOptions.value, ...this.options.value },
  }));

  readonly outdated = computed(() => {
    const used = this.result.value.value?.recipe;
    const now = this.recipe.value;
    return !!used && (used.inputs !== now.inputs || !areSame(used.options, now.options));
  });

  /** What the data lacks for this analysis, in words. */
  readonly lacking = computed(() =>
    this.entry.needs_expression && !overview.value
      ? "an expression matrix"
      : lackedBy(this.entry.options, overview.value),
  );

  /** The options that the user has yet to fill in. */
  readonly unset = computed(() =>
    this.entry.options.filter(({ needed, name }) => needed && !(name in this.recipe.value.options)),
  );

  readonly canRun = computed(() => !this.lacking.value && this.unset.value.length === 0);

  constructor(readonly entry: Entry) {}

  /** Without `carried`, all of them count as the user's own. */
  setOptions(options: Options, carried?: Carried): void {
    this.form.value = { options, carried };
  }

  async run(): Promise<void> {
    if (await this.result.fill((watch) => compute(this.recipe.value, watch))) ensurePrepared();
  }
}

export const analyses = computed(() =>
  started().catalog.analyses.map((entry) => new AnalysisState(entry)),
);

export const topics = computed(() => {
  const topicOf = ({ entry }: AnalysisState) => entry.about.topic;
  return [...new Set(analyses.value.map(topicOf))].map((topic) => ({
    topic,
    analyses: analyses.value.filter((analysis) => topicOf(analysis) === topic),
  }));
});

export function analysisNamed(id: string): AnalysisState | undefined {
  return analyses.value.find(({ entry }) => entry.about.id === id);
}

export async function compute(recipe: Recipe, watch?: Watch): Promise<Result> {
  const { analysis, options } = recipe;
  const report = await started().engine.ask(
    recipe.inputs,
    { kind: "run", analysis, options },
    watch,
  );
  return { recipe, report };
}

function areSame(a: Options, b: Options): boolean {
  return Object.keys({ ...a, ...b }).every((name) => {
    const [these, those] = [[a[name]].flat(), [b[name]].flat()];
    return these.length === those.length && these.every((value, index) => value === those[index]);
  });
}
