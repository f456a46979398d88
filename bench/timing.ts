// Times one workload in fresh pages.

import type { Page } from "@playwright/test";
import { filesOf } from "./cohorts.ts";
import { openPage, pick, type Site } from "./page.ts";
import type { Workload } from "./workloads.ts";

export interface Timing {
  seconds: number;
  megabytes: number;
  /** The longest that the page's own thread was blocked, until the result was drawn. */
  blockedMs: number;
}

/** The median over fresh pages of the first run in each, of the second, and so on up to `runs`. */
export async function medianTimings(
  site: Site,
  workload: Workload,
  pages: number,
  runs = 1,
): Promise<Timing[]> {
  const byRun = Array.from({ length: runs }, (): Timing[] => []);
  for (let opened = 0; opened < pages; opened++) {
    const page = await pageFor(site, workload);
    for (const timings of byRun) timings.push(await timeInPage(page, workload));
    await page.close();
  }
  return byRun.map(medianOf);
}

export async function medianTiming(site: Site, workload: Workload, pages: number): Promise<Timing> {
  return medianOf(await medianTimings(site, workload, pages));
}

function medianOf(timings: Timing[]): Timing {
  const median = (key: keyof Timing) =>
    timings.map((timing) => timing[key]).sort((a, b) => a - b)[timings.length >> 1] ?? Number.NaN;
  return {
    seconds: median("seconds"),
    megabytes: median("megabytes"),
    blockedMs: median("blockedMs"),
  };
}

/** A fresh page, with the workload's files picked. */
export async function pageFor(site: Site, { cohort, files }: Workload): Promise<Page> {
  const paths = filesOf(cohort);
  const page = await openPage(site);
  await pick(page, Object.fromEntries(files.map((role) => [role, [paths[role]]])));
  return page;
}

/** The files are read anew, so that the engine remembers nothing of an earlier run. */
function timeInPage(page: Page, workload: Workload): Promise<Timing> {
  return page.evaluate(async ({ analysis, options, cohort }) => {
    blockedMs = 0;
    let start = performance.now();
    await ogive.load(picked, { scale: cohort.scale });
    if (analysis) {
      start = performance.now();
      await ogive.run(analysis, options);
    }
    const seconds = (performance.now() - start) / 1000;
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return { seconds, megabytes: (await ogive.memory()) / 1e6, blockedMs };
  }, workload);
}
