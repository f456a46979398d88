// What one feature costs in the page.

import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import type { Feature } from "./feature.ts";
import type { Tab } from "./tab.ts";

/** Getting ready may load a cohort and run several analyses. */
const LIMITS_TO_GET_READY = 4;

interface PageCost {
  seconds: number;
  /** From the end of the step until all that it leads to is on the screen. */
  drawingSeconds: number;
  /** On all threads, with the drawing. Other work on the machine changes this least. */
  processorSeconds: number;
  engineMegabytes: number;
  /** The peak of the page's whole process. NaN except on Linux. */
  tabMegabytes: number;
  blockedMs: number;
}

export async function costInPage(tab: Tab, feature: Feature, limit: number): Promise<PageCost> {
  const { repeats = 1, shows } = feature;
  const step = await within(LIMITS_TO_GET_READY * limit, feature.inPage(tab));
  await tab.page.evaluate(() => {
    blockedMs = 0;
  });
  const before = await renderers(tab.site.browser);
  for (const id of before.keys()) forgetPeak(id);

  const start = performance.now();
  await within(limit, step());
  const end = performance.now();
  if (shows) await within(limit, tab.drawn(shows));
  const drawingSeconds = shows ? (performance.now() - end) / 1000 : Number.NaN;

  const after = [...(await renderers(tab.site.browser))];
  const used = after.reduce((sum, [id, seconds]) => sum + seconds - (before.get(id) ?? 0), 0);
  return {
    seconds: (end - start) / 1000 / repeats,
    drawingSeconds,
    processorSeconds: used / repeats,
    engineMegabytes: (await tab.memory()) / 1e6,
    tabMegabytes: Math.max(...after.map(([id]) => peakMegabytes(id))),
    blockedMs: await tab.page.evaluate(() => blockedMs),
  };
}

function within<T>(seconds: number, work: Promise<T>): Promise<T> {
  const late = sleep(1000 * seconds, new Error(`over ${seconds} s`), { ref: false });
  return Promise.race([work, late.then((error) => Promise.reject(error))]);
}

/** The processor seconds of each process that runs pages, by its id. */
async function renderers(browser: Browser): Promise<Map<number, number>> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const found = processInfo.filter(({ type }) => type === "renderer");
  return new Map(found.map(({ id, cpuTime }) => [id, cpuTime]));
}

function forgetPeak(id: number): void {
  try {
    writeFileSync(`/proc/${id}/clear_refs`, "5");
  } catch {
    // The peak is then the one since the page was opened.
  }
}

function peakMegabytes(id: number): number {
  try {
    return (
      (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]) * 1024) / 1e6
    );
  } catch {
    return process.platform === "linux" ? 0 : Number.NaN;
  }
}
