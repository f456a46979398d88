// The page that features share, for as long as that does not change what is measured.

import type { Page } from "@playwright/test";
import type { Cohort } from "../cohorts.ts";
import { openPage, pick, type Site } from "../page.ts";
import { Refusal } from "./feature.ts";
import { type Study, simulated } from "./study.ts";

/** The engine's memory never shrinks, so growth would hide the peak of the next feature. */
const GROWTH_ALLOWED = 1.25;

export class Tab {
  private opened: Page | undefined;
  private held: { key: string; bytes: number } | undefined;

  constructor(readonly site: Site) {}

  get page(): Page {
    if (!this.opened) throw new Error("No page is open.");
    return this.opened;
  }

  async close(): Promise<void> {
    const page = this.opened;
    this.opened = this.held = undefined;
    await page?.close();
  }

  async fresh(): Promise<Page> {
    await this.close();
    this.opened = await openPage(this.site);
    // Features have a time limit of their own.
    this.opened.setDefaultTimeout(0);
    return this.opened;
  }

  /** Shows the data screen, with the files read and prepared. */
  async hold({ files, shared }: Pick<Study, "files" | "shared">): Promise<Page> {
    const paths = files();
    const key = JSON.stringify([paths, shared]);
    if (this.held?.key !== key || (await this.memory()) > GROWTH_ALLOWED * this.held.bytes) {
      await pick(await this.fresh(), paths);
      await this.page.evaluate((shared) => ogive.load(picked, shared), shared);
      this.held = { key, bytes: await this.memory() };
    }
    await this.goTo("data");
    await this.drawn("main .preparation");
    return this.page;
  }

  /** Shows the result of an analysis. */
  async show(cohort: Cohort, analysis: string, options: object = {}): Promise<Page> {
    await this.hold(simulated(cohort));
    await this.run(analysis, options);
    await this.drawn(".result");
    return this.page;
  }

  async run(analysis: string, options: object): Promise<void> {
    const failure = await this.page.evaluate(
      ({ analysis, options }) =>
        ogive.run(analysis, options).then(
          () => null,
          ({ message }: Error) => message,
        ),
      { analysis, options },
    );
    if (failure === null) return;
    throw failure.startsWith("The engine stopped") ? new Error(failure) : new Refusal(failure);
  }

  goTo(screen: string): Promise<void> {
    return this.page.evaluate((screen) => location.assign(`#${screen}`), screen);
  }

  memory(): Promise<number> {
    return this.page.evaluate(() => ogive.memory());
  }

  /** Clicks without Playwright's checks, which would be timed too. */
  async press(selector: string): Promise<void> {
    await this.page.waitForFunction((selector) => {
      const element = document.querySelector<HTMLElement>(selector);
      element?.click();
      return element !== null;
    }, selector);
  }

  /** Presses a button that saves a file, and gives the file's path. */
  async save(selector: string): Promise<string> {
    const saved = this.page.waitForEvent("download").then((download) => download.path());
    const refused = this.page.waitForFunction(
      () => document.querySelector(".failure")?.textContent,
    );
    const failure = refused.then(async (text) =>
      Promise.reject(new Error((await text.jsonValue()) ?? "")),
    );
    const [path] = await Promise.all([Promise.race([saved, failure]), this.press(selector)]);
    return path;
  }

  /** Waits until `selector` is there, nothing is in progress, and all figures have been painted. */
  async drawn(selector = "body"): Promise<void> {
    await this.page.waitForFunction(
      (selector) =>
        document.querySelector(selector) &&
        !document.querySelector("progress, [aria-busy=true], .picture:not(:has(img, .banner))") &&
        Array.from(document.images).every(({ complete }) => complete),
      selector,
    );
    await this.page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),
    );
  }
}
