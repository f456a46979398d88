// Threads, cancelling, crashes and the scripting interface.

import { pathToFileURL } from "node:url";
import { CRASH, withFault } from "./faults.js";
import {
  dist,
  drop,
  expect,
  inEveryWorker,
  matrixText,
  open,
  openAnalysis,
  openExample,
  test,
} from "./support.js";

const MATRIX = matrixText(300, 120);

function shapesOf(page, options = {}) {
  return page.evaluate(
    async ([text, options]) => {
      await ogive.load({ expression: new File([text], "matrix.csv") }, { scale: "log" });
      const { tables, summary } = await ogive.run("shapes", options);
      return { threads: ogive.threads, summary, results: { ...tables.results } };
    },
    [MATRIX, options],
  );
}

test("a host that sets no headers gives threads, and they change no result", async ({ app }) => {
  const several = await shapesOf(app);
  expect(several.threads).toBe(2);
  expect(several.results.gene.slice(0, 2)).toEqual(["G0", "G1"]);
  const planted = several.results.shape.filter((_, gene) => gene % 10 === 0);
  expect(planted).toEqual(Array(30).fill("bimodal"));
  const chance = several.results.shape.filter((shape) => shape === "bimodal").length - 30;
  // The guards promise under 3% of normal genes.
  expect(chance).toBeLessThan(0.03 * 270);
  expect(await shapesOf(app, { threads: 1 })).toEqual({ ...several, threads: 1 });
  expect(await shapesOf(app, { threads: 3 })).toEqual({ ...several, threads: 3 });
});

test.describe("without isolation", () => {
  test.use({ serviceWorkers: "block" });

  test("the page runs on one thread and says so", async ({ app }) => {
    await expect(app.getByText("One thread")).toBeVisible();
    const { threads, results } = await shapesOf(app);
    expect([threads, results.shape[0]]).toEqual([1, "bimodal"]);
  });

  test("the single file works from the disk", async ({ page }) => {
    await open(page, pathToFileURL(`${dist}/ogive.html`).href);
    await openExample(page);
    await openAnalysis(page, "shapes");
    await expect(page.locator(".chart img").first()).toBeVisible();
  });
});

test("a script's mistakes are refused by name", async ({ app }) => {
  await shapesOf(app);
  const refusal = (call) =>
    app.evaluate(`${call}.then(() => "accepted", (error) => error.message)`);
  expect(await refusal(`ogive.run("shapes", { rules: "paper" })`)).toContain("no option `rules`");
  expect(await refusal(`ogive.run("shapes", { rule: "best" })`)).toContain("parsimonious or paper");
  expect(await refusal(`ogive.run("shape")`)).toContain('no analysis "shape"');
  expect(await refusal(`ogive.load({}, { scale: "metric" })`)).toContain("`scale` takes");
  expect(await refusal(`ogive.run("shapes")`)).toBe("accepted");
  const ragged = `new File(["gene,a,b\\ng1,1,2\\ng2,1,2,3\\ng3,4,5"], "ragged.csv")`;
  expect(await refusal(`ogive.load({ expression: ${ragged} })`)).toMatch(/line 3/i);
});

async function shapesThenBoxCox(page, host) {
  await open(page, host.url);
  await drop(page, { "matrix.csv": MATRIX });
  await expect(page.getByRole("navigation")).toContainText("300 genes");
  await openAnalysis(page, "shapes");
  const headline = await page.locator(".headline").textContent();
  await openAnalysis(page, "box-cox");
  return headline;
}

/** The earlier result is still there, and the engine can answer about it from the same files. */
async function expectNothingLost(page, headline) {
  await openAnalysis(page, "shapes");
  await expect(page.locator(".headline")).toHaveText(headline);
  await page.getByRole("button", { name: "G0", exact: true }).click();
  await expect(page.locator(".inspector .chart img").first()).toBeVisible();
}

test("a crash on a pool thread gives a message and loses nothing", async ({ page, host }) => {
  await withFault(page, /box-cox/, `if (isPoolThread) { ${CRASH} }`);
  const headline = await shapesThenBoxCox(page, host);
  await expect(page.getByRole("alert")).toContainText(/index 9.*restarted/);
  await expectNothingLost(page, headline);
});

for (const [name, fault] of [
  [
    "that checks for it",
    "for (const end = Date.now() + 1000; Date.now() < end && !ogiveHost.isCancelled(); );",
  ],
  ["that never looks up", "for (;;);"],
]) {
  test(`cancel stops work ${name}`, async ({ page, host }) => {
    await withFault(page, /box-cox/, fault);
    const headline = await shapesThenBoxCox(page, host);
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(page.getByRole("progressbar")).toBeHidden();
    await expect(page.locator(".headline, [role=alert]")).toHaveCount(0);
    await expectNothingLost(page, headline);
  });
}

test("exhausted memory gives a message and loses nothing", async ({ page, host }) => {
  await inEveryWorker(page, () => {
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
      construct: (Memory, [limits]) => new Memory({ ...limits, maximum: 1600 }),
    });
  });
  await open(page, host.url);
  await drop(page, { "matrix.csv": matrixText(6000, 40) });
  await expect(page.getByRole("navigation")).toContainText("6,000 genes");
  await openAnalysis(page, "shapes");
  const headline = await page.locator(".headline").textContent();

  const clustering = page.evaluate(() => ogive.run("heatmap", { top: 6000 }));
  await expect(clustering).rejects.toThrow(/memory/);
  await expectNothingLost(page, headline);
});
