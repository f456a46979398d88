// How each workload answers to more threads, more genes and a cancel.

import { fixed, printHeadings, printRow, sizeText } from "./markdown.ts";
import type { Site } from "./page.ts";
import { medianTiming, pageFor } from "./timing.ts";
import type { Workload } from "./workloads.ts";

/** With fewer, a workload is a model of chosen genes and not a screen. */
const FEWEST_GENES_TO_GROW = 5000;
/** The shares of a run's time after which it is cancelled. */
const MOMENTS = [0.1, 0.3, 0.5, 0.7];

export async function scale(site: Site, workloads: Workload[], pages: number): Promise<void> {
  printHeadings([
    ...["Work", "Size", "1 thread, s:", `${site.threads} threads, s:`, "Gain:"],
    ...["0.3x genes, s:", "3x genes, s:", "Growth:", "Cancel, ms:"],
  ]);
  for (const workload of workloads) {
    const { cohort } = workload;
    const seconds = async (threads: number, genes: number) => {
      const resized = { ...workload, cohort: { ...cohort, genes: Math.round(genes) } };
      return (await medianTiming({ ...site, threads }, resized, pages)).seconds;
    };
    const grown = async (factor: number) =>
      cohort.genes < FEWEST_GENES_TO_GROW
        ? Number.NaN
        : seconds(site.threads, factor * cohort.genes);
    const [one, all] = [await seconds(1, cohort.genes), await seconds(site.threads, cohort.genes)];
    const [few, many] = [await grown(0.3), await grown(3)];
    printRow([
      ...[workload.name, sizeText(cohort), fixed(one, 2), fixed(all, 2), fixed(one / all, 2, "x")],
      ...[fixed(few, 2), fixed(many, 2), fixed(many / few, 1, "x")],
      await slowestCancel(site, workload, all),
    ]);
  }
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
