// Rough use: nothing is lost, nothing stale is shown, and memory does not climb.

import { CRASH, HOLD, withFault } from "./faults.js";
import {
  button,
  download,
  drop,
  expect,
  field,
  inEveryWorker,
  matrixText,
  open,
  openAnalysis,
  openExample,
  test,
} from "./support.js";

const expectLoaded = (page, text) => expect(page.getByRole("navigation")).toContainText(text);

async function cancelWhenHeld(page) {
  await expect(page.locator("main .progress")).toContainText("Held");
  await button(page, "Cancel").click();
}

/** Runs an analysis as its example does, and cancels it where it is held. */
function runUntilHeld(page, id) {
  return page.evaluate((id) => {
    const { options } = ogive.analyses.find(({ about }) => about.id === id);
    const set = options.filter(({ in_example }) => in_example !== null);
    const given = Object.fromEntries(set.map(({ name, in_example }) => [name, in_example]));
    const stop = new AbortController();
    const onProgress = ({ stage }) => stage === "Held" && stop.abort(new Error("cancelled"));
    return ogive.run(id, { ...given, seed: 999 }, { signal: stop.signal, onProgress }).then(
      () => "ended",
      ({ message }) => message,
    );
  }, id);
}

test("every analysis can be cancelled midway, and leaves the engine sound", async ({
  page,
  host,
}) => {
  await withFault(page, /"seed":999/, `if (done > 0) { ${HOLD} }`);
  await open(page, host.url);
  const catalog = await page.evaluate(() => ogive.analyses.map(({ about }) => about));
  const witness = () =>
    page.evaluate(async () => (await ogive.run("heatmap", { top: 20 })).tables.results.gene);

  for (const [example, isOfTime] of [
    ["158 breast tumours", false],
    ["Simulated case-control pairs", true],
  ]) {
    await page.getByRole("button", { name: example }).click();
    await expectLoaded(page, /\d samples/);
    const before = await witness();
    expect(before).toHaveLength(20);
    for (const { id } of catalog.filter(
      ({ topic }) => (topic === "Time to diagnosis") === isOfTime,
    )) {
      expect(await runUntilHeld(page, id), id).toBe("cancelled");
      expect(await witness(), id).toEqual(before);
      if (id !== "heatmap")
        await expect(page.locator(`[data-analysis="${id}"] .mark`), id).toHaveCount(0);
    }
    await page.getByRole("button", { name: "Your data" }).click();
    await button(page, "Start over").click();
  }
});

test("a cancelled run leaves the earlier result, marked as outdated", async ({ page, host }) => {
  await withFault(page, /"rule":"paper"/, HOLD);
  await open(page, host.url);
  await drop(page, { "matrix.csv": matrixText(200, 60) });
  await expectLoaded(page, "200 genes");
  await openAnalysis(page, "shapes");
  const table = await download(page, button(page, "CSV"));

  await field(page, "Rule").selectOption("paper");
  await button(page, "Run").click();
  await cancelWhenHeld(page);
  await expect(page.getByText("have changed since")).toBeVisible();
  await expect(button(page, "CSV")).toBeDisabled();
  await field(page, "Rule").selectOption("parsimonious");
  expect(await download(page, button(page, "CSV"))).toEqual(table);
});

test("a cancelled reading does not leave the earlier files on show", async ({ page, host }) => {
  await withFault(page, /"kind":"read".*sheet\.csv/, HOLD);
  await open(page, host.url);
  await drop(page, { "matrix.csv": matrixText(200, 60) });
  await expectLoaded(page, "200 genes");
  await drop(page, { "matrix.csv": matrixText(5000, 30), "sheet.csv": "id,age\nS0,40\nS1,50" });
  await cancelWhenHeld(page);
  await expect(button(page, "Read the files")).toBeVisible();
  await expect(page.locator("main")).not.toContainText("200");
});

test("an engine that dies again and again leaves no threads behind", async ({ page, host }) => {
  await withFault(page, /box-cox/, CRASH);
  await open(page, host.url);
  await drop(page, { "matrix.csv": matrixText(300, 60) });
  await expectLoaded(page, "300 genes");
  const workers = page.workers().length;
  await openAnalysis(page, "shapes");
  const table = await download(page, button(page, "CSV"));

  for (let death = 0; death < 8; death++) {
    // The second request waits behind the one that kills the engine.
    const outcomes = await page.evaluate(async () => {
      const settled = await Promise.allSettled([ogive.run("box-cox"), ogive.run("pca")]);
      return settled.map(({ value, reason }) => value?.headline ?? reason.message);
    });
    expect(outcomes).toEqual([
      expect.stringContaining("restarted"),
      expect.stringContaining("PC1"),
    ]);
  }
  await expect(page.locator(".headline")).toContainText("PC1");
  await openAnalysis(page, "shapes");
  expect(await download(page, button(page, "CSV"))).toEqual(table);
  await expect.poll(() => page.workers().length).toBe(workers);
});

