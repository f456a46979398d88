// A loopback host for the built site, and the steps that many tests share.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import sirv from "sirv";

export { expect };
export const dist = fileURLToPath(new URL("../../dist", import.meta.url));

/** A plain static host: it sets no headers, and has the site in a folder. */
async function startHost() {
  const FOLDER = "/tools/ogive";
  const files = sirv(dist, { dev: true });
  const requests = [];
  const host = { requests, replaced: {}, isDown: false };
  const server = createServer((request, response) => {
    requests.push(request.url);
    if (host.isDown) return request.socket.destroy();
    if (!request.url.startsWith(`${FOLDER}/`)) return response.end();
    request.url = request.url.slice(FOLDER.length);
    if (request.url in host.replaced) return response.end(host.replaced[request.url]);
    files(request, response);
  });
  server.on("upgrade", (request, socket) => {
    requests.push(request.url);
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(host, { server, origin, url: `${origin}${FOLDER}/` });
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the fixtures from this pattern
  host: async ({}, use) => {
    const host = await startHost();
    await use(host);
    host.server.closeAllConnections();
    host.server.close();
  },

  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    // The same pool on any machine.
    await page.addInitScript(() =>
      Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }),
    );
    await use(page);
    expect(errors).toEqual([]);
  },

  /** The page, ready for files. */
  app: async ({ page, host }, use) => {
    await open(page, host.url);
    await use(page);
  },
});

export async function open(page, url) {
  // The first visit reloads, which would interrupt a wait for "load".
  await page.goto(url, { waitUntil: "commit" });
  await expect(page.getByRole("button", { name: "Choose files" })).toBeEnabled();
}

export async function openExample(page) {
  await page.getByRole("button", { name: "158 breast tumours" }).click();
  await expect(page.getByRole("navigation")).toContainText("158 samples");
}

export async function openAnalysis(page, id) {
  const link = page.locator(`[data-analysis="${id}"]`);
  const topic = page.getByRole("navigation").locator("details", { has: link });
  if (!(await topic.evaluate(({ open }) => open))) await topic.locator("summary").click();
  await link.click();
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });

export const field = (page, label) => page.locator(".field").getByLabel(label, { exact: true });

/** Takes the first thing that the box in the top bar finds. */
export async function find(page, text) {
  await page.getByRole("combobox", { name: "Find an analysis" }).fill(text);
  await page.keyboard.press("Enter");
}

/** Drops files, given as text by name, on the page. */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await file.path());
}

/** Runs `code` at the start of every worker, before Ogive's own script. */
export function inEveryWorker(page, code) {
  return page.addInitScript((prefix) => {
    window.Blob = class extends Blob {
      constructor(parts, options) {
        super(options?.type === "text/javascript" ? [prefix, ...parts] : parts, options);
      }
    };
  }, `(${code})();`);
}

/** A seeded matrix of normal log values; every tenth gene has two modes instead. */
export function matrixText(genes, samples) {
  let state = 1;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const columns = Array.from({ length: samples }, (_, sample) => sample);
  const rows = Array.from({ length: genes }, (_, gene) => {
    const shift = (sample) => (gene % 10 === 0 && sample % 2 === 0 ? 4 : 0);
    return [`G${gene}`, ...columns.map((sample) => (7 + shift(sample) + normal() / 2).toFixed(4))];
  });
  return [["gene", ...columns.map((sample) => `S${sample}`)], ...rows].join("\n");
}
