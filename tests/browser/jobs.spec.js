// Two users' work from the first click to the saved files, through the page's own controls.

import { unzipped } from "./archive.js";
import { pairedTrial, SIGNATURE, tumourCohort } from "./studies.js";
import { button, download, expect, field, find, open, openAnalysis, test } from "./support.js";

const file = (name, content) => ({ name, mimeType: "", buffer: Buffer.from(content) });

async function choose(page, picker, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), picker.click()]);
  await chooser.setFiles(files);
}

/** The parts of a result, and the steps that are taken with one. */
function resultOn(page) {
  const verdict = page.locator(".result:not(.outdated) .verdict");
  const tile = (label) => verdict.locator(`dt:text-is("${label}") + dd`);
  return {
    verdict,
    tile,
    headline: verdict.locator(".headline"),
    inspector: page.locator(".inspector"),
    methods: page.locator(".methods"),
    rows: page.locator(".grid tbody tr"),
    number: async (label) => Number.parseFloat(await tile(label).textContent()),
    next: (name) => button(page.getByRole("region", { name: "Next steps" }), name).click(),
    run: () => button(page, "Run").click(),
    tab: (name) => page.getByRole("tab", { name, exact: true }).click(),
    /** The saved SVG. */
    async figure(name, within = page.locator("main")) {
      return String(await download(page, button(within.locator(`[data-name="${name}"]`), "SVG")));
    },
    /** The saved CSV of the table that is shown, as a record for each row. */
    async table() {
      const text = String(await download(page, button(page, "CSV")));
      const [names, ...rows] = text
        .trim()
        .split(/\r?\n/)
        .map((line) => line.split(","));
      return rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])));
    },
  };
}

