// The page by keyboard, to assistive technology, and on screens from a tablet to a projector.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import {
  button,
  drop,
  expect,
  field,
  matrixText,
  openAnalysis,
  openExample,
  test,
} from "./support.js";

const drawn = async (page) => {
  await expect(page.locator(".headline")).toBeVisible();
  await expect(page.locator("progress, .chart:not(:has(img))")).toHaveCount(0);
};

/** Shows each kind of screen in turn, and calls `check` on it. */
async function tour(app, check) {
  const look = (name) => test.step(name, check);
  const viaSidebar = async (go) => {
    if (await button(app, "Menu").isVisible()) await button(app, "Menu").click();
    await go();
  };
  const screen = (name) =>
    viaSidebar(() => app.getByRole("navigation").getByRole("button", { name }).click());
  await look("welcome");
  await button(app, "Your files stay on this computer").click();
  await look("privacy");
  await app.keyboard.press("Escape");

  const sheet = Array.from({ length: 20 }, (_, row) => `S${row},${row + 1},${(row % 2) + 1}`);
  const long = `${"a-long-name-".repeat(8)}.csv`;
  await drop(app, {
    [long]: matrixText(50, 20),
    "sheet.csv": ["id,os_months,os_status", ...sheet].join("\n"),
  });
  await expect(app.getByText("A question for you")).toBeVisible();
  await look("a question");
  await drop(app, { [long]: matrixText(50, 20).replace("G7,", "G7,1,") });
  await expect(app.getByRole("alert")).toBeVisible();
  await look("a refused file");
  await button(app, "Start over").click();

  await app.getByRole("button", { name: "158 breast tumours" }).click();
  await expect(app.locator(".preparation .notices")).toBeVisible();
  await app.getByText(/All \d+ questions/).click();
  await look("data");
  await app.getByRole("tab", { name: "Samples" }).click();
  await app.locator(".grid tbody button").first().click();
  await look("a sample");
  await app.keyboard.press("Escape");
  await app.getByRole("combobox", { name: "Find" }).fill("es");
  await look("the finder");
  await app.getByRole("combobox", { name: "Find" }).fill("");

  await viaSidebar(() => openAnalysis(app, "over-representation"));
  await look("a form to fill in");
  await viaSidebar(() => openAnalysis(app, "cox-model"));
  await drawn(app);
  await field(app, "Adjust for").selectOption("er_status");
  await app.getByText("More options").click();
  await look("an outdated result");
  await field(app, "Genes").fill("no-such-gene");
  await button(app, "Run").click();
  await expect(app.getByRole("alert")).toBeVisible();
  await look("a refused run");

  await viaSidebar(() => openAnalysis(app, "differential"));
  await drawn(app);
  await button(app, "Size…").first().click();
  await look("a result, and the size of a figure");
  await app.keyboard.press("Escape");
  await app.locator(".grid tbody button").first().click();
  await expect(app.locator(".inspector .chart img").first()).toBeVisible();
  await look("a gene");
  await viaSidebar(() => look("the sidebar"));
  await app.keyboard.press("Escape");
  await screen("Save and share");
  await look("saving");
  await screen("Lessons");
  await expect(app.getByRole("heading", { name: "Lessons" })).toBeFocused();
  await look("lessons");
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing on any kind of screen in the ${colorScheme} theme`, async ({
    app,
  }) => {
    test.slow();
    await app.emulateMedia({ colorScheme });
    await app.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8"));
    await tour(app, async () => {
      const { violations } = await app.evaluate(() => axe.run({ preload: false }));
      expect.soft(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    });
  });
}

/** What makes the page scroll sideways, or sticks out of its card. Tables scroll by themselves. */
function overflowing() {
  const boxes = "html, .top-bar, .sidebar, .inspector, .card, .chart, .banner, :popover-open";
  return [...document.querySelectorAll(boxes)]
    .filter(
      (box) => box.scrollWidth > box.clientWidth || box.getBoundingClientRect().right > innerWidth,
    )
    .map((box) => `${box.localName}.${box.className}`);
}

/** Rows of tables and the buttons in chips meet the 24 px that WCAG asks for; all else has 40. */
function smallTargets() {
  return [
    ...document.querySelectorAll(
      "button, a, select, input:not([type=checkbox]), .check, .sidebar summary",
    ),
  ]
    .filter((control) => control.checkVisibility())
    .filter((control) => {
      const { width, height } = (control.closest(".grid tr") ?? control).getBoundingClientRect();
      return Math.min(width, height) < (control.closest(".grid, .chip") ? 24 : 40);
    })
    .map((control) => control.outerHTML.slice(0, 120));
}

const SCREENS = [
  { width: 768, height: 1024, hasTouch: true },
  { width: 820, height: 1180, hasTouch: true },
  { width: 1024, height: 768, hasTouch: false },
  { width: 1920, height: 1080, hasTouch: false },
];

for (const { hasTouch, ...viewport } of SCREENS) {
  test.describe(() => {
    test.use({ viewport, hasTouch });
    test(`the layout holds at ${viewport.width} by ${viewport.height}`, async ({ app }) => {
      await tour(app, async () => {
        expect.soft(await app.evaluate(overflowing)).toEqual([]);
        if (hasTouch) expect.soft(await app.evaluate(smallTargets)).toEqual([]);
      });
    });
  });
}

/** Presses Tab until `target` has the focus. Every stop on the way has to be in sight, and marked. */
async function tabTo(page, target, key = "Tab") {
  for (let stops = 0; stops < 60; stops++) {
    await page.keyboard.press(key);
    const isPlain = () => {
      const stop = document.activeElement;
      const { left, top, width, height } = stop.getBoundingClientRect();
      const seen = document.elementFromPoint(left + width / 2, top + Math.min(height / 2, 40));
      return (
        (getComputedStyle(stop).outlineStyle !== "none" && stop.contains(seen)) ||
        stop.outerHTML.slice(0, 120)
      );
    };
    await expect.poll(() => page.evaluate(isPlain), { timeout: 5000 }).toBe(true);
    if (await target.evaluate((element) => element === document.activeElement)) return;
  }
  throw new Error(`Tab does not reach ${target}`);
}

test("a whole analysis can be done by keyboard", async ({ app }) => {
  const press = async (...keys) => {
    for (const key of keys) await app.keyboard.press(key);
  };
  const [title, inspector] = [app.locator("h1"), app.locator(".inspector")];
  const genes = app.locator(".grid tbody button");

  await test.step("the first stop skips to the content, and a new screen takes the focus", async () => {
    await press("Tab");
    await expect(button(app, "Skip to the content")).toBeInViewport();
    await press("Enter");
    await expect(title).toBeFocused();
    await tabTo(app, app.getByRole("button", { name: "158 breast tumours" }));
    await press("Enter");
    await expect(app.getByRole("heading", { name: "Your data" })).toBeFocused();
    await expect(app.getByRole("navigation")).toContainText("158 samples");
  });

  await test.step("the sidebar unfolds and opens an analysis", async () => {
    await tabTo(app, app.locator("summary", { hasText: "Differential" }), "Shift+Tab");
    await press("Enter", "Tab", "Enter");
    await drawn(app);
    await expect(title).toBeFocused();
    await expect(app).toHaveTitle(/^Differential expression/);
  });

  await test.step("an arrow opens a list of things to add, and adds nothing yet", async () => {
    await tabTo(app, field(app, "Adjust for"));
    await press("ArrowDown", "Escape");
    await expect(app.locator(".settings .chip")).toHaveCount(0);
  });

  await test.step("a figure is saved and zoomed, and its popover closes with Escape", async () => {
    const [svg, size] = ["SVG", "Size…"].map((name) => button(app, name).first());
    await tabTo(app, svg);
    await Promise.all([app.waitForEvent("download"), press("Enter")]);
    await expect(svg).toBeFocused();
    await tabTo(app, size);
    await press("Enter");
    await tabTo(app, button(app, "One column"));
    await press("Escape");
    await expect(size).toBeFocused();
    await tabTo(app, app.locator(".picture").first());
    await press("+");
    await expect(button(app, "Reset zoom")).toBeVisible();
    await press("0");
    await expect(button(app, "Reset zoom")).toBeHidden();
  });

  await test.step("arrows move between tabs and rows, and Tab leaves the table", async () => {
    const tabs = app.getByRole("tab");
    await tabTo(app, tabs.first());
    await press("ArrowRight");
    await expect(app.getByRole("tab", { selected: true })).toHaveText(
      await tabs.nth(1).textContent(),
    );
    await press("Home");
    await expect(tabs.first()).toBeFocused();
    await tabTo(app, genes.first());
    const focusedRow = app.locator(".grid tbody tr:focus-within");
    for (let row = 3; row < 40; row++) {
      await press("ArrowDown");
      await expect(focusedRow).toHaveAttribute("aria-rowindex", String(row));
    }
    await expect(focusedRow).toBeInViewport();

    const gene = await focusedRow.getByRole("button").textContent();
    await press("Enter");
    await expect(inspector).toBeFocused();
    await expect(inspector.locator(".detail-headline")).toContainText(gene);
    await tabTo(app, button(inspector, "Size…"));
    await press("Enter", "Escape");
    await expect(inspector).toBeVisible();
    await press("Escape");
    await expect(button(app, gene)).toBeFocused();
    await press("Tab");
    await expect(app.locator(".grid :focus")).toHaveCount(0);
    await tabTo(app, button(app, "R script"));
  });

  await test.step("the finder and the gene box complete what is typed", async () => {
    await press("Control+k");
    await app.keyboard.type("kaplan");
    await press("Enter");
    await expect(title).toContainText("Does survival differ");
    await expect(title).toBeFocused();
    await tabTo(app, field(app, "Genes"));
    await app.keyboard.type("aurk");
    await press("ArrowDown", "Enter");
    await expect(field(app, "Genes")).toHaveValue("AURKA");
    await press("Enter");
    await expect(app.locator(".headline")).toContainText("AURKA");
  });
});

test("on a tablet the sidebar is a drawer, which Escape or a choice closes", async ({ app }) => {
  await openExample(app);
  await app.setViewportSize({ width: 768, height: 1024 });
  const [menu, drawer] = [button(app, "Menu"), app.getByRole("navigation")];
  await expect(drawer).toBeHidden();
  await menu.press("Enter");
  await tabTo(app, drawer.getByRole("button", { name: "Your data" }));
  await app.keyboard.press("Escape");
  await expect(menu).toBeFocused();
  await menu.press("Enter");
  await button(drawer, "Save and share").press("Enter");
  await expect(drawer).toBeHidden();
  await expect(app.getByRole("heading", { name: "Save and share" })).toBeFocused();
});