test("figures come back after their worker has died", async ({ page, host }) => {
  await inEveryWorker(page, () =>
    addEventListener("message", (event) => {
      const { data } = event;
      if (data.path?.[0] !== "drawInLayers") return;
      const { theme } = data.argumentList[1].value;
      self.firstTheme ??= theme;
      if (theme === firstTheme) return;
      event.stopImmediatePropagation();
      throw new Error("planted");
    }),
  );
  page.removeAllListeners("pageerror");
  await open(page, host.url);
  await openExample(page);
  await openAnalysis(page, "pca");
  const image = page.locator(".chart img").first();
  const before = await image.getAttribute("src");
  const replaced = page.waitForEvent("worker");
  await page.emulateMedia({ colorScheme: "dark" });
  await replaced;
  await expect(image).not.toHaveAttribute("src", before);
  await expect(page.locator(".chart .banner")).toHaveCount(0);
});

test("of files that are loaded over one another, only the last count", async ({ app }) => {
  const texts = [3000, 40, 2000, 70].map((genes) => matrixText(genes, 30));
  const outcomes = await app.evaluate(async (texts) => {
    const load = (text) =>
      ogive.load({ expression: new File([text], "matrix.csv") }, { scale: "log" });
    await load(texts[0]);
    const settled = await Promise.allSettled([ogive.run("shapes"), ...texts.slice(1).map(load)]);
    return settled.slice(1).map(({ reason }) => reason?.message ?? "loaded");
  }, texts);
  expect(outcomes).toEqual([...Array(2).fill("Other files took the place of these."), "loaded"]);
  await expectLoaded(app, "70 genes");
  await expect(app.locator(".headline, .sidebar .mark")).toHaveCount(0);

  for (const text of texts.slice(0, 3)) {
    await openAnalysis(app, "shapes");
    await drop(app, { "matrix.csv": text });
  }
  await expectLoaded(app, "2,000 genes");
  await expect(app.locator(".sidebar :is(.spinner, .mark:not(.outdated))")).toHaveCount(0);
  await openAnalysis(app, "shapes");
  await expect(app.locator(".result:not(.outdated) .row-count")).toHaveText("2,000 genes");
});

test("an answer goes with its question, and outlives a broken file", async ({ app }) => {
  const sheet = (header) =>
    [
      header,
      ...Array.from({ length: 20 }, (_, row) => `S${row},${(row % 3) + 1},${40 + row}`),
    ].join("\n");
  const type = app
    .getByRole("row", { name: /^batch/ })
    .getByRole("combobox")
    .first();
  await drop(app, { "matrix.csv": matrixText(50, 20), "sheet.csv": sheet("id,batch,age") });
  await type.selectOption("number");
  await expect(app.getByRole("row", { name: /^batch/ })).toContainText("1 to 3");

  await drop(app, { "more.csv": matrixText(50, 20).replace("G7,", "G7,1,") });
  await expect(app.getByRole("alert")).toContainText("more.csv");
  await expect(app.getByRole("progressbar")).toBeHidden();
  await button(app, "Remove more.csv").click();
  await expect(type).toHaveValue("number");
});

/** Gives a function that tells how much of each kind of memory is in use. */
async function watchMemory(page) {
  await inEveryWorker(page, () => {
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
      construct(Memory, [limits]) {
        const memory = new Memory(limits);
        self.census = new BroadcastChannel("census");
        census.onmessage = ({ data }) =>
          data === "ask" && census.postMessage(memory.buffer.byteLength);
        return memory;
      },
    });
  });
  await page.addInitScript(() => {
    const { createObjectURL, revokeObjectURL } = URL;
    window.blobUrls = new Set();
    URL.createObjectURL = (blob) => {
      const url = createObjectURL(blob);
      blobUrls.add(url);
      return url;
    };
    URL.revokeObjectURL = (url) => blobUrls.delete(url) && revokeObjectURL(url);
  });
  const session = await page.context().newCDPSession(page);

  return async () => {
    // The first collection frees old images, and only the second the SVG documents behind them.
    await session.send("HeapProfiler.collectGarbage");
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
    const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
    const inPage = await page.evaluate(async () => {
      const census = new BroadcastChannel("census");
      const sizes = [];
      await new Promise((resolve) => {
        census.onmessage = ({ data }) => sizes.push(data) === 2 && resolve();
        census.postMessage("ask");
      });
      census.close();
      const engine = await ogive.memory();
      return { engine, display: sizes[0] + sizes[1] - engine, blobUrls: blobUrls.size };
    });
    return { ...inPage, heap: usedSize, buffers: backingStorageSize, nodes, jsEventListeners };
  };
}

test("a hundred analyses in a row leave memory where it was", async ({ page, host }) => {
  const memory = await watchMemory(page);
  await open(page, host.url);
  await drop(page, { "matrix.csv": matrixText(4000, 40) });
  await expectLoaded(page, "4,000 genes");

  const ids = ["shapes", "heatmap", "prepare", "box-cox", "pca"];
  async function runAndShow(from, to) {
    for (let run = from; run < to; run++) {
      const id = ids[run % ids.length];
      await page.evaluate(
        async ([id, seed]) => void (await ogive.run(id, { seed })),
        [id, run + 1],
      );
      await page.waitForFunction(
        (id) =>
          document.querySelector(`[data-analysis="${id}"][aria-current]`) &&
          !document.querySelector(".chart:not(:has(img))"),
        id,
      );
    }
  }
  await runAndShow(0, 25);
  const early = await memory();
  await runAndShow(25, 100);
  const late = await memory();
  expect(late.blobUrls).toBe(early.blobUrls);
  for (const kind of Object.keys(early)) expect(late[kind], kind).toBeLessThan(1.2 * early[kind]);
});
