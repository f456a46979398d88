// The page, as a user works it.

import {
  button,
  download,
  drop,
  expect,
  field,
  find,
  matrixText,
  openAnalysis,
  openExample,
  test,
} from "./support.js";

async function shapesOf(page, text) {
  await drop(page, { "matrix.csv": text });
  await expect(page.getByRole("navigation")).toContainText(/\d genes/);
  await openAnalysis(page, "shapes");
  await expect(page.locator(".chart img").first()).toBeVisible();
}

/** Moves the pointer over a chart until a tooltip shows `text`. */
async function pointAt(page, chart, text) {
  const picture = chart.locator(".picture");
  await picture.scrollIntoViewIfNeeded();
  const box = await picture.boundingBox();
  let step = 0;
  const hover = async () => {
    const [column, row] = [step % 13, Math.floor(step / 13) % 13];
    step++;
    await page.mouse.move(
      box.x + (box.width * (column + 1)) / 14,
      box.y + (box.height * (row + 1)) / 14,
    );
    await expect(chart.getByRole("tooltip")).toContainText(text, { timeout: 100 });
  };
  await expect(hover).toPass({ intervals: [0] });
}

test("the table sorts, searches, opens a gene and saves what it shows", async ({ app }) => {
  await shapesOf(app, matrixText(2000, 120));
  const rows = app.locator(".grid tbody tr");
  expect(await rows.count()).toBeLessThan(60);
  await app.locator(".grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await expect(rows.last()).toContainText("G1999");

  const index = app.getByRole("button", { name: "Bimodality" });
  await index.click();
  await index.click();
  await expect(rows.first()).toContainText(/^G\d*0bimodal/);

  await app.getByRole("searchbox").fill("g199");
  await expect(app.getByText("11 of 2,000 genes")).toBeVisible();
  await expect(rows.first().getByRole("button")).toHaveText("G199");
  const csv = String(await download(app, app.getByRole("button", { name: "CSV" })));
  expect(csv.trim().split("\n")).toHaveLength(12);
  expect(csv).toMatch(/^gene,shape,.*\nG199,/);

  await rows.first().click();
  await expect(app.locator(".inspector h2")).toHaveText("G199");
  await expect(app.locator(".inspector .chart img")).toHaveCount(2);
});

test("charts hover, filter the table, zoom and download", async ({ app }) => {
  await shapesOf(app, matrixText(500, 120));
  const [shares, genes] = [app.locator(".chart").nth(0), app.locator(".chart").nth(1)];
  await pointAt(app, shares, /^normal/i);
  await app.mouse.down();
  await app.mouse.up();
  await expect(app.locator(".toolbar .chip")).toHaveText("normal");
  await expect(app.locator(".grid tbody")).not.toContainText("bimodal");

  await pointAt(app, genes, /^G\d+/);
  await app.mouse.down();
  await app.mouse.up();
  await expect(app.locator(".inspector h2")).toHaveText(/^G\d+$/);
  await app.keyboard.press("Escape");

  const svg = async () => String(await download(app, genes.getByRole("button", { name: "SVG" })));
  const whole = await svg();
  expect(whole).toContain("<text");
  const box = await genes.locator(".picture").boundingBox();
  await app.mouse.move(box.x + 0.3 * box.width, box.y + 0.4 * box.height);
  await app.mouse.down();
  await app.mouse.move(box.x + 0.6 * box.width, box.y + 0.7 * box.height);
  await app.mouse.up();
  expect(await svg()).not.toBe(whole);
  await genes.getByRole("button", { name: "Reset zoom" }).click();
  expect(await svg()).toBe(whole);

  const png = await download(app, genes.getByRole("button", { name: "PNG" }));
  expect(String(png.subarray(1, 4))).toBe("PNG");
  expect(png.readUInt32BE(16)).toBeGreaterThan(1500);
});

test("a result whose inputs changed is marked and cannot be saved", async ({ app }) => {
  await shapesOf(app, matrixText(100, 60));
  await app.getByLabel("Rule").selectOption("paper");
  await expect(app.getByText("have changed since")).toBeVisible();
  for (const name of ["CSV", "SVG", "Text"])
    await expect(app.getByRole("button", { name }).first()).toBeDisabled();
  await app.getByRole("button", { name: "Run", exact: true }).click();
  await expect(app.getByRole("button", { name: "CSV" })).toBeEnabled();
});

test("names of genes, samples and sets stay text in the page, in figures and in files", async ({
  app,
}) => {
  const [gene, sample, set] = ["g", "s", "p"].map(
    (end) => `=1+<img src=x onerror=alert(1)>&amp;"'${end}`,
  );
  const quoted = (name) => `"${name.replaceAll('"', '""')}"`;
  const members = (from) => Array.from({ length: 20 }, (_, at) => `G${from + at}`).join("\t");
  await drop(app, {
    "matrix.csv": matrixText(48, 12)
      .replace("G0,", `${quoted(gene)},`)
      .replace("S0,", `${quoted(sample)},`),
    "sets.gmt": `${set}\tna\t${members(1)}\nplain\tna\t${members(21)}`,
  });
  await expect(app.getByRole("navigation")).toContainText("48 genes");

  for (const [analysis, name] of [
    ["heatmap", gene],
    ["quality", sample],
    ["gsva", set],
  ]) {
    await openAnalysis(app, analysis);
    await expect(app.locator("main .chart img").first()).toBeVisible();
    await app.getByRole("searchbox").fill(name);
    await button(app.locator(".grid tbody"), name).click();
    await expect(app.locator(".inspector h2")).toHaveText(name);
    const csv = await download(app, app.getByRole("button", { name: "CSV" }));
    expect(String(csv)).toContain(`\n${quoted(`'${name}`)},`);
    const drawn = await app.evaluate(
      (text) => {
        const svg = new DOMParser().parseFromString(text, "image/svg+xml");
        return {
          text: svg.documentElement.textContent,
          strays: svg.querySelectorAll("img, parsererror").length,
        };
      },
      String(await download(app, button(app.locator("main"), "SVG").first())),
    );
    expect(drawn).toEqual({ text: expect.stringContaining("=1+<img"), strays: 0 });
    await expect(app.locator("img[src=x]")).toHaveCount(0);
  }
  await app.getByRole("combobox", { name: "Find" }).fill("=1+<");
  for (const name of [gene, sample])
    await expect(app.getByRole("option", { name }).first()).toBeVisible();
});

test("an analysis is found by a method's name, and a gene by its alias", async ({ app }) => {
  await openExample(app);
  await find(app, "voom");
  await expect(app.locator(".headline")).toContainText("er_status positive");
  await find(app, "HER2");
  await expect(app.locator(".inspector h2")).toHaveText("ERBB2");
  await button(app, "Survival curves of ERBB2").click();
  await expect(app.locator(".headline")).toContainText("high ERBB2");
});

test("a design goes along to a new analysis, and never replaces one that was set", async ({
  app,
}) => {
  await openExample(app);
  await openAnalysis(app, "cox-model");
  await field(app, "Stratify by").selectOption("er_status");
  await field(app, "Genes").fill("AURKA");
  await button(app, "Run").click();
  await expect(app.locator(".headline")).toContainText("stratified by er_status");
  await openAnalysis(app, "cox");
  await expect(app.locator(".settings")).toContainText("Taken from Cox model: “Stratify by”");
  await field(app, "Stratify by").selectOption("er_level");
  await button(app, "Run").click();
  await expect(app.locator(".headline")).toContainText("stratified by er_level");
  await button(app.locator(".next-steps"), "Cox model").click();
  await expect(field(app, "Stratify by")).toHaveValue("er_status");
});

test("a design that went along follows its source, and a signature goes along whole", async ({
  app,
}) => {
  const next = (title) => button(app.locator(".next-steps"), title).click();
  await openExample(app);
  for (const column of ["er_status", "er_level"]) {
    await openAnalysis(app, "cox");
    await field(app, "Stratify by").selectOption(column);
    await button(app, "Run").click();
    await expect(app.locator(".headline")).toContainText(`stratified by ${column}`);
    await next("Cox model");
    await expect(field(app, "Stratify by")).toHaveValue(column);
  }

  await app.evaluate(() => ogive.run("kaplan-meier", { genes: ["ESR1"], down_genes: ["AURKA"] }));
  await expect(app.getByRole("heading", { level: 1 })).toContainText(/survival/i);
  await next("Cox model");
  await expect(field(app, "Genes")).toHaveValue("ESR1, AURKA");
});

test("a malformed file is explained, and its corrected copy takes its place", async ({ app }) => {
  const text = matrixText(50, 20);
  await drop(app, { "matrix.csv": text.replace("G7,", "G7,1,") });
  await expect(app.getByRole("alert")).toContainText(/line 9/i);
  await drop(app, { "matrix.csv": text });
  await expect(app.getByRole("navigation")).toContainText("50 genes, 20 samples");
});

test("a sheet joins the matrix, its guesses can be changed, and samples can be left out", async ({
  app,
}) => {
  const sheet = Array.from({ length: 21 }, (_, row) => `S${20 - row};${(row % 3) + 1};${40 + row}`);
  await drop(app, {
    "sheet.csv": ["id;batch;age", ...sheet].join("\n"),
    "matrix.csv": matrixText(50, 20),
  });
  await expect(app.getByRole("navigation")).toContainText("50 genes, 20 samples");

  const batch = app.getByRole("row", { name: /^batch/ });
  await batch.getByRole("combobox").first().selectOption("number");
  await expect(batch).toContainText("1 to 3");

  await app.getByRole("tab", { name: "Samples" }).click();
  await app.getByRole("button", { name: "S3", exact: true }).click();
  await expect(app.locator(".inspector")).toContainText("age57");
  await app.getByRole("button", { name: "Exclude from all analyses" }).click();
  await expect(app.getByRole("navigation")).toContainText("19 samples");
});

// plotters can panic in a worker where it does not natively, so each figure has to be drawn in one.
test("every analysis runs on an example in one click, explains itself and draws its figures", async ({
  app,
}) => {
  test.slow();
  const questions = await app.locator(".analysis-cards button").all();
  expect(questions.length).toBeGreaterThan(30);
  for (const question of questions) {
    await test.step(await question.textContent(), async () => {
      await question.click();
      await expect(app.locator("main :is(.headline, [role=alert], .banner)").first()).toBeVisible({
        timeout: 180_000,
      });
      await expect(app.locator("main .banner")).toHaveCount(0);
      await expect(app.locator(".chart:not(:has(img))")).toHaveCount(0);
      await expect(app.locator("[data-analysis]")).toHaveCount(questions.length);
      await app.getByText("How it works and how to read it").click();
      await expect(app.locator(".screen-title .prose")).toHaveText(/^.{60,}\. .{30,}\.$/);
      const row = app.locator(".grid.pickable tbody tr").first();
      if (await row.count()) {
        await row.click();
        await expect(app.locator(".inspector :is(.facts, .chart img)").first()).toBeVisible();
        await expect(app.locator(".inspector .banner, .chart:not(:has(img))")).toHaveCount(0);
      }
      await app.getByRole("button", { name: "Your data" }).click();
      // A simulation loads no files, so there is nothing to close.
      const startOver = app.getByRole("button", { name: "Start over" });
      if (await startOver.count()) await startOver.click();
    });
  }
});

test("a method that R has comes with its script and data", async ({ app }) => {
  await shapesOf(app, matrixText(50, 30));
  const bundle = await download(app, app.getByRole("button", { name: "R script" }));
  expect(String(bundle.subarray(0, 2))).toBe("PK");
  expect(bundle.includes("script.R")).toBe(true);
});
