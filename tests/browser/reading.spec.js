// Large files, which are streamed into the engine's memory, and small ones, which come in batches.

import { writeFileSync } from "node:fs";
import { expect, inEveryWorker, matrixText, open, test } from "./support.js";

const text = matrixText(7000, 200);
const rows = text.split("\n").slice(1);

async function pick(page, paths) {
  await page.evaluate(() =>
    document.head.insertAdjacentHTML("beforeend", '<input id="picked" type="file" multiple>'),
  );
  await page.setInputFiles("#picked", paths);
}

function written(path, content) {
  writeFileSync(path, content);
  return path;
}

/** The matrix as files of ten samples each, all under a megabyte, and together more than one batch. */
function inParts(info) {
  const cells = text.split("\n").map((line) => line.split(","));
  return Array.from({ length: 20 }, (_, part) => {
    const lines = cells.map(([id, ...values]) => [id, ...values.slice(10 * part, 10 * part + 10)]);
    return written(info.outputPath(`part-${part}.csv`), lines.join("\n"));
  });
}

async function rowsAsRead() {
  const expression = [...document.querySelector("#picked").files];
  await ogive.load({ expression }, { scale: "log" });
  const { gene, ...samples } = (await ogive.run("prepare")).tables.results;
  const columns = Object.values(samples);
  return gene.map((id, row) => [id, ...columns.map((values) => values[row].toFixed(4))].join());
}

const browsers = {
  "that streams": () => {},
  "whose streams fail": () => {
    Blob.prototype.stream = () => new ReadableStream();
  },
};
for (const [kind, inWorkers] of Object.entries(browsers)) {
  test(`a browser ${kind} reads every value of a large file`, async ({ page, host }, info) => {
    await inEveryWorker(page, inWorkers);
    await open(page, host.url);
    await pick(page, written(info.outputPath("matrix.csv"), text));
    const read = await page.evaluate(rowsAsRead);
    expect(read).toHaveLength(rows.length);
    expect(read.find((row, index) => row !== rows[index])).toBeUndefined();
  });
}

test("a file that is cut short after it was added is refused", async ({ app }, info) => {
  const path = written(info.outputPath("matrix.csv"), text);
  await pick(app, path);
  await app.evaluate(rowsAsRead);
  writeFileSync(path, text.slice(0, text.length / 2));
  await expect(app.evaluate(rowsAsRead)).rejects.toThrow("changed or moved after it was added");
});

test("many small files are read whole, and the one that was changed is named", async ({
  app,
}, info) => {
  const paths = inParts(info);
  await pick(app, paths);
  const read = await app.evaluate(rowsAsRead);
  expect(read).toHaveLength(rows.length);
  expect(read.find((row, index) => row !== rows[index])).toBeUndefined();

  writeFileSync(paths[7], "gene,S1");
  await expect(app.evaluate(rowsAsRead)).rejects.toThrow(/part-7.csv .* changed or moved/);
});
