// Which screen is shown, and moves that change the whole workspace.

import { batch, signal } from "@preact/signals";
import type { Example } from "../boot/examples.ts";
import type { InputFile, Inputs, Options } from "../engine/client.ts";
import { type AnalysisState, analyses, analysisNamed } from "./analyses.ts";
import { setInputs, sharedOptions } from "./data.ts";
import { clearSelection } from "./selection.ts";
import { services, started } from "./services.ts";

export const DATA_SCREEN = "data";
export const SAVE_SCREEN = "save";
export const LESSONS_SCREEN = "lessons";

/** The id of an analysis, or one of the screens above. Kept in the address, so Back works. */
export const screen = signal(DATA_SCREEN);
/** What follows `lessons/` in the address: a new object at each arrival, and null elsewhere. */
export const lessonAddress = signal<{ text: string } | null>(null);
let isStaying = false;

const isOfLessons = (address: string) => address.split(/[/?]/)[0] === LESSONS_SCREEN;

// A lesson needs no files, so its link opens it at once.
if (isOfLessons(location.hash.slice(1))) show(location.hash.slice(1));

addEventListener("popstate", () => {
  const id = location.hash.slice(1);
  const exists = isOfLessons(id) || (services.value && (id === SAVE_SCREEN || analysisNamed(id)));
  show(exists ? id : DATA_SCREEN);
});

function show(address: string): void {
  const id = isOfLessons(address) ? LESSONS_SCREEN : address;
  if (screen.value === address && id !== LESSONS_SCREEN) return;
  batch(() => {
    clearSelection();
    screen.value = id;
    lessonAddress.value = id === LESSONS_SCREEN ? { text: address.slice(id.length + 1) } : null;
  });
  scrollTo(0, 0);
}

/** Takes the id of a screen, or the address of a lesson. */
export function goTo(address: string): void {
  if (isStaying) return;
  const current = screen.value === LESSONS_SCREEN ? location.hash.slice(1) : screen.value;
  if (current !== address) history.pushState(null, "", `#${address}`);
  show(address);
}

/** Keeps a lesson on the screen while `restore` brings back the tab's other work behind it. */
export async function stayingInLessons(restore: () => Promise<void>): Promise<void> {
  isStaying = screen.value === LESSONS_SCREEN;
  await restore().finally(() => {
    isStaying = false;
  });
}

/** One click: shows the analysis, and runs it unless its result is already there. */
export function openAnalysis(analysis: AnalysisState, options?: Options): void {
  if (options) analysis.setOptions({ ...analysis.options.value, ...options });
  goTo(analysis.entry.about.id);
  const { value, activity } = analysis.result;
  const wanted = options || (!activity.value && (!value.value || analysis.outdated.value));
  if (wanted && analysis.canRun.value) analysis.run();
}

/** Puts other files in place of the loaded ones, with none of their settings or results. */
export function replaceData(
  files: InputFile[],
  options: Options = {},
  choices: Inputs["choices"] = {},
): Promise<void> {
  return batch(() => {
    for (const analysis of analyses.value) {
      analysis.result.set(null);
      analysis.setOptions({});
    }
    clearSelection();
    goTo(DATA_SCREEN);
    sharedOptions.value = options;
    setInputs([], {});
    return setInputs(files, choices);
  });
}

export function closeData(): void {
  replaceData([]);
  started().engine.release();
}

export function openExample({ expression, samples }: Example): Promise<void> {
  return replaceData([expression, samples].map((file) => ({ file, role: null })));
}

/** Runs the analysis on the example that suits it. */
export async function openWithExample(analysis: AnalysisState): Promise<void> {
  const { examples } = started();
  const { topic } = analysis.entry.about;
  const example = examples.find(({ topics }) => topics.includes(topic)) ?? examples[0];
  if (example && topic !== "Simulations") await openExample(example);
  const set = analysis.entry.options.filter(({ in_example }) => in_example !== null);
  openAnalysis(analysis, Object.fromEntries(set.map(({ name, in_example }) => [name, in_example])));
}
