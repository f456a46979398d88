// Working a table of 60,000 rows and a figure of 60,000 points.

import type { Page } from "@playwright/test";
import { type Feature, untidy } from "./feature.ts";
import type { Tab } from "./tab.ts";

export const WHOLE_GENOME = untidy(60_000, 12);

const REPEATS = 6;
const GRID = ".grid";
const PICTURE = ".chart .picture";

type Gesture = (turn: number) => Promise<unknown>;

/** `ready` gets a page that shows a differential analysis. Each gesture is timed until it shows. */
function gesture(
  name: string,
  inSight: string,
  ready: (tab: Tab) => Gesture | Promise<Gesture>,
): Feature {
  return {
    name,
    repeats: REPEATS,
    async inPage(tab) {
      await tab.show(WHOLE_GENOME, "differential", { group: "group" });
      await tab.page.locator(inSight).first().scrollIntoViewIfNeeded();
      const once = await ready(tab);
      return async () => {
        for (let turn = 0; turn < REPEATS; turn++) {
          await once(turn);
          await tab.drawn();
        }
      };
    },
  };
}

export const gestures: Feature[] = [
  gesture(
    "table sort",
    GRID,
    (tab) => (turn) => tab.press(`.grid th:nth-child(${(turn % 3) + 1}) button`),
  ),

  gesture(
    "table search",
    GRID,
    ({ page }) =>
      (turn) =>
        page.fill(".search input", "g12345".slice(0, turn + 1)),
  ),

  gesture(
    "table scroll",
    GRID,
    ({ page }) =>
      (turn) =>
        page.evaluate(
          (top) => document.querySelector(".grid")?.scrollTo(0, top),
          300_000 * (turn + 1),
        ),
  ),

  gesture(
    "table pick",
    PICTURE,
    (tab) => (turn) => redrawn(tab.page, () => tab.press(`.grid tbody tr:nth-child(${turn + 1})`)),
  ),

  gesture("figure hover", PICTURE, async ({ page }) => {
    const spots = await twoMarks(page);
    return async (turn) => {
      const { x = 0, y = 0, label } = spots[turn % 2] ?? {};
      await page.mouse.move(x, y);
      await page.waitForFunction(
        (label) => document.querySelector(".tooltip strong")?.textContent === label,
        label,
      );
    };
  }),

  gesture("figure zoom", PICTURE, async ({ page }) => {
    const at = await positions(page);
    // A wide drag, so that most points stay in sight.
    return () =>
      redrawn(page, async () => {
        await page.mouse.move(...at(0.2, 0.2));
        await page.mouse.down();
        await page.mouse.move(...at(1, 1));
        await page.mouse.up();
      });
  }),
];

async function redrawn(page: Page, act: () => Promise<void>): Promise<void> {
  const image = `${PICTURE} img`;
  const before = await page.evaluate(
    (image) => document.querySelector(image)?.getAttribute("src"),
    image,
  );
  await act();
  await page.waitForFunction(
    ({ image, before }) => document.querySelector(image)?.getAttribute("src") !== before,
    { image, before },
  );
}

/** From fractions of the first figure to the screen. */
async function positions(page: Page) {
  const {
    x = 0,
    y = 0,
    width = 0,
    height = 0,
  } = (await page.locator(PICTURE).first().boundingBox()) ?? {};
  return (across: number, down: number): [number, number] => [
    x + across * width,
    y + down * height,
  ];
}

async function twoMarks(page: Page) {
  const at = await positions(page);
  const marks: { x: number; y: number; label: string }[] = [];
  for (let across = 0.3; across < 1; across += 0.03) {
    const [x, y] = at(across, 0.8);
    await page.mouse.move(x, y);
    await page.waitForTimeout(200);
    const [label] = await page.locator(".tooltip strong").allTextContents();
    if (label && label !== marks[0]?.label && marks.push({ x, y, label }) === 2) return marks;
  }
  throw new Error("No two marks were found to hover over.");
}
