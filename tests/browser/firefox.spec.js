// The main flows in Firefox. Playwright drives only its own build of it, so this uses Puppeteer.

import { appendFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { test as base, dist, expect, matrixText } from "./support.js";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the fixtures from this pattern
  firefox: async ({}, use) => {
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: process.env.FIREFOX,
      defaultViewport: { width: 1440, height: 900 },
      extraPrefsFirefox: { "dom.maxHardwareConcurrency": 2 },
    });
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await use(page);
    await browser.close();
  },
});

async function open(page, url) {
  // The first visit reloads, which can interrupt the navigation and any script.
  await page.goto(url).catch(() => {});
  return threadsOnceStarted(page);
}

async function threadsOnceStarted(page) {
  const threads = () => page.evaluate(() => ogive.threads).catch(() => 0);
  await expect.poll(threads).toBeGreaterThan(0);
  return threads();
}

const click = (page, text) => page.locator(`button::-p-text(${text})`).click();

async function drawnResult(page) {
  await page.waitForSelector("main .chart img");
  await page.waitForFunction(() => !document.querySelector(".chart:not(:has(img))"));
  expect(await page.$$("main .banner")).toEqual([]);
  return page.$eval(".headline", ({ textContent }) => textContent);
}

test("Firefox has threads, is sealed, draws results and outlives a reload", async ({
  firefox,
  host,
}) => {
  expect(await open(firefox, host.url)).toBe(2);
  host.requests.length = 0;
  const leak = (url) =>
    fetch(url).then(
      () => "sent",
      () => "refused",
    );
  expect(await firefox.evaluate(leak, `${host.origin}/leak`)).toBe("refused");
  expect(host.requests).not.toContain("/leak");

  await click(firefox, "Distribution shapes");
  const headline = await drawnResult(firefox);
  await firefox.locator(".grid tbody tr").click();
  await firefox.waitForSelector(".inspector .chart img");

  host.isDown = true;
  await firefox.reload();
  expect(await threadsOnceStarted(firefox)).toBe(2);
  expect(await drawnResult(firefox)).toBe(headline);

  for (const id of ["markers", "differential", "gene-sets"]) {
    const result = await firefox.evaluate(async (id) => (await ogive.run(id)).headline, id);
    await expect.poll(() => drawnResult(firefox)).toBe(result);
  }
});

test("Firefox and Chromium agree, with the single file too", async ({ firefox, app }) => {
  expect(await open(firefox, pathToFileURL(`${dist}/ogive.html`).href)).toBe(1);
  const shapes = async (text) => {
    await ogive.load({ expression: new File([text], "matrix.csv") });
    return JSON.stringify((await ogive.run("shapes")).tables.results);
  };
  const text = matrixText(100, 60);
  expect(await firefox.evaluate(shapes, text)).toBe(await app.evaluate(shapes, text));
  expect(await drawnResult(firefox)).toContain("100 genes");
});

test("a file that grew on the disk changes no other file's values", async ({
  firefox,
  host,
}, info) => {
  await open(firefox, host.url);
  const paths = [0, 1, 2].map((file) => {
    const path = info.outputPath(`S${file}.tsv`);
    const rows = Array.from({ length: 40 }, (_, gene) => `G${gene}\t${file + gene / 8}\n`);
    writeFileSync(path, `gene\tS${file}\n${rows.join("")}`);
    return path;
  });
  await firefox.evaluate(() =>
    document.body.insertAdjacentHTML("beforeend", '<input id="files" type="file" multiple>'),
  );
  await (await firefox.$("#files")).uploadFile(...paths);
  const others = async () => {
    const expression = [...document.querySelector("#files").files];
    await ogive.load({ expression }, { scale: "log" });
    const { S1, S2 } = (await ogive.run("prepare")).tables.results;
    return JSON.stringify([S1, S2]);
  };
  const before = await firefox.evaluate(others);
  expect(before).toContain("5.875");

  appendFileSync(paths[0], "G40\t9\n");
  expect(await firefox.evaluate(others)).toBe(before);
});
