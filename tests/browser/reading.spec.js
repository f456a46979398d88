// Files that are large enough to be streamed into the engine's memory.

import { writeFileSync } from "node:fs";
import { expect, inEveryWorker, matrixText, open, test } from "./support.js";

const text = matrixText(7000, 200);
const rows = text.split("\n").slice(1);

async function pick(page, path) {
  writeFileSync(path, text);
  await page.evaluate(() =>
    document.head.insertAdjacentHTML("beforeend", '<input id="picked" type="file">'),
  );
  await page.setInputFiles("#picked", path);
}

async function rowsAsRead() {
  const [expression] = document.querySelector("#picked").files;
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
    await pick(page, info.outputPath("matrix.csv"));
    const read = await page.evaluate(rowsAsRead);
    expect(read).toHaveLength(rows.length);
    expect(read.find((row, index) => row !== rows[index])).toBeUndefined();
  });
}

test("a file that is cut short after it was added is refused", async ({ app }, info) => {
  const path = info.outputPath("matrix.csv");
  await pick(app, path);
  await app.evaluate(rowsAsRead);
  writeFileSync(path, text.slice(0, text.length / 2));
  await expect(app.evaluate(rowsAsRead)).rejects.toThrow("changed or moved after it was added");
});
