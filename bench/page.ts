// A fresh page, driven through the interface that users script.

import type { Browser, Page } from "@playwright/test";

/** What the benchmark needs of the catalog. */
export interface Analysis {
  about: { id: string; topic: string };
  options: OptionSpec[];
}

export interface OptionSpec {
  name: string;
  list: boolean;
  needed: boolean;
  guessed: boolean;
  in_example: unknown;
}

interface Result {
  /** Columns by name, for each table. */
  tables: Record<string, Record<string, unknown[]>>;
}

declare global {
  const ogive: {
    ready: Promise<void>;
    analyses: Analysis[];
    load(files: Record<string, File[]>, options: object): Promise<unknown>;
    run(analysis: string, options: object, watch?: { signal: AbortSignal }): Promise<Result>;
    memory(): Promise<number>;
  };
  /** The files that `pick` last gave to the page, by role. */
  var picked: Record<string, File[]>;
  /** The longest that the page's own thread was blocked, since this was last set to 0. */
  var blockedMs: number;
}

export interface Site {
  browser: Browser;
  address: string;
  threads: number;
}

/** Paths by role. */
export type Paths = Record<string, string[]>;

export async function openPage({ browser, address, threads }: Site): Promise<Page> {
  const page = await browser.newPage();
  await page.addInitScript((value) => {
    Object.defineProperty(navigator, "hardwareConcurrency", { value });
    globalThis.blockedMs = 0;
    new PerformanceObserver((list) => {
      blockedMs = Math.max(blockedMs, ...list.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });
  }, threads);
  await page.goto(address);
  await page.evaluate(() => ogive.ready);
  return page;
}

/** The page gets the files as it does from a user: on the disk, and unread. */
export async function pick(page: Page, paths: Paths): Promise<void> {
  await page.evaluate(() =>
    document.head.insertAdjacentHTML("beforeend", '<input id="files" type="file" multiple>'),
  );
  await page.setInputFiles("#files", Object.values(paths).flat());
  await page.evaluate((paths) => {
    const input = document.querySelector<HTMLInputElement>("#files");
    const files = Array.from(input?.files ?? []);
    input?.remove();
    globalThis.picked = {};
    for (const [role, { length }] of Object.entries(paths)) picked[role] = files.splice(0, length);
  }, paths);
}

/** Browsers report only tasks of 50 ms or more. */
export function blockedText(milliseconds: number): string {
  return milliseconds === 0 ? "< 50" : milliseconds.toFixed(0);
}
