// Reports, workbooks and figures at a chosen size.

import { unzipped } from "./archive.js";
import { button, download, drop, expect, matrixText, openAnalysis, test } from "./support.js";

const NAME = `=1+<img src=x onerror=alert(1)>&"'`;
const MATRIX = matrixText(60, 60)
  .replace("G0,", `"${NAME.replace('"', '""')}",`)
  .replaceAll(",S", ",Qzx");

async function run(page, analysis) {
  await openAnalysis(page, analysis);
  await expect(page.locator(".chart img").first()).toBeVisible();
}

async function start(page) {
  await drop(page, { "matrix.csv": MATRIX });
  await expect(page.getByRole("navigation")).toContainText("60 samples");
}

/** The report, and all that it says with its figures decoded. Their pixels are left out. */
async function savedReport(page) {
  const html = String(await download(page, button(page, "Save the report")));
  const text = html
    .replace(/data:image\/svg\+xml;base64,([^"]*)/g, (_, svg) => String(Buffer.from(svg, "base64")))
    .replace(/data:image\/png;base64,[^"]*/g, "");
  return { html, text };
}

test("a report holds the chosen results, and sample ids only on request", async ({ app }) => {
  await start(app);
  await app.getByLabel("Exclude samples").selectOption("Qzx3");
  await expect(app.getByRole("navigation")).toContainText("59 samples");
  await run(app, "quality");
  await run(app, "shapes");
  const headline = await app.locator(".headline").textContent();
  const cells = await app.locator(".grid tbody tr").first().locator("th, td").allTextContents();
  await button(app, "Save and share").click();

  await expect(app.getByLabel("Include sample ids")).not.toBeChecked();
  const { html, text } = await savedReport(app);
  expect(text).not.toContain("Qzx");
  expect(text).not.toContain("<img src=x");
  await app.getByLabel("Include sample ids").check();
  expect((await savedReport(app)).text).toContain("Qzx3");
  await app.getByRole("group", { name: "Results" }).getByRole("checkbox").first().uncheck();
  expect((await savedReport(app)).html.match(/class="result"/g)).toHaveLength(1);

  const reader = await app.context().newPage();
  const requests = [];
  reader.on("request", (request) => requests.push(request.url()));
  await reader.setContent(html);
  await expect(reader.locator(".result")).toHaveCount(2);
  const shapes = reader.locator(".result").last();
  await expect(shapes.locator(".headline")).toHaveText(headline);
  const row = await shapes.locator("tbody tr").first().locator("td").allTextContents();
  expect(row[0]).toBe(NAME);
  expect(row).toEqual(cells.slice(0, row.length));
  const widths = await reader.evaluate(() => [...document.images].map((i) => i.naturalWidth));
  expect(widths.length).toBeGreaterThan(2);
  expect(widths).not.toContain(0);
  expect(requests.filter((url) => !url.startsWith("data:"))).toEqual([]);
});

test("an outdated result cannot go into a report", async ({ app }) => {
  await start(app);
  await run(app, "quality");
  await run(app, "shapes");
  await app.getByLabel("Rule").selectOption("paper");
  for (const name of ["Excel", "Size…"]) await expect(button(app, name).first()).toBeDisabled();
  await button(app, "Save and share").click();
  await expect(app.getByRole("checkbox", { name: "outdated" })).toBeDisabled();
  await expect(app.getByRole("checkbox", { name: "outdated" })).not.toBeChecked();
  expect((await savedReport(app)).html.match(/class="result"/g)).toHaveLength(1);
});

test("a workbook has the rows that are shown, with names as text", async ({ app }) => {
  await start(app);
  await run(app, "shapes");
  await app.getByRole("searchbox").fill("onerror, G59");
  await expect(app.getByText("2 of 60 genes")).toBeVisible();
  const sheet = unzipped(await download(app, button(app, "Excel")), "xl/worksheets/sheet1.xml");
  const found = await app.evaluate((xml) => {
    const sheet = new DOMParser().parseFromString(xml, "text/xml");
    const first = [...sheet.querySelectorAll("row > c:first-child")];
    return {
      names: first.map((cell) => [cell.getAttribute("t"), cell.textContent]),
      formulas: sheet.querySelectorAll("f").length,
      hasNumbers: sheet.querySelector("c:not([t]) > v") !== null,
    };
  }, String(sheet));
  const names = ["gene", "G59", NAME].map((name) => ["inlineStr", name]);
  expect(found).toEqual({ names, formulas: 0, hasNumbers: true });
});

test("a figure is saved at a chosen size, with its resolution", async ({ app }) => {
  await start(app);
  await run(app, "shapes");
  const chart = app.locator(".chart").first();
  const resolution = (png) => Math.round(png.readUInt32BE(png.indexOf("pHYs") + 4) * 0.0254);
  expect(resolution(await download(app, button(chart, "PNG")))).toBe(300);

  await button(chart, "Size…").click();
  const popover = app.getByRole("dialog", { name: "Save at a chosen size" });
  await button(popover, "One column").click();
  await expect(popover.getByLabel("Width")).toHaveValue("85");
  await popover.getByLabel("Height").fill("5000");
  await expect(popover.getByRole("status")).toContainText("40 to 500 mm");
  await expect(button(popover, "PNG")).toBeHidden();
  await popover.getByLabel("Height").fill("60");

  const svg = String(await download(app, button(popover, "SVG")));
  expect(svg).toMatch(/^<svg [^>]*width="85mm" height="60mm"/);
  expect(svg).toContain("<text");
  const png = await download(app, button(popover, "PNG"));
  expect([png.readUInt32BE(16), png.readUInt32BE(20), resolution(png)]).toEqual([1004, 709, 300]);

  await app.keyboard.press("Escape");
  await expect(popover).toBeHidden();
});
