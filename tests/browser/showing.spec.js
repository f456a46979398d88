// Figures and tables: how they are shown, and how the keyboard and fingers work them.

import {
  drop,
  expect,
  inEveryWorker,
  matrixText,
  open,
  openAnalysis,
  openExample,
  test,
} from "./support.js";

/** Shows the shapes of some genes, and gives the figure with a point for each. */
async function genesFigure(page, genes) {
  await drop(page, { "matrix.csv": matrixText(genes, 40) });
  await expect(page.getByRole("navigation")).toContainText(/\d genes/);
  await openAnalysis(page, "shapes");
  const chart = page.locator(".chart").nth(1);
  await expect(chart.locator("img").first()).toBeVisible();
  await chart.scrollIntoViewIfNeeded();
  return chart;
}

test("the keyboard reads, zooms and opens a figure's marks", async ({ app }) => {
  const chart = await genesFigure(app, 500);
  await chart.getByRole("button", { name: "Size…" }).focus();
  await app.keyboard.press("Tab");
  await expect(chart.getByText("Arrows move")).toBeVisible();
  await expect(async () => {
    await app.keyboard.press("ArrowDown");
    await expect(chart.getByRole("tooltip")).toContainText(/^G\d+/, { timeout: 200 });
  }).toPass({ intervals: [0] });

  const reset = chart.getByRole("button", { name: "Reset zoom" });
  await app.keyboard.press("+");
  await expect(reset).toBeVisible();
  await app.keyboard.press("0");
  await expect(reset).toBeHidden();
  await expect(async () => {
    await app.keyboard.press("Enter");
    await expect(app.locator(".inspector h2")).toHaveText(/^G\d+$/, { timeout: 1000 });
  }).toPass();
});

test("a table is one stop for its headings and one for its rows", async ({ app }) => {
  await genesFigure(app, 2000);
  const focused = app.locator(":focus");
  const after = async (key, text) => {
    await app.keyboard.press(key);
    await expect(focused).toHaveText(text);
    await expect(focused).toBeInViewport();
  };
  await app.locator(".grid").focus();
  await after("Tab", "Gene");
  await after("ArrowRight", "Shape");
  await after("Tab", "G0");
  await after("ArrowDown", "G1");
  await after("End", "G1999");
  await after("ArrowUp", "G1998");
  await app.keyboard.press("Enter");
  await expect(app.locator(".inspector h2")).toHaveText("G1998");
  await app.keyboard.press("Tab");
  await expect(app.locator(".grid :focus")).toHaveCount(0);

  await app.keyboard.press("Escape");
  await openAnalysis(app, "prepare");
  await expect(app.locator(".grid th").nth(1)).toHaveText("S0");
  await app.locator(".grid th button").first().focus();
  await after("End", "S39");
  await app.keyboard.press("Enter");
  await expect(app.locator(".grid th[aria-sort]")).toHaveText("S39");
});

test("a table sorts as a plain comparison would, with missing values last", async ({ app }) => {
  const values = ["2", "NA", "-1", "2", "0", "NA", "10", "-1"];
  const lines = values.map((value, gene) => `${"bAdChGfE"[gene]},${value},1,2,3,4,${5 + gene}`);
  await app.evaluate(
    async (text) => {
      await ogive.load(
        { expression: new File([text], "matrix.csv") },
        { scale: "log", filter: "none" },
      );
      await ogive.run("prepare");
    },
    ["gene,S0,S1,S2,S3,S4,S5", ...lines].join("\n"),
  );
  for (const [heading, order] of [
    ["S0", "dEhbCfAG"],
    ["S0", "fbChdEAG"],
    ["Gene", "AbCdEfGh"],
    ["Gene", "hGfEdCbA"],
  ]) {
    await app.locator(".result .grid").getByRole("button", { name: heading }).click();
    await expect(app.locator(".grid tbody button")).toHaveText([...order]);
  }
});

