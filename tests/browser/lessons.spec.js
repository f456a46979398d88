// The lessons: a lecture from start to end, links, and every way to operate them.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { dist, download, expect, open, openAnalysis, openExample, test } from "./support.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const slider = (page, name) => page.getByRole("slider", { name, exact: true });
const headline = (page) => page.locator(".headline");
const tile = async (page, label) =>
  Number(await page.locator(`dt:text-is("${label}") + dd`).textContent());

/** Waits for the result of the settings as they are now, and gives its headline. */
async function settled(page) {
  await expect(page.locator('.lesson[data-busy="false"] .live-picture img').first()).toBeVisible();
  await expect(page.locator(".live-picture:not(:has(img))")).toHaveCount(0);
  return headline(page).textContent();
}

async function follow(page, link) {
  await page.goto(link, { waitUntil: "commit" });
  return settled(page);
}

async function turnTo(page, title) {
  await page.getByRole("navigation").getByRole("button", { name: title }).click();
  await expect(page.locator("[aria-current]")).toHaveText(title);
  return settled(page);
}

async function slide(page, name, value) {
  await slider(page, name).fill(String(value));
  return settled(page);
}

async function press(page, name) {
  await button(page.locator(".lesson"), name).click();
  return settled(page);
}

/** From the handle of a figure to a share of its x axis. */
async function dragPath(page, share) {
  const handle = await page.locator(".handle").boundingBox();
  const frame = await page.locator(".dragger").boundingBox();
  const y = handle.y + handle.height / 2;
  return [handle.x + handle.width / 2, frame.x + share * frame.width].map((x) => ({ x, y }));
}

async function drag(page, share) {
  const [from, to] = await dragPath(page, share);
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 20 });
  await page.mouse.up();
  return settled(page);
}

