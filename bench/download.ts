// What a first visit downloads.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { dist } from "../scripts/shell.ts";
import { fixed, printHeadings, printRow } from "./markdown.ts";

const PARTS = {
  "The module": /\.wasm$/,
  "The page and its font": /^index\.html$|\.(js|css|woff2)$/,
  "Gene sets and ids": /\.bin$/,
  Examples: /\.(csv|gz)$/,
};

export function printDownload(): void {
  printHeadings(["Download", "Plain, MB:", "gzip, MB:", "Brotli, MB:"]);
  const codings = [(bytes: Buffer) => bytes, gzipSync, brotliCompressSync];
  for (const [part, pattern] of Object.entries(PARTS)) {
    const names = readdirSync(dist).filter((name) => pattern.test(name));
    const files = names.map((name) => readFileSync(join(dist, name)));
    const sizes = codings.map((code) => files.reduce((sum, file) => sum + code(file).length, 0));
    printRow([part, ...sizes.map((bytes) => fixed(bytes / 1e6, 2))]);
  }
}