/** At most a `share` of the pixels may differ by more than `levels` of 255. */
const LAYERED = {
  // Lines that share a pixel are smoothed together once they are one path.
  "a heatmap": {
    run: ["heatmap", { top: 600 }],
    repeated: "<polyline",
    layers: 3,
    levels: 64,
    share: 0.005,
  },
  "a scatter plot": { run: ["pca", {}], repeated: "<circle", layers: 1, levels: 32, share: 0.0005 },
};
for (const [kind, { run, repeated, layers, levels, share }] of Object.entries(LAYERED)) {
  test(`${kind} is shown in layers that look as it does in one piece`, async ({ page, host }) => {
    // Keeps the whole text of what the worker cuts up.
    await inEveryWorker(page, () => {
      const { decode } = TextDecoder.prototype;
      TextDecoder.prototype.decode = function (...given) {
        const text = decode.apply(this, given);
        if (text.startsWith("<svg")) new BroadcastChannel("figures").postMessage(text);
        return text;
      };
    });
    await open(page, host.url);
    await page.evaluate(
      async ([text, run]) => {
        window.figures = new BroadcastChannel("figures");
        window.drawn = [];
        figures.onmessage = ({ data }) => drawn.push(data);
        await ogive.load({ expression: new File([text], "matrix.csv") }, { scale: "log" });
        await ogive.run(...run);
      },
      [matrixText(600, 200), run],
    );
    const images = page.locator(".picture").first().locator("img");
    await expect(images).toHaveCount(layers);
    await page.waitForFunction(() => drawn.length > 0);
    expect(
      await page.evaluate((element) => drawn[0].split(element).length, repeated),
    ).toBeGreaterThan(200);

    const difference = await images.evaluateAll(async (shown, levels) => {
      const single = new Image();
      single.src = URL.createObjectURL(new Blob([drawn[0]], { type: "image/svg+xml" }));
      await single.decode();
      const size = [2 * single.width, 2 * single.height];
      const pixels = (placed) => {
        const canvas = new OffscreenCanvas(...size).getContext("2d");
        canvas.fillStyle = "white";
        canvas.fillRect(0, 0, ...size);
        for (const [image, place] of placed) canvas.drawImage(image, ...place);
        return canvas.getImageData(0, 0, ...size).data;
      };
      const placeOf = ({ left, top, width, height }) =>
        [left, top, width, height].map((length) => 2 * Number.parseFloat(length));
      const expected = pixels([[single, [0, 0, ...size]]]);
      const found = pixels(shown.map((image) => [image, placeOf(image.style)]));
      return (
        found.filter((level, at) => Math.abs(level - expected[at]) > levels).length / found.length
      );
    }, levels);
    expect(difference).toBeLessThan(share);
  });
}

test("a figure that is out of sight marks the picked gene once it is seen", async ({ app }) => {
  await openExample(app);
  await openAnalysis(app, "differential");
  const figure = app.locator('[data-name="mean-variance"] .picture');
  const source = () => figure.locator("img").last().getAttribute("src");
  const rows = app.locator(".grid tbody tr");
  // The first pick opens the inspector, which changes the width of every figure.
  await rows.nth(0).click();
  await expect(app.locator(".inspector .picture img").first()).toBeVisible();
  await expect(figure).not.toBeInViewport();
  const before = await source();

  await rows.nth(1).click();
  await expect(app.locator(".inspector .picture img").first()).toBeVisible();
  expect(await source()).toBe(before);
  await figure.scrollIntoViewIfNeeded();
  await expect.poll(source).not.toBe(before);
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("a tap reads a mark, and a pinch zooms in and out", async ({ app }) => {
    const chart = await genesFigure(app, 500);
    const box = await chart.locator(".picture").boundingBox();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const screen = await app.context().newCDPSession(app);
    async function pinch(...spans) {
      for (const [step, span] of spans.entries()) {
        const touchPoints = [-1, 1].map((side, id) => ({ id, x: x + (side * span) / 2, y }));
        const type = step === 0 ? "touchStart" : "touchMove";
        await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
      }
      await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    }
    const reset = chart.getByRole("button", { name: "Reset zoom" });
    await pinch(60, 100, 140);
    await expect(reset).toBeVisible();
    await pinch(200, 120, 40);
    await expect(reset).toBeHidden();
    await expect(app.locator(".inspector")).toBeHidden();

    // The bars of the first figure open nothing that would move it.
    const bars = app.locator(".chart").first();
    let step = 0;
    await expect(async () => {
      await bars.locator(".picture").tap({ position: { x: 130, y: 20 + 15 * (step++ % 15) } });
      await expect(bars.getByRole("tooltip")).toBeVisible({ timeout: 300 });
    }).toPass({ intervals: [0] });
    await expect(app.locator(".toolbar .chip")).toBeVisible();
  });
});
