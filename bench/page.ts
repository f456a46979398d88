// Times one workload in a fresh page, through the interface that users script.

import type { Browser } from "@playwright/test";
import type { CohortFiles } from "./cohorts.ts";
import type { Workload } from "./workloads.ts";

declare const ogive: {
  ready: Promise<void>;
  load(files: Record<string, File | undefined>, options: object): Promise<unknown>;
  run(analysis: string, options: object): Promise<unknown>;
  memory(): Promise<number>;
};

export interface Timing {
  seconds: number;
  megabytes: number;
  /** The longest that the page's own thread was blocked, until the result was drawn. */
  blockedMs: number;
}

export async function timeInPage(
  browser: Browser,
  address: string,
  workload: Workload,
  files: CohortFiles,
  threads: number,
): Promise<Timing> {
  const page = await browser.newPage();
  await page.addInitScript(
    (value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }),
    threads,
  );
  await page.goto(address);
  await page.evaluate(() => ogive.ready);
  await page.evaluate(() =>
    document.head.insertAdjacentHTML("beforeend", '<input id="files" type="file" multiple>'),
  );
  await page.setInputFiles(
    "#files",
    workload.files.map((role) => files[role]),
  );

  const timing = await page.evaluate(async ({ analysis, options, cohort, files: roles }) => {
    const picked = document.querySelector<HTMLInputElement>("#files")?.files;
    let blockedMs = 0;
    new PerformanceObserver((list) => {
      blockedMs = Math.max(blockedMs, ...list.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });

    let start = performance.now();
    await ogive.load(Object.fromEntries(roles.map((role, index) => [role, picked?.[index]])), {
      scale: cohort.scale,
    });
    if (analysis) {
      start = performance.now();
      await ogive.run(analysis, options);
    }
    const seconds = (performance.now() - start) / 1000;
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return { seconds, megabytes: (await ogive.memory()) / 1e6, blockedMs };
  }, workload);
  await page.close();
  return timing;
}
