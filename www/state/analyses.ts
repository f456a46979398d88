// Each analysis's options and its latest result.

import { computed, signal } from "@preact/signals";
import type { Inputs, Options, Watch } from "../engine/client.ts";
import type { Entry, Report } from "../engine/types.ts";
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

export class AnalysisState {
  /** Where they differ from the defaults. */
  readonly options = signal<Options>({});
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

  readonly canRun = computed(() => {
    const isSet = (name: string) => name in this.recipe.value.options;
    return (
      !this.lacking.value && this.entry.options.every(({ needed, name }) => !needed || isSet(name))
    );
  });

  constructor(readonly entry: Entry) {}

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
