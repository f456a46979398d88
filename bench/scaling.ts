// How each workload answers to more threads, more genes and a cancel.

import { fixed, printHeadings, printRow } from "./markdown.ts";
import type { Site } from "./page.ts";
import { medianTiming, medianTimings, pageFor } from "./timing.ts";
import type { Workload } from "./workloads.ts";

/** With fewer, a workload is a model of chosen genes and not a screen. */
const FEWEST_GENES_TO_GROW = 5000;
/** The shares of a run's time after which it is cancelled. */
const MOMENTS = [0.1, 0.3, 0.5, 0.7];

/** By the last run in a page, the browser has nothing left to compile. */
const RUNS = 3;

export async function scale(site: Site, workloads: Workload[], pages: number): Promise<void> {
  printHeadings(["Work", "Gain, first run:", "Gain, third run:", "Growth:", "Cancel, ms:"]);
  for (const workload of workloads) {
    const one = await medianTimings({ ...site, threads: 1 }, workload, pages, RUNS);
    const all = await medianTimings(site, workload, pages, RUNS);
    const gain = (run: number) =>
      fixed((one[run]?.seconds ?? Number.NaN) / (all[run]?.seconds ?? Number.NaN), 2, "x");
    printRow([
      ...[workload.name, gain(0), gain(RUNS - 1)],
      fixed(await growth(site, workload), 1, "x"),
      await slowestCancel(site, workload, all[0]?.seconds ?? 0),
    ]);
  }
}

/** The time for three times the genes, over that for 0.3 times, from one page each. */
async function growth(site: Site, workload: Workload): Promise<number> {
  const { cohort } = workload;
  if (cohort.genes < FEWEST_GENES_TO_GROW) return Number.NaN;
  const seconds = async (factor: number) => {
    const resized = { ...cohort, genes: Math.round(factor * cohort.genes) };
    return (await medianTiming(site, { ...workload, cohort: resized }, 1)).seconds;
  };
  return (await seconds(3)) / (await seconds(0.3));
}

/** From the cancel until the engine answers again, in milliseconds. */
async function slowestCancel(site: Site, workload: Workload, seconds: number): Promise<string> {
  if (!workload.analysis) return "";
  const waits: number[] = [];
  let wasRestarted = false;
  for (const moment of MOMENTS) {
    const page = await pageFor(site, workload);
    await page.evaluate(({ scale }) => ogive.load(picked, { scale }), workload.cohort);
    page.on("worker", () => {
      wasRestarted = true;
    });
    const wait = await page.evaluate(
      async ({ analysis, options, after }) => {
        const signal = AbortSignal.timeout(after);
        try {
          await ogive.run(analysis, options, { signal });
          return [];
        } catch (error) {
          if (!signal.aborted) throw error;
        }
        const cancelled = performance.now();
        await ogive.memory();
        return [performance.now() - cancelled];
      },
      { ...workload, analysis: workload.analysis, after: Math.ceil(1000 * seconds * moment) },
    );
    waits.push(...wait);
    await page.close();
  }
  if (waits.length === 0) return "ended first";
  return fixed(Math.max(...waits), 0, wasRestarted ? ", by a restart" : "");
}