test("an oncologist goes from a TPM matrix and a workbook to a validated marker", async ({
  app,
  host,
}) => {
  test.slow();
  const [cohort, second] = [tumourCohort(1, "P"), tumourCohort(2, "V")];
  const {
    verdict,
    headline,
    inspector,
    methods,
    rows,
    tile,
    number,
    next,
    run,
    tab,
    figure,
    table,
  } = resultOn(app);
  const analysed = cohort.patients.filter(({ id }) => id !== "P041");
  const deaths = (patients) => String(patients.filter(({ died }) => died).length);

  await test.step("read the privacy statement", async () => {
    await button(app, "Your files stay on this computer").click();
    const statement = app.getByRole("dialog", { name: "Privacy" });
    await expect(statement).toContainText("Nothing is uploaded");
    await expect(statement.getByRole("link", { name: "Offline copy" })).toBeVisible();
    await app.keyboard.press("Escape");
    host.requests.length = 0;
  });

  await test.step("load both files, and see the matches and the endpoint", async () => {
    const files = [file("tpm.tsv", cohort.matrix), file("patients.xlsx", cohort.sheet)];
    await choose(app, button(app, "Choose files"), files);
    const understood = app.getByRole("region", { name: "What was understood" });
    await expect(understood).toContainText("Linear");
    await expect(understood).toContainText("174 samples");
    for (const id of ["P172_T", "P177_T", "P001_met"]) await expect(understood).toContainText(id);
    await expect(understood).toContainText('from "Date of diagnosis" to "Date of last contact"');
    await expect(understood).toContainText(/Alive = censored.*Died of disease = event/);
  });

  await test.step("find the failed library, exclude it, and check batch and centre", async () => {
    await app.getByRole("button", { name: "What are the main differences" }).click();
    await expect(headline).toContainText("PC1 mostly sets one sample apart: P041_T.");
    await find(app, "P041_T");
    await button(inspector, "Exclude from all analyses").click();
    await field(app, "Reason for excluding").fill("failed library");
    await field(app, "Reason for excluding").blur();
    await field(app, "Colour by").selectOption("Centre");
    await button(app, "Update it").click();
    await expect(headline).toContainText("179 samples. PC1 goes best with Batch");
    expect(await figure("pca")).toContain("North");
  });

  await test.step("draw the curves of a gene that is typed by its alias", async () => {
    await next("Survival curves");
    await expect(tile("Patients")).toHaveText(String(analysed.length));
    await expect(tile("Events")).toHaveText(deaths(analysed));
    await expect(tile("Median follow-up")).toHaveText(/^[56]\.\d+ years$/);
    await field(app, "Genes").fill("HER2");
    await app.keyboard.press("Enter");
    await expect(headline).toContainText("Overall survival was worse with high ERBB2");
    const amplified = analysed.filter(({ isAmplified }) => isAmplified);
    const [, high] = await table();
    expect([high.patients, high.events]).toEqual([String(amplified.length), deaths(amplified)]);
    const [low, top] = (await tile("Hazard ratio").textContent())
      .match(/[\d.]+/g)
      .slice(1)
      .map(Number);
    expect([low > 1, low < 3, top > 3]).toEqual([true, true, true]);
    const curves = await figure("kaplan-meier");
    for (const text of ["Number at risk", "Time (years)", "not reached"])
      expect(curves).toContain(text);
  });

  const complete = analysed.filter(({ stage }) => stage !== null);
  await test.step("adjust for age and stage", async () => {
    await next("Cox model");
    await expect(field(app, "Genes")).toHaveValue("HER2");
    await expect(verdict.locator(".warning")).toContainText("adjust for Age and Stage");
    for (const column of ["Age", "Stage"]) await field(app, "Adjust for").selectOption(column);
    await run();
    await expect(headline).toContainText("adjusted for Age and Stage, the hazard ratio for ERBB2");
    await expect(tile("Patients")).toHaveText(String(complete.length));
    const gene = (await table()).at(-1);
    expect([gene.hazard_ratio > 1.3, gene.p_value < 0.001]).toEqual([true, true]);
    const flow = await figure("flow");
    for (const text of [
      "180 samples",
      "1 excluded",
      "6 with no time",
      "4 with no Stage",
      `${complete.length} complete`,
    ])
      expect(flow).toContain(text);
    await tab("Check of proportional hazards");
    await expect(rows.filter({ hasText: "ERBB2" })).toBeVisible();
    await tab("Baseline characteristics");
    await expect(rows.first()).toHaveText(`All patients${complete.length}${deaths(complete)}`);
  });

  await test.step("screen all genes", async () => {
    await next("Prognostic markers");
    await expect(headline).toContainText("Nothing survives correction");
    await expect(app.getByRole("columnheader", { name: /median/i })).toBeAttached();
    await next("Cox screen");
    await expect(headline).toContainText("adjusted for Age and Stage");
    const found = (await table()).slice(0, 10).map(({ gene }) => gene);
    expect(found.filter((gene) => ["ERBB2", ...SIGNATURE].includes(gene)).length).toBeGreaterThan(
      2,
    );
  });

  await test.step("cross-validate a signature, and apply it to a second cohort", async () => {
    await openAnalysis(app, "cox-model");
    await field(app, "Genes").fill(["ERBB2", ...SIGNATURE].join(" "));
    await choose(app, field(app, "Second cohort"), file("second.tsv", second.matrix));
    await choose(
      app,
      field(app, "Second cohort's sample sheet"),
      file("second.xlsx", second.sheet),
    );
    await run();
    await expect(headline).toContainText("In the second cohort");
    const clinical = await number("Covariates alone");
    expect(await number("Cross-validated concordance")).toBeGreaterThan(clinical + 0.03);
    expect(await number("Second cohort")).toBeGreaterThan(0.65);
    for (const text of [
      "excluded 1 sample (reason: failed library)",
      "Efron",
      "Proportional hazards",
      "complete cases",
    ])
      await expect(methods).toContainText(text);
  });

  await test.step("export without patient ids, and without a request", async () => {
    const sentence = await headline.textContent();
    await button(app, "Save and share").click();
    const report = String(await download(app, button(app, "Save the report")));
    expect(report).toContain(sentence.split(". ").at(-1));
    expect(report.replace(/base64,[^"]*/g, "")).not.toMatch(/\b[PV]\d{3}/);
    await expect(app.getByText("it holds a copy of your 4 files")).toBeVisible();
    // The browser itself asks now and then whether the service worker has changed.
    expect(host.requests.filter((url) => !url.includes("service-worker"))).toEqual([]);
  });
});

test("a postdoc goes from featureCounts to pathways, and reopens it for a reviewer", async ({
  app,
  host,
}) => {
  test.slow();
  const trial = pairedTrial(1);
  const {
    verdict,
    headline,
    inspector,
    methods,
    rows,
    tile,
    number,
    next,
    run,
    tab,
    figure,
    table,
  } = resultOn(app);

  await test.step("load the files, and see what preparation did", async () => {
    const files = [file("counts.txt", trial.counts), file("samples.csv", trial.sheet)];
    await choose(app, button(app, "Choose files"), files);
    const understood = app.getByRole("region", { name: "What was understood" });
    await expect(understood).toContainText("Chr · Start · End · Strand · Length");
    await expect(understood).toContainText("The version was removed");
    await expect(app.locator(".files")).toContainText("matching 24 of 24 samples");
    await expect(app.locator(".first-steps")).not.toContainText("survival");
    await find(app, "normalisation");
    await expect(headline).toContainText("24 samples, as log2 counts per million");
    await tab("Samples");
    const factors = (await table()).map((sample) =>
      Math.abs(Math.log(sample.normalization_factor)),
    );
    expect(factors).toHaveLength(24);
    expect(Math.max(...factors)).toBeLessThan(0.2);
  });

  await test.step("spot the swap and exclude it", async () => {
    await next("Principal components");
    await field(app, "Join pairs").selectOption("patient");
    await run();
    await expect(app.locator('[data-name="pca"]')).toContainText("Lines join");
    await openAnalysis(app, "quality");
    await expect(headline).toHaveText("One of the 24 samples stands out: P07_post.");
    await expect(verdict).toContainText("P07_post resembles P02_post");
    await button(app, "P07_post").click();
    await button(inspector, "Exclude from all analyses").click();
    await button(app, "Update it").click();
    await expect(verdict).toContainText("no sample looks swapped");
  });

  await test.step("set the design, and find the induced genes", async () => {
    await next("Differential expression");
    await expect(verdict).toContainText("they look paired by patient");
    await expect(field(app, "Groups")).toContainText("condition (automatic)");
    await field(app, "Reference group").selectOption("before");
    await field(app, "Pairs").selectOption("patient");
    await field(app, "Batches").selectOption("batch");
    await run();
    await expect(tile("Model")).toHaveText("condition, within each patient");
    await expect(tile("Method")).toHaveText("voom");
    await expect(tile("Residual degrees of freedom")).toHaveText("10");
    await expect(verdict).toContainText("Pairing already covers batch");
    await expect(verdict).toContainText("without a partner. P07_pre");
    const top = (await table()).slice(0, trial.induced.length);
    expect(top.map(({ gene }) => gene).sort()).toEqual(trial.induced.toSorted());
    const change = top.reduce((sum, gene) => sum + Number(gene.log2_fold_change), 0) / top.length;
    expect(change).toBeCloseTo(2, 1);
    expect(await figure("volcano")).toContain(top[0].symbol);
    await expect(app.locator("figure", { hasText: "The top 50 genes" })).toContainText(
      "display only",
    );
  });

  await test.step("click the gene on which voom and the robust test disagree", async () => {
    await next("Compare methods");
    await expect(field(app, "Pairs")).toHaveValue("patient");
    await expect(verdict).toContainText("unable to honour this design");
    await tab("Calls that depend on an outlier");
    await rows.filter({ hasText: "ALDOA" }).click();
    await expect(inspector).toContainText(/ALDOA is called by voom.*not by Robust t/);
    await expect(inspector.getByRole("region", { name: "Weighted down" })).toContainText(
      "P03_post",
    );
    expect(await figure("gene", inspector)).toMatch(/>\s*before\s*<.*>\s*after\s*</s);
  });

  await test.step("draw the first 50 with annotations", async () => {
    await tab("Genes");
    await button(app, "Heatmap of the first 50").click();
    await expect(headline).toContainText("the 50 listed genes");
    expect(await figure("heatmap")).toContain("condition");
  });

  await test.step("test Hallmark and Reactome within pairs", async () => {
    await openAnalysis(app, "gene-sets");
    await expect(headline).toContainText("The strongest is INTERFERON ALPHA RESPONSE");
    // Eleven pairs have 2,048 sign patterns, and each has its mirror image.
    await expect(methods).toContainText("2,048");
    await expect(tile("Smallest possible p")).toContainText("9.77");
    await rows.first().click();
    await expect(inspector).toContainText(/leading edge/i);
    await field(app, "Gene sets").selectOption("reactome");
    await run();
    await expect(methods).toContainText("Reactome");
    await expect(rows.filter({ hasText: /interferon.alpha/i }).first()).toBeVisible();
  });

  await test.step("save, reopen, and add a covariate", async () => {
    await openAnalysis(app, "differential");
    const [sentence, higher] = [
      await headline.textContent(),
      await number("Higher in condition after"),
    ];
    const script = String(unzipped(await download(app, button(app, "R script")), "script.R"));
    expect(script).toContain("voom");
    await button(app, "Save and share").click();
    const project = await download(app, button(app, "With the data"));

    await app.evaluate(() => sessionStorage.clear());
    await app.goto("about:blank");
    await open(app, host.url);
    await choose(app, button(app, "Choose files"), file("trial.ogive", project));
    await expect(app.getByRole("navigation")).toContainText("23 samples");
    await openAnalysis(app, "differential");
    await expect(headline).toHaveText(sentence);
    await field(app, "Adjust for").selectOption("RIN");
    await run();
    await expect(tile("Residual degrees of freedom")).toHaveText("9");
    await expect(methods).toContainText("RIN");
    expect(Math.abs((await number("Higher in condition after")) - higher)).toBeLessThan(5);
  });
});
