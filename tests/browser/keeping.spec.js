// Saved projects, reloads, browser storage and offline use.

import { download, drop, expect, matrixText, open, openAnalysis, test } from "./support.js";

const MATRIX = matrixText(200, 60);
const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Works up a result whose options are not the defaults, and gives its table. */
async function work(page) {
  await drop(page, { "matrix.csv": MATRIX });
  await page.getByLabel("Exclude samples").selectOption("S3");
  await expect(page.getByRole("navigation")).toContainText("59 samples");
  await openAnalysis(page, "shapes");
  await page.getByLabel("Rule").selectOption("paper");
  await button(page, "Run").click();
  return results(page);
}

async function results(page) {
  await expect(page.getByLabel("Rule")).toHaveValue("paper");
  return String(await download(page, button(page, "CSV")));
}

function pick(page, name, buffer) {
  return page.locator("input[type=file]").first().setInputFiles({ name, mimeType: "", buffer });
}

async function startOver(page) {
  await page.getByRole("button", { name: "Your data" }).click();
  await button(page, "Start over").click();
}

/** All that the origin stores beyond the life of the tab, apart from the app's own files. */
function stored(page) {
  return page.evaluate(async () => {
    const records = (await indexedDB.databases()).map(async ({ name }) => {
      const done = (request) =>
        new Promise((resolve) =>
          request.addEventListener("success", () => resolve(request.result)),
        );
      const database = await done(indexedDB.open(name));
      return done(database.transaction("projects").objectStore("projects").getAllKeys());
    });
    return [...Object.keys(localStorage), ...(await Promise.all(records)).flat()];
  });
}

test("a project reopens with the same results, with its data or by asking for it", async ({
  app,
}) => {
  const before = await work(app);
  await button(app, "Save and share").click();
  const withData = await download(app, button(app, "With the data"));
  const settings = await download(app, button(app, "Settings only"));
  expect(settings.length).toBeLessThan(2000);

  await startOver(app);
  await pick(app, "a.ogive", withData);
  expect(await results(app)).toBe(before);

  await app.getByRole("button", { name: "Your data" }).click();
  await pick(app, "cut.ogive", withData.subarray(0, -40));
  await expect(app.getByRole("alert")).toContainText("cut.ogive is damaged");
  await expect(app.getByRole("navigation")).toContainText("59 samples");

  await startOver(app);
  await pick(app, "b.ogive", settings);
  await expect(app.locator(".resume")).toContainText("matrix.csv");
  await drop(app, { "matrix.csv": MATRIX });
  expect(await results(app)).toBe(before);
});

test("a reload loses no settings, and data is stored only on request", async ({ app }) => {
  const before = await work(app);
  expect(await stored(app)).toEqual([]);
  await app.reload();
  await expect(app.locator(".resume")).toContainText("matrix.csv");
  await drop(app, { "matrix.csv": MATRIX });
  expect(await results(app)).toBe(before);

  await button(app, "Save and share").click();
  await button(app, "Keep this project and its data").click();
  await expect(button(app, "Erase it")).toBeVisible();
  await app.reload();
  expect(await results(app)).toBe(before);

  await button(app, "Save and share").click();
  await button(app, "Erase it").click();
  await expect(app.getByText("holds none of your data. Your settings")).toBeVisible();
  expect(await stored(app)).toEqual([]);
});

test("the page works offline, and changes version only when the user agrees", async ({
  app,
  host,
}) => {
  const update = button(app, "Update to the new version");
  const isNew = () => app.evaluate(() => document.title === "New");
  await expect(update).toBeHidden();
  host.replaced["/version.txt"] = "another";
  host.replaced["/main.js"] = 'document.title = "New"';
  await open(app, host.url);
  await expect(update).toBeVisible();

  host.isDown = true;
  await open(app, host.url);
  expect(await app.evaluate(() => ogive.threads)).toBe(2);
  expect(await work(app)).toContain("G0,bimodal");
  expect(await isNew()).toBe(false);

  host.isDown = false;
  await open(app, host.url);
  await update.click();
  await expect(app).toHaveTitle("New");
});