test("a lecturer teaches every lesson and regenerates a student's report", async ({
  app,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.getByRole("button", { name: "Guess the shape" }).click();
  expect(await settled(app)).toContain("Which shape");
  await expect(app.locator('[data-name="qq"]')).toHaveCount(0);
  await slide(app, "Samples", 10);
  expect(await press(app, "Normal")).toContain("the true shape is");
  await expect(app.locator('[data-name="qq"] img')).toBeVisible();
  const withFew = await tile(app, "Right in 100 such genes");
  await slide(app, "Samples", 120);
  expect(await tile(app, "Right in 100 such genes")).toBeGreaterThan(withFew);
  expect(await press(app, "New sample")).toContain("Which shape");

  expect(await turnTo(app, "Drag an outlier")).toMatch(/classical t finds.*robust t finds/);
  expect(await drag(app, 1)).toMatch(/classical t misses.*robust t finds/);

  await turnTo(app, "Shuffle the labels");
  expect(await tile(app, "5% FDR")).toBeGreaterThan(50);
  expect(await press(app, "Shuffle the labels")).toMatch(/(\d\d) genes \(\1 false\).*picks none/);

  expect(await turnTo(app, "Hunt for a cut")).toContain("do not differ");
  expect(await slide(app, "Cut", 30)).toContain("seems to predict");
  await press(app, "Correct for the search");
  expect(await tile(app, "Corrected p")).toBeGreaterThan(0.05);

  await turnTo(app, "Genes or samples");
  await slide(app, "Correlation within a set", 0.3);
  expect(await tile(app, "False alarms, permuting genes")).toBeGreaterThan(25);
  expect(await tile(app, "Permuting samples")).toBeLessThan(12);

  await turnTo(app, "Turn a projection");
  const picks = /PCA picks (\d+)° and pursuit (\d+)°/.exec(
    await press(app, "Reveal PCA and pursuit"),
  );
  await slide(app, "Direction", picks[1]);
  expect(await tile(app, "Skewness")).toBeLessThan(0.5);
  await slide(app, "Direction", picks[2]);
  expect(await tile(app, "Skewness")).toBeGreaterThan(1);

  await turnTo(app, "Pursue noise");
  await slide(app, "Genes to search", 12);
  expect(await tile(app, "Skewness found")).toBeGreaterThan(1.5);
  expect(await press(app, "Search other noise too")).toContain("often does as well");

  expect(await turnTo(app, "Move a time window")).toContain("do not differ clearly");
  expect(await drag(app, 2.5 / 8)).toContain("cases differ from controls");

  await button(app, "Copy link").click();
  await expect(button(app, "Copied")).toBeVisible();
  const student = await context.newPage();
  const link = await app.evaluate(() => navigator.clipboard.readText());
  expect(await follow(student, link)).toBe(await settled(app));
  const found = await press(student, "New sample");
  const handedIn = String(await download(student, button(student, "Report")));
  expect(handedIn).toContain(found);

  await app.getByLabel("Seed").fill(/<dt>Seed<\/dt><dd>(\d+)</.exec(handedIn)[1]);
  await app.keyboard.press("Enter");
  expect(String(await download(app, button(app, "Report")))).toBe(handedIn);
});

test("lessons leave the user's work alone, and both outlive a reload", async ({ app }) => {
  await openExample(app);
  await openAnalysis(app, "pca");
  const own = await headline(app).textContent();
  const saved = () => app.evaluate(() => JSON.stringify(sessionStorage));
  const before = await saved();

  await app.evaluate(() => location.assign("#lessons/outlier"));
  await settled(app);
  await press(app, "New sample");
  const shown = await slide(app, "The moved sample", 2.5);
  await expect(app).toHaveURL(
    /#lessons\/outlier\?position=2.5&difference=1.5&n=6&seed=\d+&version=[\d.]+$/,
  );
  expect(await saved()).toBe(before);
  await app.goBack();
  await expect(headline(app)).toHaveText(own);
  await app.goForward();
  expect(await settled(app)).toBe(shown);

  await app.reload();
  expect(await settled(app)).toBe(shown);
  await button(app, "Your data").click();
  await openAnalysis(app, "pca");
  await expect(headline(app)).toHaveText(own);
});

test("a bad link says what is wrong", async ({ app, host }) => {
  const usual = await follow(app, `${host.url}#lessons/outlier`);
  for (const [query, message] of [
    ["n=5000", /starts afresh.*`n` takes a whole number from 4 to 20, not "5000/],
    ["position=", /`position` takes a number/],
    ["seed=<b>1</b>", /`seed` takes a whole number.*<b>1<\/b>/],
    ["exclude=S1", /sets "exclude", which this lesson does not have/],
    ["version=0.0.1", /made with Ogive 0\.0\.1/],
  ]) {
    await app.goto(`${host.url}#lessons/outlier?${query}`);
    await expect(app.locator(".banner")).toHaveText(message);
    expect(await settled(app)).toBe(usual);
  }
  await app.goto(`${host.url}#lessons/outlie`);
  await expect(app.locator(".banner")).toContainText('a lesson "outlie", and there is none');
  await app.getByRole("button", { name: "Drag an outlier" }).click();
  await expect(app.locator(".banner")).toHaveCount(0);
});

test("the keyboard moves the outlier, and the last of many changes wins", async ({ app, host }) => {
  const wanted = await follow(app, `${host.url}#lessons/outlier?position=12.5`);
  await press(app, "Reset");
  const picture = await app.locator(".live-picture").first().boundingBox();
  await app.evaluate(() => {
    window.blanks = 0;
    const look = () => {
      const images = [...document.querySelectorAll(".live-picture img")];
      window.blanks += 2 - images.filter(({ naturalWidth }) => naturalWidth > 0).length;
      requestAnimationFrame(look);
    };
    look();
  });
  for (let stop = 0; stop < 3; stop++) await app.keyboard.press("Tab");
  await expect(slider(app, "The moved sample")).toBeFocused();
  for (let step = 0; step < 40; step++) await app.keyboard.press("ArrowRight");
  expect(await settled(app)).toBe(wanted);
  expect(await app.evaluate(() => window.blanks)).toBe(0);
  expect(await app.locator(".live-picture").first().boundingBox()).toEqual(picture);

  await drag(app, 0.25);
  await app.keyboard.press("ArrowLeft");
  await expect(slider(app, "The moved sample")).toHaveValue("3.9");
});

test.describe("on a tablet", () => {
  test.use({ viewport: { width: 820, height: 1180 }, hasTouch: true });

  test("a finger drags the outlier, in the single file", async ({ page, context }) => {
    await follow(page, `${pathToFileURL(`${dist}/ogive.html`)}#lessons/outlier`);
    const [from, to] = await dragPath(page, 0.125);
    const screen = await context.newCDPSession(page);
    const touches = { touchStart: [from], touchMove: [to], touchEnd: [] };
    for (const [type, touchPoints] of Object.entries(touches)) {
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await expect(slider(page, "The moved sample")).toHaveValue("2");
    expect(await settled(page)).toContain("classical t misses");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(820);
  });
});

test("a course site's frame gives the same numbers, and a link to copy", async ({ page, host }) => {
  const link = `${host.url}#lessons/sets?correlation=0.2&size=10&seed=42`;
  await open(page, host.url);
  const threaded = await follow(page, link);
  host.replaced["/course.html"] =
    `<!doctype html><iframe src="${link}" width="1100" height="800" allow="clipboard-write 'none'"></iframe>`;
  // Under its other name, the host is another site, with no service worker.
  await page.goto(`${host.url.replace("127.0.0.1", "localhost")}course.html`);
  const frame = page.frameLocator("iframe");
  expect(await settled(frame)).toBe(threaded);
  await expect(frame.getByText("One thread")).toBeVisible();
  await button(frame, "Copy link").click();
  expect(await frame.getByLabel("Copy the link from here").inputValue()).toContain(link);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing in the lessons in the ${colorScheme} theme`, async ({ app }) => {
    await app.emulateMedia({ colorScheme });
    await app.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8"));
    for (const address of [
      "none",
      "shape?guess=gamma&n=10",
      "outlier",
      "projection?revealed=true",
    ]) {
      await app.evaluate((address) => location.assign(`#lessons/${address}`), address);
      if (address === "none") await expect(app.locator(".banner")).toBeVisible();
      else await settled(app);
      const { violations } = await app.evaluate(() => axe.run({ preload: false }));
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    }
  });
}
