// One thing that a user does, and the sizes at which it is timed.

import type { Cohort } from "../cohorts.ts";
import type { Tab } from "./tab.ts";

export interface Feature {
  name: string;
  /** Gets the page ready, which is not timed, and gives the step that is. */
  inPage(tab: Tab): Promise<() => Promise<unknown>>;
  /** Why it cannot be timed at this size. */
  obstacle?: string;
  /** The step does this many alike, and the time of one is shown. */
  repeats?: number;
  /** The selector of what the step leads to, if the page draws that afterwards. */
  shows?: string;
  /** The words of the command that does the same, and writes into the folder `out`. */
  command?(out: string): string[];
}

/** Ogive gave a reason for not doing it, as opposed to crashing or taking too long. */
export class Refusal extends Error {}

export function untidy(genes: number, samples: number): Cohort {
  return { genes, samples, scale: "log", untidy: true };
}

export const SIZES: Record<string, Cohort> = {
  small: untidy(2000, 60),
  usual: untidy(20_000, 200),
  "ten-times": untidy(50_000, 800),
};
